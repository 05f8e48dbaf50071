// Package npy reads NumPy's .npy and .npz files, and writes .npy files.
//
// A .npy file is a header, written as a Python dict, and one array in C or
// Fortran order. [Open] gives a dataset in which that array is named "data". A
// .npz file is a zip archive of such files, and gives an array for each. An
// array with a structured dtype is a table, whose columns are its fields.
//
// Arrays of Python objects are pickles, and are refused. Most programs call
// dtio.Open, which recognises these files, and need this package only to [Write].
package npy

import (
	"context"
	"fmt"
	"io"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
)

const (
	maxHeaderBytes = 2 << 20
	maxDims        = 64 // numpy's own limit
	maxNesting     = 32
)

type config struct{ spoolLimit int64 }

// An Option changes how [Open] reads a file.
type Option func(*config)

// WithSpoolLimit sets how many bytes a deflated member of a .npz file may take
// in the temporary file that it is read from. The default is 32 GiB.
func WithSpoolLimit(bytes int64) Option {
	return func(c *config) { c.spoolLimit = bytes }
}

// Open reads the headers of a .npy or .npz file of the given size. The name
// appears in messages. The caller keeps r open while the dataset is in use.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64, opts ...Option) (*formats.Dataset, error) {
	if err := checked.Input(name, r, size); err != nil {
		return nil, err
	}
	var c config
	for _, opt := range opts {
		opt(&c)
	}
	h := model.Header{Name: name}
	var err error
	if isArchive(r) {
		err = c.listArchive(ctx, &h, r, size)
	} else {
		err = listArray(&h, r, size)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return (*formats.Dataset)(model.NewDataset(h)), nil
}

func listArray(list *model.Header, r io.ReaderAt, size int64) error {
	h, err := readHeader(io.NewSectionReader(r, 0, size))
	if err != nil {
		return err
	}
	v, bytes, err := h.variable()
	if err != nil {
		return err
	}
	model.RefuseSizeless(v, size)
	v.Name, v.Source = "data", storage.NewSource(r, size)
	list.Format, list.Detail, list.Vars = "npy", fmt.Sprintf("version %d", h.version), []*model.Variable{v}
	if spare := size - h.size - bytes; spare > 0 && v.Refusal == nil {
		list.Notes = []string{fmt.Sprintf("%d bytes follow the array and are not read; were several arrays saved to one file?", spare)}
	}
	return nil
}
