package fileview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/disk"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/mmapio"
)

// A File is a file that a group of ranks has opened together, as MPI_File_open
// does. Each rank has its own File, and reads and writes through its [View].
//
// The methods that say "collective" must be called by every rank, in the same
// order and with the same arguments, and return the same error on all. They use
// the Comm that was given to [Open], and first wait for this rank's requests.
// The other methods are safe for concurrent use.
type File struct {
	comm  comm.Comm
	opts  []Option
	rules *groupRules
	*handle

	background comm.Comm // nil if the Comm cannot be duplicated
	release    func() error

	mu       sync.Mutex
	view     *View
	start    int64 // of a new cursor
	shared   sharedPointer
	requests *Request // the latest
	closed   bool
}

// Name returns the path that the file was opened by.
func (f *File) Name() string { return f.file.Name() }

// Mode returns the mode that the file was opened in.
func (f *File) Mode() Mode { return f.rules.mode }

// Comm returns the group that opened the file.
func (f *File) Comm() comm.Comm { return f.comm }

// Size returns the present length of the file in bytes.
func (f *File) Size() (int64, error) { return f.file.Size() }

// View returns this rank's view. Until [File.SetView] that is the whole file, as bytes.
func (f *File) View() *View {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.view
}

// Cursor returns a new cursor at the start of this rank's view. In the mode
// [Append], and until [File.SetView], it is where the file ended on opening.
func (f *File) Cursor(ctx context.Context) *Cursor {
	f.mu.Lock()
	defer f.mu.Unlock()
	return &Cursor{ctx: ctx, view: f.view, at: f.start}
}

// SetView is collective. It gives this rank the view that [New] describes, returns
// it, and moves the shared pointer to 0. The displacement and the filetype may
// differ between the ranks, but rep and the size of the etype may not.
//
// The options are added to those given to [Open]. Earlier views and their cursors
// stay usable until the file is closed.
func (f *File) SetView(ctx context.Context, disp int64, etype, filetype *datatype.Type, rep datatype.Rep, opts ...Option) (*View, error) {
	if err := f.settle(); err != nil {
		return nil, err
	}
	type choice struct {
		Rep       datatype.Rep
		EtypeSize int64
		Sieves    bool
	}
	own := choice{Rep: rep}
	v, err := New(f.file, disp, etype, filetype, rep, slices.Concat(f.opts, opts)...)
	if err == nil {
		v.group, own.EtypeSize, own.Sieves = f.rules, v.etypeSize, v.strategy == Sieved
	}
	sieves, err := ranks.Decide(ctx, f.comm, own, err, func(all []choice) ([]bool, error) {
		for rank, theirs := range all {
			if theirs.Rep != own.Rep || theirs.EtypeSize != own.EtypeSize {
				return nil, v.named(invalid("rank 0 has etypes of %d bytes in %v, but rank %d of %d bytes in %v",
					own.EtypeSize, own.Rep, rank, theirs.EtypeSize, theirs.Rep))
			}
		}
		return []bool{slices.ContainsFunc(all, func(c choice) bool { return c.Sieves })}, nil
	})
	if err != nil {
		return nil, err
	}
	if sieves {
		f.rules.sieves.Store(true)
	}
	rewind := func(int64) (int64, error) { return 0, nil }
	if _, err := f.moveShared(ctx, f.comm, pointerMove{Call: "SetView"}, nil, rewind); err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.view, f.start = v, 0
	return v, nil
}

// Truncate is collective. It sets the length of the file, cutting it or extending
// it with zeros. No cursor moves, nor does the shared pointer.
func (f *File) Truncate(ctx context.Context, size int64) error {
	return f.resize(ctx, "Truncate", size, f.file.Truncate)
}

// Preallocate is collective. It takes disk space for the first size bytes, so that
// a full disk is an error now and not during a later write. It extends a shorter
// file with zeros, and changes no byte that is there.
func (f *File) Preallocate(ctx context.Context, size int64) error {
	return f.resize(ctx, "Preallocate", size, func(size int64) error {
		if size == 0 {
			return nil
		}
		err := disk.Reserve(f.file, 0, size, true)
		if errors.Is(err, errors.ErrUnsupported) {
			return rewriteStart(ctx, f.file, size)
		}
		if err != nil {
			return &fs.PathError{Op: "preallocate", Path: f.Name(), Err: err}
		}
		return nil
	})
}

