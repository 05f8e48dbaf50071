package checkpoint

import (
	"context"
	"fmt"
	"io"
	"math"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/mmapio"
)

// earlySync is the number of bytes after which a draft starts a sync.
const earlySync = 16 << 20

// diskTurns bounds the writes and syncs that a process has under way. Each takes a
// thread while it waits for the disk, and there may be thousands of goroutine ranks.
var diskTurns = make(chan struct{}, 64)

func takeDiskTurn() (done func()) {
	diskTurns <- struct{}{}
	return func() { <-diskTurns }
}

// A draft is one rank's hold on a checkpoint that has a temporary name.
type draft struct {
	config
	rank, size  int // of the Comm, which the background must not touch
	path        string
	temp        string
	file        *mmapio.File
	replacement *mmapio.Replacement // only on rank 0
	packed      *mmapio.Replacement // only on rank 0, to compress

	unsynced atomic.Int64
	syncs    errgroup.Group // at most one at a time
}

// newDraft is collective.
func newDraft(ctx context.Context, path string, cfg config) (*draft, error) {
	d := &draft{config: cfg, path: path, rank: cfg.comm.Rank(), size: cfg.comm.Size()}
	d.syncs.SetLimit(1)
	var err error
	if d.rank == 0 {
		err = d.create()
	}
	temp, err := ranks.Broadcast(ctx, cfg.comm, 0, []byte(d.temp), err)
	if err == nil {
		d.temp = string(temp)
		if d.file == nil {
			d.file, err = mmapio.Open(d.temp, mmapio.WithWrite())
		}
		if err != nil {
			err = fmt.Errorf("%s: all ranks must see the same file system: %w", path, err)
		}
		err = ranks.Agree(ctx, cfg.comm, err)
	}
	if err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

func (d *draft) create() (err error) {
	switch codec, _ := compressed.ByExtension(d.path); codec {
	case compressed.Gzip:
		return errkind.Errorf(ErrInvalid, "%s: checkpoints are compressed with zstd, not gzip: end the name in .zst", d.path)
	case compressed.Zstd:
		d.compress = true
	}
	if err := d.before(); err != nil {
		return err
	}
	d.replacement, err = mmapio.Replace(d.path, mmapio.WithSync())
	if err != nil {
		return err
	}
	d.file, d.temp = d.replacement.File, d.replacement.TempPath()
	if d.compress {
		// By the time of a commit in the background, the path may lead elsewhere.
		d.packed, err = mmapio.Replace(d.path, mmapio.WithSync())
	}
	return err
}

// WriteAt has the disk start on what is written, while more is being converted.
func (d *draft) WriteAt(p []byte, off int64) (int, error) {
	if d.unsynced.Add(int64(len(p))) >= earlySync && d.needsSync() && d.syncs.TryGo(d.file.Sync) {
		d.unsynced.Store(0)
	}
	defer takeDiskTurn()()
	return d.file.WriteAt(p, off)
}

// needsSync is false if only a compressed copy will stay, made from this
// process's own cache.
func (d *draft) needsSync() bool { return !d.compress || d.size > 1 }

// flush makes this rank's bytes durable. Each rank has to, since on a network
// file system each has a cache of its own.
func (d *draft) flush() error {
	// A system reports a failed write to one sync only.
	if err := d.syncs.Wait(); err != nil || !d.needsSync() {
		return err
	}
	defer takeDiskTurn()()
	if err := d.file.Sync(); err != nil || d.replacement != nil {
		return err
	}
	return d.file.Close()
}

// commit has rank 0 give the file its name, once all ranks have flushed.
func (d *draft) commit(ctx context.Context) (err error) {
	switch {
	case d.replacement == nil:
		return nil
	case d.compress:
		err = d.commitCompressed(ctx)
	default:
		err = d.replacement.Commit()
	}
	if err != nil {
		return err
	}
	return d.after()
}

// commitCompressed compresses the finished file, since the place of a frame
// depends on the sizes of all before it. It opens that file anew, which makes a
// network file system show what the other ranks wrote.
func (d *draft) commitCompressed(ctx context.Context) error {
	plain, err := mmapio.Open(d.temp)
	if err != nil {
		return err
	}
	defer plain.Close()
	if err := compressed.WriteSealed(ctx, d.packed, io.NewSectionReader(plain, 0, math.MaxInt64)); err != nil {
		return err
	}
	return d.packed.Commit()
}

// discard closes the temporary files, and on rank 0 removes those still there.
func (d *draft) discard() {
	_ = d.syncs.Wait() // flush has reported it, unless another error came first
	if d.packed != nil {
		d.packed.Close()
	}
	if d.replacement != nil {
		d.replacement.Close()
	} else if d.file != nil {
		d.file.Close()
	}
}
