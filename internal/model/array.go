package model

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// An Array is a variable or a field, with some of its indices chosen. It is
// immutable and safe for concurrent use.
type Array struct {
	selection

	// What reading needs is worked out on first use, and kept.
	once    sync.Once
	typ     *value.Type
	decoder *value.Decoder
	plan    *storage.Plan // nil for a struct that is never null
	fields  []*Array
	heap    storage.Heap
	singles atomic.Pointer[Array] // see asSingles

	sampleOnce sync.Once
	listBytes  int64 // see sampledListBytes
}

// A selection is what distinguishes one Array from another.
type selection struct {
	ds      *Dataset
	v       *Variable
	group   string // of the variable, or of the one that it is a field of
	label   string // `variable "x"`, for messages
	place   place
	axes    []axis
	cell    int // how many of the last axes are a field's own
	raw     bool
	ignored []string
	times   value.TimeForm
	notes   []string
	index   bool // the values are the indices of the one axis
	single  bool // scaled values are rounded to float32
	err     error
}

func newArray(d *Dataset, v *Variable) *Array {
	s := selection{ds: d, v: v, group: v.Group, label: "variable " + strconv.Quote(v.Path()), axes: appendAxes(nil, v.Dims), notes: v.Notes}
	s.locate(place{})
	return &Array{selection: s}
}

// appendAxes adds the whole of each dimension, naming those without a name.
func appendAxes(axes []axis, dims []Dim) []axis {
	axes = slices.Grow(slices.Clip(axes), len(dims))
	for _, d := range dims {
		if d.Name == "" {
			d.Name = "dim_" + strconv.Itoa(len(axes))
		}
		axes = append(axes, wholeAxis(d))
	}
	return axes
}

// field returns a member of the records that s chooses.
func (s *selection) field(v *Variable) *Array {
	f := selection{
		ds: s.ds, v: v, group: s.group, label: fmt.Sprintf("%s, column %q", s.label, v.Name),
		axes: appendAxes(s.axes, v.Dims), cell: len(v.Dims), raw: s.raw, ignored: s.ignored, times: s.times, err: s.err,
	}
	if s.err == nil {
		f.locate(s.place)
	}
	return &Array{selection: f}
}

// indexArray returns the indices that an axis chooses, as values.
func indexArray(d *Dataset, x axis) *Array {
	v := &Variable{Name: x.dim.Name, Dims: []Dim{x.dim}, Type: datatype.Int64}
	return &Array{selection: selection{
		ds: d, v: v, label: fmt.Sprintf("dimension %q", v.Name), place: place{array: storage.Counting{}}, axes: []axis{x}, index: true,
	}}
}

// with returns the array that results from a change to a's selection.
func (a *Array) with(change func(*selection)) *Array {
	b := &Array{selection: a.selection}
	change(&b.selection)
	return b
}

// compiled returns a, with what reading needs in place.
func (a *Array) compiled() *Array {
	a.once.Do(a.compile)
	return a
}

func (a *Array) compile() {
	for _, f := range a.v.Fields {
		a.fields = append(a.fields, a.field(f))
	}
	if a.err != nil {
		a.typ = &value.Type{Kind: value.Struct}
		return
	}
	a.plan = a.newPlan()
	a.heap = a.newHeap()
	coding := a.Coding()
	coding.Times, coding.Single = a.times, coding.Single || a.single
	a.decoder = value.NewDecoder(a.v.stored(a.plan != nil && a.plan.Layout().Nullable), coding)
	if note := a.hiddenNote(coding); note != "" {
		a.decoder.Watch(a.ds.ranges.watch(note))
	}
	a.typ = new(a.decoder.Type())
	for _, f := range a.fields {
		a.typ.Fields = append(a.typ.Fields, value.Field{Name: f.Name(), Type: f.cellType(), Attrs: f.Attrs()})
	}
}

// cellType returns the type of a field's values in one record.
func (a *Array) cellType() *value.Type {
	return a.Type().InCells(lengths(keptDims(a.axes[len(a.axes)-a.cell:])))
}

// perRecord returns how many of a field's elements lie in one record.
func (a *Array) perRecord() int64 { return count(a.axes[len(a.axes)-a.cell:]) }

// Dataset returns the file that the array lies in.
func (a *Array) Dataset() *Dataset { return a.ds }

// Name returns the name of the variable or field.
func (a *Array) Name() string { return a.v.Name }

// Variable returns the parser's description, which the caller must not change.
func (a *Array) Variable() *Variable { return a.v }

// Attrs returns the attributes that have not been set aside.
func (a *Array) Attrs() value.Attrs { return a.v.Attrs.Without(a.ignored...) }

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
func (a *Array) Type() *value.Type { return a.compiled().typ }

// StoredName names the type of the stored elements.
func (a *Array) StoredName() string { return storedName(a.v) }

// IsIndex reports whether the values are the indices of a dimension.
func (a *Array) IsIndex() bool { return a.index }

// IsRaw reports whether the array keeps its stored values.
func (a *Array) IsRaw() bool { return a.raw }

// Coding returns what decoding does to the stored values, or to a list's items.
func (a *Array) Coding() value.Coding {
	v := a.v
	for v.Kind == value.List && v.Item != nil {
		v = v.Item
	}
	if a.raw || v.Coding == nil {
		return value.Coding{}
	}
	return v.Coding(a.Attrs())
}

// Notes returns what the user should know of how the values are chosen and decoded.
func (a *Array) Notes() []string {
	notes := slices.Clone(a.notes)
	if a.compiled().err != nil {
		return notes
	}
	for _, note := range a.decoder.Notes() {
		notes = append(notes, a.label+": "+note)
	}
	if note := a.hiddenNote(a.Coding()); note != "" && a.ds.ranges.watch(note).HidEverything() {
		notes = append(notes, note)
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
	return a.wrap(errkind.Errorf(kind, format, args...))
}

// Fields returns the members of a struct, each with a's dimensions and then its own.
func (a *Array) Fields() []*Array { return slices.Clone(a.compiled().fields) }

// Field returns a member of a struct, by its name or an alias.
func (a *Array) Field(name string) (*Array, error) {
	if a.v.Kind != value.Struct {
		return nil, a.wrap(errkind.Errorf(errkind.ErrSelection, "there is no column %q: this is an array, not a table", name))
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
	return a.with(func(c *selection) { c.axes = axes }), nil
}

// Part returns the array with only the given positions along each of its Dims.
func (a *Array) Part(sides []grid.Run) *Array {
	return a.with(func(s *selection) {
		s.axes = slices.Clone(s.axes)
		for i, side := range a.withDropped(sides) {
			s.axes[i] = s.axes[i].pick(side)
		}
	})
}

// Raw returns the array without its coding.
func (a *Array) Raw() *Array { return a.with(func(c *selection) { c.raw = true }) }

// Decoded returns the array with its coding, and with times in their usual form.
func (a *Array) Decoded() *Array {
	return a.with(func(c *selection) { c.raw, c.times = false, value.TimesUTC })
}

// Dates returns what gives the array's times their dates in the file's own
// calendar, or nil if they are no times.
func (a *Array) Dates() *calendar.Axis { return a.Type().OwnDates(new(a.Coding())) }

// WithTimes returns the array with its times in another form.
func (a *Array) WithTimes(form value.TimeForm) *Array {
	return a.with(func(c *selection) { c.times = form })
}

// WithoutAttrs returns the array as it would be without the named attributes.
func (a *Array) WithoutAttrs(names ...string) *Array {
	return a.with(func(c *selection) { c.ignored = slices.Concat(c.ignored, names) })
}
