package hdf5

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// describe completes a variable that has its name. After a failure, v holds what was learnt before it.
func (d *dataset) describe(ctx context.Context, v *model.Variable) error {
	netcdf, err := d.isNetCDF()
	if err != nil {
		return err
	}
	v.Attrs, err = d.file.attrs(d.attrs, netcdf)
	if err != nil {
		return err
	}
	if d.isScale {
		v.Attrs = slices.DeleteFunc(v.Attrs, func(a value.Attr) bool { return a.Name == attrClass || a.Name == attrName && a.Value == "" })
	}
	parsed, err := d.Dataset()
	if err != nil {
		return err
	}
	v.Chunk, v.Filters, v.Detail = parsed.Chunk, namesOfFilters(parsed.Filters), describeLayout(parsed)
	if d.target != "" {
		v.Detail = strings.TrimSpace(v.Detail + " link to " + value.UTF8([]byte(d.target)))
	}
	s, unreadable := d.file.openStored(ctx, parsed, 0)
	if unlessFaultOfFile(unreadable) != nil {
		return unreadable
	}
	v.Dims, err = d.dimensions(s.shape, netcdf)
	if err != nil {
		return err
	}
	cell, size := d.file.describeElement(v, s.typ)
	if err := cmp.Or(unreadable, v.Refusal); err != nil {
		return err
	}
	v.Storage, err = d.padded(s, v.Dims)
	if err != nil {
		return err
	}
	v.Storage = storage.Cells(v.Storage, cell, size)
	if netcdf && s.typ.Class == h5.String && s.typ.Size == 1 && len(v.Dims) > 0 {
		*v = *model.JoinCharacters(new(*v))
	}
	if v.Kind == value.Number && v.Coding == nil {
		return d.applyConventions(v, netcdf)
	}
	return nil
}

// describeLayout words those layouts that depend on other files.
func describeLayout(d *h5.Dataset) string {
	switch {
	case d.Layout == h5.Virtual:
		return "virtual"
	case len(d.External) > 0:
		return "external"
	}
	return ""
}

// dimensions names the axes of a shape after their scales.
func (d *dataset) dimensions(shape []int64, netcdf bool) ([]model.Dim, error) {
	dims := make([]model.Dim, len(shape))
	for axis, n := range shape {
		dims[axis].Len = n
	}
	scales, err := d.scales(netcdf)
	if err != nil {
		return dims, err
	}
	for axis, scale := range scales {
		if scale == nil || !scale.isScale || !netcdf && len(scale.space.Shape) > 1 {
			continue
		}
		dim, err := scale.dimension(netcdf, scales)
		if err != nil {
			return dims, err
		}
		if netcdf && dim.Unlimited || scale == d {
			dim.Len = max(dim.Len, shape[axis])
			dims[axis] = dim
		} else if dim.Len == shape[axis] {
			dims[axis] = dim
		}
	}
	return dims, nil
}

// dimension returns the one that a scale stands for. See [dataset.unlimitedLength] for others.
func (d *dataset) dimension(netcdf bool, others []*dataset) (dim model.Dim, err error) {
	dim = model.Dim{Name: d.name, Len: d.space.Shape[0], Unlimited: d.space.Max[0] == h5.Unlimited, Path: d.path}
	if netcdf && dim.Unlimited {
		dim.Len, err = d.unlimitedLength(others)
	}
	return dim, err
}

// padded extends an array that is shorter than its dimensions, as a NetCDF
// variable may be along an unlimited one.
func (d *dataset) padded(s stored, dims []model.Dim) (storage.Array, error) {
	if slices.EqualFunc(s.shape, dims[:len(s.shape)], func(n int64, dim model.Dim) bool { return n == dim.Len }) {
		return s.Array, nil
	}
	fill, err := d.padding(s.typ)
	return storage.Padded(s.Array, s.shape, fill), err
}

// applyConventions has a numeric variable decoded by its CF attributes.
func (d *dataset) applyConventions(v *model.Variable, netcdf bool) error {
	around := &neighbours{group: d.parent}
	var names func() []string
	if netcdf {
		names = around.names
	}
	rules := cf.Variable{Name: v.Name, Type: v.Type, DefaultFill: netcdf, Group: cf.NewGroup(around.attrs, names)}
	for _, dim := range v.Dims {
		rules.Dims = append(rules.Dims, dim.Name)
	}
	v.Unit, v.Coding = rules.InheritedUnits(v.Attrs), rules.Coding
	// A time may take its calendar from a neighbour. That is read now, when a
	// failure can be reported, and does not pass for the lack of a calendar.
	if strings.Contains(strings.TrimSpace(cmp.Or(cf.Text(v.Attrs, "units"), v.Unit)), " ") {
		rules.Coding(v.Attrs)
	}
	if failure := around.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}
