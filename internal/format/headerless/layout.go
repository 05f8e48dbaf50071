// Package headerless turns the user's description of bytes that have no header, in
// a raw file or a Fortran record, into a variable.
package headerless

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/dtype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

const maxDims = 64

// A Layout is what the user has said. The zero value says nothing.
type Layout struct {
	DType  string
	Type   *datatype.Type
	Shape  []int64 // nil means -1
	Order  datatype.Order
	Offset *int64
	Rep    *datatype.Rep

	typeName string // set by Check, as spelling a long type out for each record is slow
}

// A Region is a series of equal blocks of bytes, each of which the layout describes.
type Region struct {
	What   string // a block's name in messages: "the file" or "the record"
	File   io.ReaderAt
	Source *storage.Source // of File
	Offset int64           // of the first block
	Size   int64           // of each block
	// Count blocks, Stride bytes apart, make a new first dimension. A Count of
	// zero means one block, and no such dimension.
	Count, Stride int64
	Rep           datatype.Rep // unless the layout gives one
}

// IsGiven reports whether the layout says what the values are.
func (l *Layout) IsGiven() bool { return l.DType != "" || l.Type != nil }

// HasByteOrder reports whether the layout's meaning is independent of a Region's Rep.
func (l *Layout) HasByteOrder() bool {
	d, err := dtype.Parse(l.DType)
	return l.Rep != nil || err == nil && (d.Order != 0 || d.Size == 1 || d.Kind == 'S')
}

// Check finds the faults that do not depend on the data.
func (l *Layout) Check() error {
	unknown := slices.Index(l.Shape, -1)
	switch {
	case l.DType != "" && l.Type != nil:
		return usage("a dtype and a datatype both describe the values: give one of them")
	case l.Rep != nil && *l.Rep > datatype.LittleEndian:
		return usage("%v is not a representation", *l.Rep)
	case l.Order != datatype.OrderC && l.Order != datatype.OrderFortran:
		return usage("order %d is neither OrderC nor OrderFortran", l.Order)
	case l.Offset != nil && *l.Offset < 0:
		return usage("the offset %d is negative", *l.Offset)
	case len(l.Shape) > maxDims:
		return usage("the shape has %d dimensions, more than the limit of %d", len(l.Shape), maxDims)
	case len(l.Shape) > 0 && slices.Min(l.Shape) < -1, unknown >= 0 && slices.Contains(l.Shape[unknown+1:], -1):
		return usage("the shape %s may hold one -1, and no other negative length", commas(l.Shape))
	case unknown >= 0 && slices.Contains(l.Shape, 0):
		return usage("in the shape %s, any length would do for -1", commas(l.Shape))
	case !l.IsGiven():
		return nil
	case l.Type != nil:
		l.typeName = shortName(l.Type)
	}
	_, err := l.item(datatype.Native)
	return err
}

func usage(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrSelection, format, args...)
}

// item is what the layout repeats.
type item struct {
	*model.Variable
	name   string
	rep    datatype.Rep
	bounds datatype.Bounds
	// irregular says that no strides describe the item in the file, so that
	// Variable describes its packed form.
	irregular bool
}

func (l *Layout) item(rep datatype.Rep) (item, error) {
	if l.Rep != nil {
		rep = *l.Rep
	}
	if l.Type != nil {
		return typeItem(l.Type, l.typeName, rep)
	}
	d, err := dtype.Parse(l.DType)
	if err != nil {
		return item{}, usage("%w", err)
	}
	if l.Rep != nil && isBig(d.Rep(rep)) != isBig(rep) {
		return item{}, usage("the dtype %q and the representation %s have different byte orders", l.DType, rep)
	}
	v := d.Variable(rep)
	switch {
	case d.Kind == 'O' || d.Size == 0:
		return item{}, usage("the dtype %q has no fixed size", l.DType)
	case v.Refusal != nil:
		return item{}, usage("the dtype %q cannot be read: %w", l.DType, v.Refusal)
	}
	bounds := datatype.Bounds{Size: d.Size, Extent: d.Size, TrueExtent: d.Size}
	return item{Variable: v, name: l.DType, rep: v.Rep, bounds: bounds}, nil
}

func isBig(rep datatype.Rep) bool {
	return rep == datatype.External32 || rep == datatype.Native && rawbytes.BigEndian
}

// Variable describes a region by a layout that is given and has been checked.
func (l *Layout) Variable(r Region) (*model.Variable, error) {
	it, err := l.item(r.Rep)
	if err != nil {
		return nil, err
	}
	shape, items, err := l.fit(it, r)
	if err != nil {
		return nil, err
	}
	v, step := it.Variable, it.bounds.Extent
	if it.irregular {
		if r, err = l.pack(r, it, items); err != nil {
			return nil, err
		}
		step = it.bounds.Size
	} else {
		r.Offset += l.offset()
	}
	dims, strides := l.arrange(shape, step)
	if r.Count > 0 {
		dims = slices.Insert(dims, 0, model.Dim{Name: "record", Len: r.Count})
		strides = slices.Insert(strides, 0, r.Stride)
	} else if v.Kind == value.Struct && len(dims)+len(v.Dims) == 1 {
		dims[0].Name = "row"
	}
	v.Strides = append(strides, cellStrides(v)...)
	v.Dims = append(dims, v.Dims...)
	v.Source, v.Offset = r.Source, r.Offset
	model.RefuseSizeless(v, r.Size*max(r.Count, 1))
	return v, nil
}

func (l *Layout) offset() int64 {
	if l.Offset == nil {
		return 0
	}
	return *l.Offset
}

// arrange lays items that are step bytes apart out in the layout's order.
func (l *Layout) arrange(shape []int64, step int64) ([]model.Dim, []int64) {
	dims := make([]model.Dim, len(shape))
	for i, n := range shape {
		dims[i].Len = n
	}
	if l.Order == datatype.OrderFortran {
		return dims, model.FortranStrides(dims, step)
	}
	return dims, cStrides(dims, step)
}

func cellStrides(v *model.Variable) []int64 {
	if v.Strides != nil {
		return v.Strides
	}
	return cStrides(v.Dims, v.ElemSize())
}

func commas(shape []int64) string {
	if len(shape) == 0 {
		return "()"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ",")
}

func cStrides(dims []model.Dim, step int64) []int64 {
	strides := make([]int64, len(dims))
	for i, d := range slices.Backward(dims) {
		strides[i] = step
		step *= max(d.Len, 1)
	}
	return strides
}
