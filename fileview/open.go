package fileview

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/mmapio"
)

// A Mode says how [Open] opens a file. It has exactly one of ReadOnly, WriteOnly
// and ReadWrite, and any of the other flags.
type Mode uint

// The flags of a Mode.
const (
	ReadOnly      Mode = 1 << iota // views refuse to write
	WriteOnly                      // views refuse to read
	ReadWrite                      // views do both
	Create                         // create the file if it is absent; never truncate it
	Exclusive                      // with Create: fail with [fs.ErrExist] if the file exists
	Append                         // start cursors and the shared pointer at the end of the file
	DeleteOnClose                  // remove the file in [File.Close]
)

var modeNames = [...]string{"ReadOnly", "WriteOnly", "ReadWrite", "Create", "Exclusive", "Append", "DeleteOnClose"}

// String returns the flags as Go spells them, such as "ReadWrite|Create".
func (m Mode) String() string {
	var names []string
	for bit, name := range modeNames {
		if m&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	unknown := m >> len(modeNames) << len(modeNames)
	if unknown != 0 || m == 0 {
		names = append(names, fmt.Sprintf("Mode(%#x)", uint(unknown)))
	}
	return strings.Join(names, "|")
}

// check applies MPI 4.1, 14.2.1 ("Opening a File").
func (m Mode) check() error {
	switch {
	case m>>len(modeNames) != 0 || bits.OnesCount(uint(m&(ReadOnly|WriteOnly|ReadWrite))) != 1:
		return invalid("mode %v: it needs exactly one of ReadOnly, WriteOnly and ReadWrite, and only known flags", m)
	case m&ReadOnly != 0 && m&Create != 0:
		return invalid("mode %v: a file that is created must be writable", m)
	case m&Exclusive != 0 && m&Create == 0:
		return invalid("mode %v: Exclusive needs Create", m)
	}
	return nil
}

// Open is collective: every rank of c calls it with the same file and mode. If it
// fails on any rank, all return that error. The options are the defaults of the
// file's views.
func Open(ctx context.Context, c comm.Comm, path string, mode Mode, opts ...Option) (*File, error) {
	if c == nil {
		return nil, fmt.Errorf("%s: %w", path, errNilComm)
	}
	f := &File{comm: c, opts: slices.Clone(opts), rules: &groupRules{mode: mode}}
	err := f.open(ctx, path)
	if err == nil {
		return f, nil
	}
	if f.handle != nil {
		_ = f.drop() // the error of opening says more
		if c.Rank() == 0 && mode&Exclusive != 0 {
			os.Remove(f.path) // this call has made it, and a second try must not find it
		}
	}
	return nil, err
}

// An opening is what a rank tells rank 0 when it opens a file.
type opening struct {
	Path       []byte
	Mode       Mode
	Process    string
	Duplicator bool
}

// An opened is rank 0's answer, once it has the file open.
type opened struct {
	ID         string // of this opening, among all that there ever are
	Path       []byte // absolute
	Size       int64
	OneProcess bool
	Duplicator bool
}

// thisProcess tells the ranks of one process from those of any other.
var thisProcess = sync.OnceValue(rand.Text)

// offered holds, by ID, the handles that rank 0 has opened and that the other ranks
// of its process have yet to take.
var offered sync.Map

func (f *File) open(ctx context.Context, path string) error {
	duplicator, duplicates := f.comm.(comm.Duplicator)
	own := opening{[]byte(path), f.Mode(), thisProcess(), duplicates}
	// The arguments are checked before the file is made.
	_, err := New(strings.NewReader(""), 0, datatype.Byte, datatype.Byte, datatype.Native, f.opts...)
	err = cmp.Or(f.Mode().check(), err)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	id := rand.Text()
	defer offered.Delete(id)
	o, err := ranks.Decide(ctx, f.comm, own, err, func(all []opening) ([]opened, error) { return f.openFirst(path, id, all) })
	if err != nil {
		return err
	}
	if f.comm.Rank() > 0 {
		f.handle, err = joinHandle(path, f.Mode(), o)
	}
	if err := ranks.Agree(ctx, f.comm, err); err != nil {
		return err
	}
	folder, _ := filepath.Split(string(o.Path))
	f.shared = sharedPointer{path: folder + ".dtio-shared-" + o.ID}
	if o.OneProcess {
		f.shared.inMemory = &f.advance
	}
	if _, err := f.SetView(ctx, 0, datatype.Byte, datatype.Byte, datatype.Native); err != nil {
		return err
	}
	if f.Mode()&Append != 0 {
		f.start, f.shared.base = o.Size, o.Size
	}
	if !o.Duplicator {
		return nil
	}
	f.background, f.release, err = duplicator.Duplicate(ctx)
	if errors.Is(err, errors.ErrUnsupported) {
		f.background, f.release, err = nil, nil, nil
	}
	return err
}

// openFirst runs on rank 0, which alone may create the file.
func (f *File) openFirst(path, id string, all []opening) ([]opened, error) {
	o := opened{ID: id, OneProcess: true, Duplicator: true}
	for rank, theirs := range all {
		if theirs.Mode != f.Mode() || filepath.Base(string(theirs.Path)) != filepath.Base(path) {
			return nil, invalid("rank 0 opens %q as %v, but rank %d opens %q as %v", path, f.Mode(), rank, theirs.Path, theirs.Mode)
		}
		o.OneProcess = o.OneProcess && theirs.Process == thisProcess() && string(theirs.Path) == path
		o.Duplicator = o.Duplicator && theirs.Duplicator
	}
	if f.Mode()&Exclusive != 0 {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, err
		}
		file.Close() // nothing has been written
	}
	var err error
	f.handle, err = openHandle(path, f.Mode())
	if err != nil {
		return nil, err
	}
	f.oneProcess, o.Path = o.OneProcess, []byte(f.path)
	offered.Store(id, f.handle)
	o.Size, err = f.file.Size()
	return []opened{o}, err
}

// A handle is an open file. If all ranks are goroutines of one process they share
// one, so that thousands of them need one descriptor and one mapping.
type handle struct {
	file       *mmapio.File
	path       string // still leads to the file after the working directory has changed
	oneProcess bool
	users      atomic.Int64
	advance    atomic.Int64 // of the shared pointer, in one process
}

func openHandle(path string, mode Mode) (*handle, error) {
	h := &handle{path: path}
	if !filepath.IsAbs(path) {
		folder, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		// Cleaning the path would change what ".." means after a link.
		h.path = folder + string(filepath.Separator) + path
	}
	var opts []mmapio.Option
	if mode&Create != 0 {
		opts = append(opts, mmapio.WithCreate())
	} else if mode&ReadOnly == 0 {
		opts = append(opts, mmapio.WithWrite())
	}
	file, err := mmapio.Open(path, opts...)
	if err != nil {
		return nil, err
	}
	h.file = file
	h.users.Store(1)
	return h, nil
}

// joinHandle gives another rank the file that rank 0 has opened.
func joinHandle(path string, mode Mode, o opened) (*handle, error) {
	if shared, ok := offered.Load(o.ID); ok && o.OneProcess {
		h := shared.(*handle)
		h.users.Add(1)
		return h, nil
	}
	h, err := openHandle(path, mode&^Create)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w, but rank 0 has opened it: all ranks must see the same file system", err)
	}
	return h, err
}

// drop closes the file if this rank was its last user.
func (h *handle) drop() error {
	if h.users.Add(-1) > 0 {
		return nil
	}
	return h.file.Close()
}
