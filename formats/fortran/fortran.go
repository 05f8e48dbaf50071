// Package fortran reads Fortran's unformatted sequential files.
//
// Such a file is a series of records, one for each WRITE statement, with the
// record's length before and after it. These markers have 4 or 8 bytes in
// either byte order, and [Open] finds out which. A record that the compiler has
// split into subrecords is read as one.
//
// The file does not say what its records hold, so the options of package raw
// describe one record. Its values are packed, in the markers' byte order,
// unless the options say otherwise. Arrays are named for their records:
//
//	record3       the fourth record
//	record1:      all but the first, stacked along a new first dimension
//	record1:9:2   records 1, 3, 5 and 7, stacked
//	data          all records, stacked; the default
//
// Stacked records must be equal in size. Stream and direct-access files have no
// markers: read those with package raw.
package fortran

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/raw"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/headerless"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
)

// maxListed is the number of runs that a dataset lists. The others are read by name.
const maxListed = 1000

// file is an indexed file, and the user's description of a record.
type file struct {
	*index
	reader      io.ReaderAt
	size        int64
	source      *storage.Source
	layout      headerless.Layout
	eitherOrder bool
}

// Open finds the records of a file of the given size. The name appears in
// messages. The caller keeps r open while the dataset is in use. If the file is
// damaged or cut short, the records before that place can be read.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64, opts ...raw.Option) (*formats.Dataset, error) {
	if err := checked.Input(name, r, size); err != nil {
		return nil, err
	}
	f := &file{reader: r, size: size, source: storage.NewSource(r, size)}
	for _, opt := range opts {
		opt(&f.layout)
	}
	if err := f.open(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	lookup := func(word string) (*model.Variable, error) {
		v, err := f.lookup(word)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return v, nil
	}
	h := model.Header{
		Name: name, Format: "fortran", Detail: fmt.Sprintf("%s markers, %s", f.framing, plural(f.records, "record")),
		Lookup: lookup, Default: func() (*model.Variable, error) { return lookup("data") },
	}
	f.list(&h)
	return (*formats.Dataset)(model.NewDataset(h)), nil
}

func (f *file) open(ctx context.Context) (err error) {
	if err := f.layout.Check(); err != nil {
		return err
	}
	f.index, f.eitherOrder, err = bestIndex(ctx, f.reader, f.size, math.MaxInt64)
	if err != nil {
		return err
	}
	if f.records == 0 {
		return errkind.WithHint(errkind.Errorf(errkind.ErrMalformed, "it does not start with a whole record between markers of 4 or 8 bytes: "+
			"it is truncated, or a stream or direct-access file"), "from raw", "reads those")
	}
	return nil
}

// list gives each run of equal records one entry.
func (f *file) list(h *model.Header) {
	for i, r := range f.runs[:min(len(f.runs), maxListed)] {
		count, _ := f.extent(i)
		s := selection{first: r.first, count: count, step: 1, stacked: count > 1}
		h.Vars = append(h.Vars, f.variable(s, s.String()))
	}
	if len(f.runs) > maxListed {
		h.Detail += fmt.Sprintf(", the first %d listed", f.runs[maxListed].first)
	}
	if f.damage != nil {
		h.Notes = append(h.Notes, f.damage.Error())
	}
}

// variable describes equal records. If the layout does not fit them, they are
// listed as bytes, with a refusal.
func (f *file) variable(s selection, name string) *model.Variable {
	form, _ := f.locate(s.first)
	detail, dims := plural(form.size, "byte"), []model.Dim{{Len: form.size}}
	if s.stacked {
		detail, dims = plural(s.count, "record")+" of "+detail, append([]model.Dim{{Name: "record", Len: s.count}}, dims...)
	}
	if form.piece != 0 {
		detail += ", in subrecords"
	}
	v, err := f.describe(s)
	if err != nil {
		v = &model.Variable{Type: datatype.Uint8, Dims: dims, Refusal: err}
	}
	v.Name, v.Detail = name, detail
	return v
}

func (f *file) describe(s selection) (*model.Variable, error) {
	switch {
	case !f.layout.IsGiven():
		return nil, errkind.WithHint(errkind.Errorf(errkind.ErrSelection, "a Fortran record does not say what it holds, so it needs a type and a shape"),
			"dtype f4 --shape 360,180 --order F", "is one way to give them, and --type another")
	case f.eitherOrder && !f.layout.HasByteOrder():
		return nil, errkind.WithHint(errkind.Errorf(errkind.ErrSelection,
			"its markers read the same in both byte orders: give the order in the dtype, as in '<f4' or '>f4'"), "datarep", "also gives it")
	}
	region, err := f.region(s)
	if err != nil {
		return nil, err
	}
	return f.layout.Variable(region)
}

func (f *file) region(s selection) (headerless.Region, error) {
	form, offset := f.locate(s.first)
	r := headerless.Region{
		What: "the record", File: f.reader, Source: f.source,
		Offset: offset, Size: form.size, Rep: datatype.LittleEndian,
	}
	if f.big {
		r.Rep = datatype.External32
	}
	if s.stacked {
		r.What, r.Count, r.Stride = "each record", s.count, form.size
	}
	if s.count > 1 {
		_, second := f.locate(s.first + s.step)
		r.Stride = second - offset
	}
	if form.piece == 0 {
		return r, nil
	}
	pieces, err := form.subrecords(f.width)
	if err != nil {
		return r, err
	}
	return r.Gather(pieces, datatype.Native)
}

// subrecords returns the layout of a split record's data, between its markers.
func (f form) subrecords(markerWidth int64) (*datatype.Type, error) {
	piece := max(f.piece, -f.piece)
	whole, stride := f.size/piece, piece+2*markerWidth
	pieces, err := datatype.HVector(whole, piece, stride, datatype.Byte)
	if err != nil {
		return nil, err
	}
	return datatype.Struct([]int64{1, f.size % piece}, []int64{0, whole * stride}, []*datatype.Type{pieces, datatype.Byte})
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
