package hdf5

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/storage"
)

// A Folder is where a file lies, and so the only place where the other files
// that it names may be. The zero Folder allows none.
type Folder struct {
	Store blob.Store
	Key   string // of the file itself
}

// A family is a file and the others that it leads to, which are opened when
// they are first wanted.
type family struct {
	Folder
	name string // of the first file, as the user gave it
	main *file

	objects memo[string, *sibling]
	files   memo[string, *file]
	sources memo[sourceID, source]
	// hidden has the scales that lie in another file where no path of this one leads.
	hidden    sync.Map // of *place, by the path that stands for it
	origins   origins
	resources *storage.Resources
}

// A sibling is the bytes of a file in the folder.
type sibling struct {
	io.ReaderAt
	size int64
}

// A file is one HDF5 file of a family.
type file struct {
	*h5.File
	family *family
	key    string
	source *storage.Source
	// isMarkedNetCDF says that the root's attributes have been seen to settle it.
	isMarkedNetCDF bool

	listings  memo[h5.Address, *listing]
	lengths   memo[h5.Address, int64]            // of unlimited dimensions
	numbers   memo[h5.Address, map[int64]string] // of each group's dimensions
	bounded   memo[h5.Address, []string]         // the variables of each group that have cell bounds
	verdicts  memo[bool, bool]                   // on whether it is NetCDF-4, by thoroughness
	catalogue catalogue
}

func (fam *family) newFile(key string, r io.ReaderAt, size int64) (*file, error) {
	parsed, err := h5.Open(r, size)
	if err != nil {
		return nil, err
	}
	return &file{File: parsed, family: fam, key: key, source: storage.NewSource(r, size)}, nil
}

// openHDF5 returns the HDF5 file that f calls by a name.
func (f *file) openHDF5(ctx context.Context, name string) (*file, error) {
	if name == "." {
		return f, nil
	}
	fam := f.family
	key, other, err := f.openSibling(ctx, name)
	if err != nil {
		return nil, err
	}
	if key == fam.Key {
		return fam.main, nil
	}
	return fam.files.get(key, func() (*file, error) {
		opened, err := fam.newFile(key, other.ReaderAt, other.size)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		return opened, nil
	})
}

// openSibling returns the key and the bytes of the file that f calls by a name.
func (f *file) openSibling(ctx context.Context, name string) (string, *sibling, error) {
	fam := f.family
	if fam.Store == nil {
		return "", nil, errkind.Errorf(errkind.ErrUnsupported, "it needs the file %q, but was not itself opened by a path, and so has no folder", name)
	}
	key, isGuess := f.keyOf(name)
	if blob.CheckKey(key) != nil {
		return "", nil, outside(name)
	}
	other, err := fam.objects.get(key, func() (*sibling, error) { return fam.open(ctx, key) })
	switch {
	case errors.Is(err, fs.ErrNotExist) && isGuess:
		return "", nil, outside(name)
	case errors.Is(err, fs.ErrNotExist):
		// The cause is not wrapped, lest it pass for the absence of the first file or of a chunk.
		return "", nil, fmt.Errorf("it needs the file %q, but %w", name, errAbsentSource)
	case errors.Is(err, errkind.ErrUnsupported):
		return "", nil, fmt.Errorf("%w, and nothing outside is read", err)
	case err != nil:
		return "", nil, fmt.Errorf("%q: %w", name, err)
	}
	return key, other, nil
}

// errAbsentSource says that a file, or a virtual dataset's source, is not there.
var errAbsentSource = errkind.Errorf(errkind.ErrMalformed, "that is absent")

func outside(name string) error {
	return errkind.Errorf(errkind.ErrUnsupported, "it needs the file %q, which is outside this file's folder", name)
}

func (fam *family) open(ctx context.Context, key string) (*sibling, error) {
	object, err := fam.Store.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	size, err := object.Size(ctx)
	if err != nil {
		object.Close()
		return nil, err
	}
	fam.resources.OnClose(object)
	return &sibling{object, size}, nil
}

// keyOf returns the key for a name, which is no valid key if that leads outside.
// An absolute name that leads nowhere is that of data which has been moved, and
// the guess is then HDF5's: a file of the same base name beside f.
func (f *file) keyOf(name string) (key string, isGuess bool) {
	slashed := strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "${ORIGIN}/")
	hasDrive := len(slashed) > 2 && slashed[1:3] == ":/"
	if !path.IsAbs(slashed) && !hasDrive {
		return path.Join(path.Dir(f.key), slashed), false
	}
	if !blob.IsRemote(f.family.Store) && !strings.HasPrefix(slashed, "//") {
		if _, err := os.Lstat(name); err == nil {
			return f.family.localKey(name), false
		}
	}
	return path.Join(path.Dir(f.key), path.Base(slashed)), true
}

// localKey returns the key of an absolute path that exists. The folder may go by several names.
func (fam *family) localKey(name string) string {
	dir, _ := filepath.Split(fam.name)
	folder, err := os.Stat(dir + ".")
	if err != nil {
		return ""
	}
	name = filepath.Clean(name)
	for above := filepath.Dir(name); ; above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && os.SameFile(info, folder) {
			return strings.TrimPrefix(filepath.ToSlash(name[len(above):]), "/")
		}
		if above == filepath.Dir(above) {
			return ""
		}
	}
}
