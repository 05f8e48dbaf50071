package formats

import (
	"context"

	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/model"
)

// An Array is a variable or a column, or a part of one. It is immutable: the
// methods that choose return a new Array. It keeps the plan of its first read,
// so reading the same Array again costs the least.
type Array model.Array

func (a *Array) model() *model.Array { return (*model.Array)(a) }

func exportArray(a *model.Array, err error) (*Array, error) { return (*Array)(a), err }

// Name returns the name of the variable or column.
func (a *Array) Name() string { return a.model().Name() }

// Shape returns the length of each dimension, slowest first. It is empty for a
// single value. A string's length is no dimension.
func (a *Array) Shape() []int64 { return append(a.model().Shape(), a.model().Type().Shape...) }

// Dims names the dimensions of Shape. Those that the file leaves unnamed are
// "dim_0", "dim_1" and so on.
func (a *Array) Dims() []string {
	names := dimNames(a.model().Dims())
	if len(a.model().Type().Shape) > 0 {
		names = append(names, "bit")
	}
	return names
}

func dimNames(dims []model.Dim) []string {
	names := make([]string, len(dims))
	for i, d := range dims {
		names[i] = d.Name
	}
	return names
}

// Len returns the number of values, which is the product of Shape.
func (a *Array) Len() int64 { return a.model().Count() }

// Type names the type of the decoded values: "float32" and the other numbers,
// "bool", "string", "timestamp[us]", "date", "duration[s]", "list<int16>", or
// "struct" for a table.
func (a *Array) Type() string {
	t := *a.model().Type()
	t.Shape = nil
	return t.String()
}

// Attrs returns the array's attributes.
func (a *Array) Attrs() []Attr { return exportAttrs(a.model().Attrs()) }

// Units returns the unit of the values as the file gives it, or "".
func (a *Array) Units() string { return a.model().Units() }

// Notes returns what a user may not expect: that Sel took a nearest value, or
// that times in an unreal calendar stay numbers.
func (a *Array) Notes() []string { return a.model().Notes() }

// Slice chooses by index, as numpy does: "0,:,10:20:2,-1", "::-1", "...,3". It
// also takes dimensions by name, in any order: "time=0,lat=10:20". A single
// index drops its dimension. A table's dimension is its rows.
func (a *Array) Slice(text string) (*Array, error) { return exportArray(a.model().Slice(text)) }

// Sel chooses by coordinate: "lat=-15:15,lon=136,time=1981-12-31". A range
// includes both ends, either of which may be left out, and keeps the file's
// order. A range of longitudes that crosses the axis's seam is joined. A single
// value takes the nearest, and drops its dimension. A choice that is empty or
// beyond the axis is an error. A FITS image answers to "ra=150.2,dec=20.1", and
// to the CTYPE of a linear axis.
//
// Dates may be those of any CF calendar. "lat", "lon", "time" and "depth" find the
// coordinate that CF marks so. On a curvilinear grid, one latitude and one
// longitude take the nearest cell, and ranges the smallest box around theirs.
func (a *Array) Sel(ctx context.Context, text string) (*Array, error) {
	return exportArray(a.model().Sel(ctx, text))
}

// Around chooses a circle on the sky, in degrees and in the file's own frame. Of
// a FITS image it takes the smallest box that holds the circle, cut at the
// image's edge. Of a table it takes the rows within the circle, by the columns
// that the header or their usual names mark as right ascension and declination.
// A circle that holds nothing is an [ErrSelection].
func (a *Array) Around(ctx context.Context, ra, dec, radius float64) (*Array, error) {
	return exportArray(a.model().Around(ctx, wcs.Cone{RA: ra, Dec: dec, Radius: radius}))
}

// Raw returns the array with its stored values: unscaled, with fill values as
// they are and times as numbers.
func (a *Array) Raw() *Array { return (*Array)(a.model().Raw()) }

// WithoutAttrs returns the array as it would be decoded without the named
// attributes, such as a wrong "valid_range".
func (a *Array) WithoutAttrs(names ...string) *Array {
	return (*Array)(a.model().WithoutAttrs(names...))
}

// Coordinate returns where the chosen values lie along a dimension, even a
// dropped one: its coordinates, or else the indices in the file. It also takes
// a variable that the array's "coordinates" attribute names, and a world
// coordinate of a FITS image, such as "ra" or "freq".
func (a *Array) Coordinate(name string) (*Array, error) {
	return exportArray(a.model().Coordinate(name))
}

// Columns names a table's columns. It is empty for any other array.
func (a *Array) Columns() []string {
	var names []string
	for _, f := range a.model().Variable().Fields {
		names = append(names, f.Name)
	}
	return names
}

// Column returns a column of a table, or a field of a nested record. Its shape
// is the table's, followed by that of a cell.
func (a *Array) Column(name string) (*Array, error) { return exportArray(a.model().Field(name)) }