// rewriteStart takes the space for a file's first bytes by writing them.
func rewriteStart(ctx context.Context, file *mmapio.File, size int64) error {
	scratch := getScratch()
	defer putScratch(scratch)
	for off := int64(0); off < size; off += scratchSize {
		piece := scratch[:min(scratchSize, size-off)]
		n, err := file.ReadAt(piece, off)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		clear(piece[n:])
		if _, err := file.WriteAt(piece, off); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) resize(ctx context.Context, name string, size int64, change func(size int64) error) error {
	err := f.agreeOn(ctx, fmt.Sprintf("%s(%d)", name, size), func() error {
		if size < 0 {
			return f.View().named(invalid("size %d is negative", size))
		}
		if err := f.rules.checkWrite(); err != nil {
			return f.View().named(err)
		}
		return change(size)
	})
	if err != nil {
		return err
	}
	_, err = f.file.Size() // so that this process maps no byte that has gone
	return ranks.Agree(ctx, f.comm, err)
}

// Sync is collective, and returns once all that any rank has written is on disk.
func (f *File) Sync(ctx context.Context) error {
	if err := f.agreeOn(ctx, "Sync", nil); err != nil {
		return err
	}
	var err error
	// On a network file system each machine has a cache of its own.
	if f.Mode()&ReadOnly == 0 && (f.comm.Rank() == 0 || !f.oneProcess) {
		err = f.file.Sync()
	}
	return ranks.Agree(ctx, f.comm, err)
}

// SetAtomic is collective, and turns atomic mode on or off. In that mode each read
// or write through the group's views happens as a whole, before or after any other
// that overlaps it. It needs locks on ranges of the file, so the error is
// [errors.ErrUnsupported] on systems other than Linux.
func (f *File) SetAtomic(ctx context.Context, on bool) error {
	err := f.agreeOn(ctx, fmt.Sprintf("SetAtomic(%t)", on), func() error {
		if !on || f.Mode()&ReadOnly != 0 {
			return nil
		}
		unlock, err := f.file.LockRangeShared(ctx, math.MaxInt64-1, 1)
		if err != nil {
			return fmt.Errorf("atomic mode needs byte-range locks: %w", err)
		}
		unlock()
		return nil
	})
	if err == nil {
		f.rules.atomic.Store(on)
	}
	return err
}

// Atomic reports whether the file is in atomic mode. At first it is not.
func (f *File) Atomic() bool { return f.rules.atomic.Load() }

// Close is collective. When it returns, every rank has closed the file, and in the
// mode [DeleteOnClose] the file is gone. It closes the file even if it fails.
// Like [os.File.Close], it does not wait for the disk: [File.Sync] does.
func (f *File) Close(ctx context.Context) error {
	if err := f.settle(); err != nil {
		return err
	}
	agreed := f.agreeOn(ctx, "Close", nil)
	f.mu.Lock()
	f.closed = true
	own := errors.Join(f.shared.close(), f.drop())
	f.mu.Unlock()
	if errors.Is(agreed, ranks.ErrOutOfStep) || errors.Is(agreed, comm.ErrRankLeft) {
		// The others are not here, so nothing may wait for them.
		return errors.Join(agreed, own, f.removeFiles())
	}
	if f.release != nil {
		own = errors.Join(own, f.release())
	}
	ctx = context.WithoutCancel(ctx)
	closing := ranks.Agree(ctx, f.comm, own)
	return cmp.Or(agreed, closing, ranks.Agree(ctx, f.comm, f.removeFiles()))
}

// removeFiles has rank 0 remove what is not to outlast the File.
func (f *File) removeFiles() error {
	if f.comm.Rank() != 0 {
		return nil
	}
	if !f.oneProcess {
		os.Remove(f.shared.path) // it exists only if some rank has needed it
	}
	if f.Mode()&DeleteOnClose != 0 {
		return os.Remove(f.path)
	}
	return nil
}

// settle waits for this rank's requests, and fails if the file is closed.
func (f *File) settle() error {
	f.mu.Lock()
	latest, err := f.requests, f.checkOpen()
	f.mu.Unlock()
	if latest != nil && !latest.isDone() {
		if isInRequest() {
			return f.View().named(invalid("a call that Start runs can use no collective method of a File but ReadOrdered and WriteOrdered"))
		}
		<-latest.done
	}
	return err
}

// checkOpen needs f.mu to be held.
func (f *File) checkOpen() error {
	if f.closed {
		return fmt.Errorf("%s: %w", f.Name(), fs.ErrClosed)
	}
	return nil
}

// agreeOn is collective. Once all ranks have made the same call, rank 0 runs act,
// unless that is nil.
func (f *File) agreeOn(ctx context.Context, call string, act func() error) error {
	if err := f.settle(); err != nil {
		return err
	}
	_, err := ranks.Decide(ctx, f.comm, call, nil, func(all []string) ([]struct{}, error) {
		for rank, theirs := range all {
			if theirs != call {
				return nil, f.differentCalls(call, rank, theirs)
			}
		}
		if act == nil {
			return []struct{}{{}}, nil
		}
		return []struct{}{{}}, act()
	})
	return err
}

func (f *File) differentCalls(first string, rank int, theirs string) error {
	return errkind.Errorf(ErrInvalid, "%s: rank 0 calls %s, but rank %d calls %s: %w", f.Name(), first, rank, theirs, ranks.ErrOutOfStep)
}
