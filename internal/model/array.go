package model

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
)

// An Array is a variable or a field, with some of its indices chosen. It is
// immutable and safe for concurrent use.
type Array struct {
	choice

	// What reading needs is worked out on first use, and kept.
	once   sync.Once
	typ    *Type
	codec  *codec
	stored layout
	valid  layout // if the variable has a Valid source
	fields []*Array
	heap   *heap
	views  atomic.Pointer[[]atomic.Pointer[fileview.View]] // see chunkViews
}

// A choice is what distinguishes one Array from another.
type choice struct {
	ds        *Dataset
	v         *Variable
	label     string // `variable "x"`, for messages
	place     place
	axes      []axis
	cell      int   // how many of the last axes are a field's own
	inRecords bool  // the array is a field that shares its records with others
	validAt   place // of the bytes of v.Valid
	sharers   int   // columns that are scanned beside it, itself included
	raw       bool
	ignored   []string
	notes     []string
	index     bool // the values are the indices of the one axis
	err       error
}

func newArray(d *Dataset, v *Variable) *Array {
	c := choice{ds: d, v: v, label: fmt.Sprintf("variable %q", v.Name), axes: appendAxes(nil, v.Dims), notes: v.Notes}
	c.locate(place{source: v.Source, offset: v.Offset, strides: v.Strides})
	return &Array{choice: c}
}

// appendAxes adds the whole of each dimension, naming those without a name.
func appendAxes(axes []axis, dims []Dim) []axis {
	axes = slices.Clip(axes)
	for _, d := range dims {
		if d.Name == "" {
			d.Name = fmt.Sprintf("dim_%d", len(axes))
		}
		axes = append(axes, wholeAxis(d))
	}
	return axes
}

// locate completes p, whose nil strides are dense, and checks its arithmetic.
func (c *choice) locate(p place) {
	v := c.v
	if v.Refusal != nil {
		c.err = v.Refusal
		return
	}
	if v.Kind != Struct {
		p.rep = v.Rep
		p.unit, p.units = v.unit()
	}
	if p.strides == nil {
		p.strides = denseStrides(c.axes, v.ElemSize())
	}
	c.place = p
	if v.Width < 0 || v.Width > maxWidth || !p.fits(c.axes, v.ElemSize()) {
		c.err = Errorf(ErrMalformed, "its size overflows 64 bits")
	}
	if v.Valid != nil {
		c.validAt = place{source: v.Valid, strides: denseStrides(c.axes, 1), unit: datatype.Uint8, units: 1}
	}
}

// maxWidth keeps a width times a character's size from overflowing.
const maxWidth = 1 << 58

// field returns a member of the records that c chooses.
func (c *choice) field(v *Variable) *Array {
	f := choice{
		ds: c.ds, v: v, label: fmt.Sprintf("%s, column %q", c.label, v.Name),
		axes: appendAxes(c.axes, v.Dims), cell: len(v.Dims), sharers: c.sharers,
		raw: c.raw, ignored: c.ignored, err: c.err,
	}
	switch {
	case c.err != nil:
	case v.Source != nil:
		f.locate(place{source: v.Source, offset: v.Offset})
	case v.Refusal != nil:
		f.err = v.Refusal
	default:
		f.inRecords = true
		cell := v.Strides
		if cell == nil {
			cell = denseStrides(f.axes[len(c.axes):], v.ElemSize())
		}
		f.locate(place{source: c.place.source, offset: c.place.offset + v.Offset, strides: slices.Concat(c.place.strides, cell)})
	}
	return &Array{choice: f}
}

// indexArray returns the indices that an axis chooses, as values.
func indexArray(d *Dataset, x axis) *Array {
	v := &Variable{Name: x.dim.Name, Dims: []Dim{x.dim}, Type: datatype.Int64}
	return &Array{choice: choice{ds: d, v: v, label: fmt.Sprintf("dimension %q", v.Name), axes: []axis{x}, index: true}}
}

// with returns the array that results from a change to a's choice.
func (a *Array) with(change func(*choice)) *Array {
	b := &Array{choice: a.choice}
	change(&b.choice)
	return b
}

// compiled returns a, with what reading needs in place.
func (a *Array) compiled() *Array {
	a.once.Do(a.compile)
	return a
}

