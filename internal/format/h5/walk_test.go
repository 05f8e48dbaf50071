package h5

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A walk parses all that a file's root leads to, up to a number of objects.
type walk struct {
	file   *File
	seen   map[Address]bool
	limit  int
	errs   []error
	chunks int
}

func walkFile(data []byte, trusting bool, limit int) *walk {
	w := &walk{file: &File{Reader: bytes.NewReader(data), Size: int64(len(data)), trusting: trusting}, seen: map[Address]bool{}, limit: limit}
	if w.ok("superblock", w.file.open()) {
		w.object("", w.file.root)
	}
	return w
}

func (w *walk) ok(path string, err error) bool {
	if err != nil {
		w.errs = append(w.errs, fmt.Errorf("%s: %w", path, err))
	}
	return err == nil
}

func (w *walk) object(path string, at Address) {
	if w.seen[at] || len(w.seen) == w.limit {
		return
	}
	w.seen[at] = true
	o, err := w.file.Object(at)
	if !w.ok(path, err) {
		return
	}
	w.attributes(path, o)
	if o.IsDataset() {
		w.ok(path, w.dataset(o))
		return
	}
	links, err := o.Links()
	w.ok(path, err)
	for i, l := range links {
		if i%(len(links)/50+1) == 0 {
			found, _, err := o.Link(l.Name)
			if w.ok(path, err) && found != l {
				w.ok(path, malformed("the link %q is listed but not found", l.Name))
			}
		}
		if l.Kind == Hard {
			w.object(path+"/"+l.Name, l.Address)
		}
	}
}

func (w *walk) attributes(path string, o *Object) {
	attrs, err := o.Attributes()
	w.ok(path, err)
	for _, a := range attrs[:min(len(attrs), 50)] {
		found, err := o.Attribute(a.Name)
		if w.ok(path, err) && found == nil {
			w.ok(path, malformed("the attribute %q is listed but not found", a.Name))
		}
		v, err := a.Value()
		if w.ok(path, err) && v.Len() > 0 && (v.Type.Class == List || v.Type.Class == VarString) {
			_, err := w.file.Items(w.file.Descriptor(v.Element(0)), v.Type.Base.Size)
			w.ok(path, err)
		}
	}
}

// dataset locates the first chunks of a dataset, and the last.
func (w *walk) dataset(o *Object) error {
	d, err := o.Dataset()
	switch {
	case err != nil:
		return err
	case d.Layout == Virtual:
		_, err := d.Mappings()
		return err
	case d.Layout != Chunked || d.Bytes == 0:
		return nil
	}
	total := int64(1)
	for i, n := range d.Shape {
		total *= (n + d.Chunk[i] - 1) / d.Chunk[i]
	}
	refs := make([]storage.Ref, min(total, 2000))
	for r := range refs {
		number := int64(r)
		if r >= len(refs)/2 {
			number += total - int64(len(refs))
		}
		refs[r].Cell = make([]int64, len(d.Shape))
		for i := len(d.Shape) - 1; i >= 0; i-- {
			count := (d.Shape[i] + d.Chunk[i] - 1) / d.Chunk[i]
			refs[r].Cell[i], number = number%count, number/count
		}
	}
	err = d.Locate(context.Background(), refs)
	for _, ref := range refs {
		if !ref.Absent {
			w.chunks++
		}
	}
	return err
}

// sharedFiles returns the contents of the shared HDF5 files, by name.
func sharedFiles(t testing.TB, pattern string) map[string][]byte {
	paths, err := filepath.Glob(filepath.Join(shared.Path(t, "files/hdf5"), pattern))
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil && bytes.Contains(data[:min(len(data), 8192)], []byte(Signature)) {
			files[filepath.Base(path)] = data
		}
	}
	require.NotEmpty(t, files)
	return files
}

func TestEveryStructureOfTheSharedFilesParses(t *testing.T) {
	chunks := 0
	for name, data := range sharedFiles(t, "*") {
		w := walkFile(data, false, -1)
		chunks += w.chunks
		switch {
		case name == "made_flipped_header.h5":
			assert.ErrorContains(t, errors.Join(w.errs...), "checksum")
		case strings.HasPrefix(name, "made_cut_"):
			for _, err := range w.errs {
				assert.ErrorIs(t, err, errkind.ErrTruncated, name)
			}
		default:
			assert.NoError(t, errors.Join(w.errs...), name)
		}
	}
	assert.Greater(t, chunks, 10000)
}

func requireKnownKinds(t *testing.T, errs []error) {
	t.Helper()
	for _, err := range errs {
		if !errors.Is(err, errkind.ErrMalformed) && !errors.Is(err, errkind.ErrTruncated) && !errors.Is(err, errkind.ErrUnsupported) {
			t.Fatalf("an error has no kind: %v", err)
		}
	}
}

// FuzzFile passes over checksums, which would otherwise shield the newer structures.
func FuzzFile(f *testing.F) {
	for _, data := range sharedFiles(f, "*") {
		if len(data) < 40<<10 {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		requireKnownKinds(t, walkFile(data, true, 100).errs)
	})
}
