package checkpoint

import (
	"reflect"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// An Item ties a name in a checkpoint to the caller's memory. It holds a
// pointer and no copy, so one list of items serves a whole run. A mistake in an
// item is reported by the call that uses it.
//
// Names follow NetCDF's rules, and those that start with "dtio_" are reserved.
type Item struct {
	name string
	attr any // the pointer of an attribute

	goType reflect.Type // of the elements; nil for a Buffer
	buffer func() (segment.Buffer, error)
	// Only a Slice has these two. restore gives it back its array and its length.
	resize   func(elements int)
	remember func() (restore func())

	shape   []int64
	shaped  bool
	spread  spread
	memtype *datatype.Type
	dims    []string
	attrs   []namedValue

	optional bool
	loaded   *bool
}

type namedValue struct {
	name  string
	value any
}

// Slice is a variable whose elements are those of *values, in C order. T is a
// number, a bool, or an array or struct of such. Each field of a struct is
// stored as a variable of its own, such as "particles.mass", and can be loaded
// as one. The lengths of arrays are added to the end of the shape.
//
// Without [WithShape], it is saved with one dimension and loads any shape.
// Loading allocates an empty slice; any other must have the right length,
// unless it has [WithRows]. Like append, loading uses spare capacity.
func Slice[T any](name string, values *[]T, opts ...ItemOption) Item {
	item := Item{name: name, goType: reflect.TypeFor[T]()}
	if values != nil {
		item.buffer = func() (segment.Buffer, error) { return segment.BufferOf(*values) }
		item.resize = func(n int) {
			if n > cap(*values) {
				*values = make([]T, n)
			}
			*values = (*values)[:n]
		}
		item.remember = func() func() {
			before := *values
			return func() { *values = before }
		}
	}
	return item.with(opts)
}

// Scalar is a variable of one element, of any type that [Slice] takes.
func Scalar[T any](name string, value *T, opts ...ItemOption) Item {
	item := Item{name: name, goType: reflect.TypeFor[T](), shaped: true}
	if value != nil {
		one := reflect.SliceAt(item.goType, reflect.ValueOf(value).UnsafePointer(), 1).Interface().([]T)
		item.buffer = func() (segment.Buffer, error) { return segment.BufferOf(one) }
	}
	return item.with(opts)
}

// Buffer is a variable in memory that only a datatype describes, such as that
// of a C program, or one field in a slice of structs. Its elements are the
// basic values or the records from which b.Type is built.
func Buffer(name string, b segment.Buffer, opts ...ItemOption) Item {
	return Item{name: name, buffer: func() (segment.Buffer, error) { return b, nil }}.with(opts)
}

// Attr is an attribute of the file, such as the step or the name of the model.
// T is a string, an integer, a float or a bool, or a slice of one of the last
// three. Every rank must have the same value.
func Attr[T any](name string, value *T) Item { return Item{name: name, attr: value} }

// Optional lets an item be absent from the file that is loaded, as it is from one
// that an older program has saved. An absent item keeps its values. After a load,
// *loaded says whether the item was filled; loaded may be nil. Saving is as usual.
//
// A file that has the name must match the item. So it is still an error if the
// type or the shape differs, or if the file lacks only some fields of a struct.
func Optional(item Item, loaded *bool) Item {
	item.optional, item.loaded = true, loaded
	return item
}

// An ItemOption describes a variable further.
type ItemOption func(*Item)

func (item Item) with(opts []ItemOption) Item {
	for _, opt := range opts {
		if opt != nil {
			opt(&item)
		}
	}
	return item
}

// WithShape gives the shape of the whole variable, over all ranks. A first
// length of -1 is that of the rows in memory on saving, and the file's on loading.
func WithShape(shape ...int64) ItemOption {
	shape = slices.Clone(shape)
	return func(item *Item) { item.shape, item.shaped = shape, true }
}

// WithBox says that this rank holds count elements from start on, along each
// dimension. The boxes that are saved must cover the shape exactly once, and
// may be empty. Any box may be loaded.
func WithBox(start, count []int64) ItemOption {
	b := box{slices.Clone(start), slices.Clone(count)}
	return func(item *Item) { item.spread = spread{kind: spreadBox, box: b} }
}

// WithDarray says that each rank holds the part that [datatype.Darray] gives it
// for these arguments, in C order.
func WithDarray(distribs []datatype.Distribution, dargs, psizes []int64) ItemOption {
	d := darray{slices.Clone(distribs), slices.Clone(dargs), slices.Clone(psizes)}
	return func(item *Item) { item.spread = spread{kind: spreadDarray, darray: d} }
}

// WithRows says that the ranks hold the indices of the first dimension one
// after another, each as many as its memory has, as with particles.
//
// On loading, the ranks keep their numbers of rows if those add up to the
// file's. Otherwise the rows are dealt out evenly, and the slices resized.
func WithRows() ItemOption {
	return func(item *Item) { item.spread = spread{kind: spreadRows} }
}

// WithMemory says that this rank's elements are those that one t picks from the
// slice, such as the subarray inside the ghost cells. The type must be built
// from that of the slice's elements ([datatype.Of]). Loading leaves the rest of
// the slice untouched, and never resizes it.
func WithMemory(t *datatype.Type) ItemOption { return func(item *Item) { item.memtype = t } }

// WithDims names the dimensions of the shape, for other tools. Variables may
// share dimensions, and one named like its only dimension is its coordinate.
func WithDims(names ...string) ItemOption {
	names = slices.Clone(names)
	return func(item *Item) { item.dims = names }
}

// WithAttr saves an attribute of the variable, such as its units, of any type
// that [Attr] takes.
func WithAttr(name string, value any) ItemOption {
	return func(item *Item) { item.attrs = append(item.attrs, namedValue{name, value}) }
}
