package formats

import (
	"context"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Dataset is an open file.
type Dataset model.Dataset

func (d *Dataset) model() *model.Dataset { return (*model.Dataset)(d) }

// Name returns the name that the file was opened by.
func (d *Dataset) Name() string { return d.model().Header().Name }

// Format names the file's format, such as "netcdf", "fits" or "npz".
func (d *Dataset) Format() string { return d.model().Header().Format }

// Attrs returns the attributes of the file as a whole.
func (d *Dataset) Attrs() []Attr { return exportAttrs(d.model().Header().Attrs) }

// Names lists the arrays in the file's order, also those that [Dataset.Array]
// will refuse. A run of equal Fortran records is listed once. In a file with
// groups the names are paths.
func (d *Dataset) Names() []string { return d.model().Names() }

// Array returns the whole of a variable (by name, or by a path such as
// "group/name"), a FITS HDU (by index, name or "name,version"), a member of an .npz,
// a Fortran record ("record0"), or the "data" of a file that holds one unnamed array.
//
// In a dataset of many files it surveys them all, as [Dataset.Select] does.
func (d *Dataset) Array(name string) (*Array, error) {
	if d.model().Header().Inputs == nil {
		return exportArray(d.model().Array(name))
	}
	t, err := d.Select(context.Background(), WithVars(name))
	if err != nil {
		return nil, err
	}
	return (*Array)(t.model().AsArray()), nil
}

// Close closes the file and removes any temporary copy of it. Its arrays can
// no longer be read. A second call does nothing.
func (d *Dataset) Close() error { return d.model().Close() }

// An Attr is a named piece of metadata: a NetCDF attribute or a FITS card.
type Attr struct {
	Name string
	// Value is a string, a slice of numbers, bools or strings in the file's own
	// type, or nil. A single number is a slice of one. The slice is the
	// dataset's, and must not be changed.
	Value   any
	Comment string
}

func exportAttrs(attrs value.Attrs) []Attr {
	exported := make([]Attr, len(attrs))
	for i, a := range attrs {
		exported[i] = Attr(a)
	}
	return exported
}
