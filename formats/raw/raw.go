// Package raw reads files that hold bare values: dumps from C or numpy, and
// Fortran's stream and direct-access files.
//
// Such a file says nothing about itself, so options describe it: either a
// numpy dtype, for a grid of numbers, or any MPI datatype, for records and
// layouts with gaps. Both repeat in a shape, which by default is as many as the
// file holds. The description must fit the file's size, which catches most
// wrong ones. The same options describe a record to package fortran.
package raw

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/headerless"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
)

type config = headerless.Layout

// An Option describes the values.
type Option func(*config)

// WithDType gives the values' type as numpy names it: ">f4", "int16", "S8".
func WithDType(name string) Option { return func(c *config) { c.DType = name } }

// WithType gives the layout of one item, in place of a dtype. The members of a
// record or struct become the columns of a table.
func WithType(t *datatype.Type) Option { return func(c *config) { c.Type = t } }

// WithRep gives the representation of the type, or the byte order of a dtype
// that names none. The default for a raw file is [datatype.Native].
func WithRep(rep datatype.Rep) Option { return func(c *config) { c.Rep = &rep } }

// WithShape gives the lengths of the dimensions. One may be -1, for as many as
// fit. The default is -1 alone.
func WithShape(lengths ...int64) Option {
	return func(c *config) { c.Shape = append([]int64{}, lengths...) }
}

// WithOrder says whether the last dimension varies fastest, as in C and by
// default, or the first, as in Fortran.
func WithOrder(order datatype.Order) Option { return func(c *config) { c.Order = order } }

// WithOffset gives the number of bytes before the first value. With an offset,
// even of zero, more bytes may follow the last value of a shape without -1, and
// the array's notes then give both sizes.
func WithOffset(bytes int64) Option { return func(c *config) { c.Offset = &bytes } }

// Open gives a file of the given size as a dataset with one array, "data". The
// name appears in messages. The caller keeps r open while the dataset is in use.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64, opts ...Option) (*formats.Dataset, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := checked.Input(name, r, size); err != nil {
		return nil, err
	}
	var c config
	for _, opt := range opts {
		opt(&c)
	}
	v, err := describe(&c, r, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	v.Name = "data"
	h := model.Header{Name: name, Format: "raw", Vars: []*model.Variable{v}}
	h.Lookup = func(word string) (*model.Variable, error) {
		if !strings.HasPrefix(word, "record") {
			return nil, nil
		}
		return nil, errkind.Errorf(errkind.ErrNotFound,
			"%s has no Fortran record markers that match: it is a stream or direct-access file, whose values are named \"data\", or it is truncated", name)
	}
	return (*formats.Dataset)(model.NewDataset(h)), nil
}

func describe(c *config, r io.ReaderAt, size int64) (*model.Variable, error) {
	if !c.IsGiven() {
		return nil, errkind.WithHint(errkind.Errorf(errkind.ErrSelection, "its %d bytes have no header, so they need a type and a shape", size),
			"dtype '>f4' --shape 180,360", "is one way to give them, and --type another")
	}
	if err := c.Check(); err != nil {
		return nil, err
	}
	return c.Variable(headerless.Region{What: "the file", File: r, Source: storage.NewSource(r, size), Size: size})
}