func (a *Array) compile() {
	v := a.v
	for _, f := range v.Fields {
		a.fields = append(a.fields, a.field(f))
	}
	if a.err != nil {
		a.typ = &Type{Kind: Struct}
		return
	}
	a.codec = newCodec(v, a.Coding())
	if v.Kind == List {
		a.heap = newHeap(a)
	}
	a.typ = a.decodedType()
	if v.Kind != Struct && !a.index {
		a.stored.init(a.place, a.axes)
		a.stored.planSlabs(slabBytes / int64(max(a.sharers, 1)))
	}
	if v.Valid != nil {
		a.valid.init(a.validAt, a.axes)
	}
}

// Dataset returns the file that the array lies in.
func (a *Array) Dataset() *Dataset { return a.ds }

// Name returns the name of the variable or field.
func (a *Array) Name() string { return a.v.Name }

// Variable returns the parser's description, which the caller must not change.
func (a *Array) Variable() *Variable { return a.v }

// Attrs returns the attributes that have not been set aside.
func (a *Array) Attrs() Attrs { return a.v.Attrs.Without(a.ignored...) }

// Units returns the unit of the values, or "".
func (a *Array) Units() string {
	if slices.Contains(a.ignored, "units") {
		return ""
	}
	return a.v.Units()
}

// Dims returns the dimensions that are not dropped, with their chosen lengths.
func (a *Array) Dims() []Dim { return keptDims(a.axes) }

// Shape returns the lengths of Dims.
func (a *Array) Shape() []int64 { return lengths(a.Dims()) }

// Len returns the number of elements.
func (a *Array) Len() int64 { return count(a.axes) }

// Type returns the type of the decoded elements. That of an array that cannot
// be read is a struct without fields.
func (a *Array) Type() *Type { return a.compiled().typ }

// StoredName names the type of the stored elements.
func (a *Array) StoredName() string { return storedName(a.v) }

// IsIndex reports whether the values are the indices of a dimension.
func (a *Array) IsIndex() bool { return a.index }

// IsRaw reports whether the array keeps its stored values.
func (a *Array) IsRaw() bool { return a.raw }

// Coding returns what decoding does to the stored values, or to a list's items.
func (a *Array) Coding() Coding {
	v := a.v
	if v.Kind == List && v.Item != nil {
		v = v.Item
	}
	if a.raw || v.Coding == nil {
		return Coding{}
	}
	return v.Coding(a.Attrs())
}

// Notes returns what the user should know of how the values are chosen and decoded.
func (a *Array) Notes() []string {
	notes := slices.Clone(a.notes)
	if a.compiled().err != nil {
		return notes
	}
	c := a.codec
	if a.heap != nil {
		c = a.heap.codec
	}
	for _, note := range c.notes {
		notes = append(notes, a.label+": "+note)
	}
	return notes
}

// Err returns why the array cannot be read, or nil.
func (a *Array) Err() error { return a.wrap(a.err) }

// wrap puts the file and the variable before an error's message.
func (a *Array) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s: %w", a.ds.header.Name, a.label, err)
}

// Fail returns an error of the given kind that names the file and the array.
func (a *Array) Fail(kind error, format string, args ...any) error {
	return a.wrap(Errorf(kind, format, args...))
}

// Fields returns the members of a struct, each with a's dimensions and then its own.
func (a *Array) Fields() []*Array { return slices.Clone(a.compiled().fields) }

// Field returns a member of a struct, by its name or an alias.
func (a *Array) Field(name string) (*Array, error) {
	if a.v.Kind != Struct {
		return nil, a.wrap(Errorf(ErrSelection, "there is no column %q: this is an array, not a table", name))
	}
	v := a.ds.find(a.v.Fields, name)
	if v == nil {
		return nil, a.wrap(notFound("column", name, namesOf(a.v.Fields)))
	}
	f := a.field(v)
	if err := f.Err(); err != nil {
		return nil, err
	}
	return f, nil
}

// Slice chooses indices as numpy does ("0,10:20,::-1"), or by name ("lat=10:20").
func (a *Array) Slice(text string) (*Array, error) {
	axes, err := sliceAxes(a.axes, text)
	if err != nil {
		return nil, a.wrap(err)
	}
	return a.with(func(c *choice) { c.axes = axes }), nil
}

// Raw returns the array without its coding.
func (a *Array) Raw() *Array { return a.with(func(c *choice) { c.raw = true }) }

// WithoutAttrs returns the array as it would be without the named attributes.
func (a *Array) WithoutAttrs(names ...string) *Array {
	return a.with(func(c *choice) { c.ignored = slices.Concat(c.ignored, names) })
}
