package hdf5

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/format/h5"
)

// The attributes of HDF5's dimension scales.
const (
	attrClass         = "CLASS"
	attrName          = "NAME"
	attrDimensionList = "DIMENSION_LIST"
	attrReferenceList = "REFERENCE_LIST"
)

// A dataset is a place that holds values, with what is needed to tell its part
// among dimensions. Its type and layout are not yet parsed.
type dataset struct {
	*place
	space h5.Space
	attrs []h5.Attribute
	// A scale gives an axis its name and values. A bare one has no values.
	isScale, isBare bool
}

func (p *place) dataset() (*dataset, error) {
	d := &dataset{place: p}
	var err error
	d.space, err = p.Space()
	if err != nil {
		return nil, err
	}
	d.attrs, err = p.Attributes()
	if err != nil {
		return nil, err
	}
	class, err := p.file.textAttr(d.attrs, attrClass)
	if err != nil || class != "DIMENSION_SCALE" || len(d.space.Shape) == 0 {
		return d, err
	}
	name, err := p.file.textAttr(d.attrs, attrName)
	d.isScale, d.isBare = true, strings.HasPrefix(name, bareName)
	return d, err
}

func (d *dataset) has(attr string) bool { return h5.Find(d.attrs, attr) != nil }

// datasets returns those among a group's members that can be read.
func (p *place) datasets() ([]*dataset, error) {
	members, err := p.members(nil)
	if err != nil {
		return nil, err
	}
	datasets := make([]*dataset, len(members))
	err = p.file.each(len(members), func(i int) error {
		if !members[i].IsDataset() {
			return nil
		}
		d, err := members[i].dataset()
		if err == nil {
			datasets[i] = d
		}
		return unlessFaultOfFile(err)
	})
	return slices.DeleteFunc(datasets, func(d *dataset) bool { return d == nil }), err
}

// datasetAt returns the dataset that a path leads to, or nil if that is no dataset.
func (p *place) datasetAt(path string) (*dataset, error) {
	found, err := (&journey{ctx: context.Background()}).walk(p, path)
	if err != nil || !found.IsDataset() {
		return nil, unlessAbsent(err)
	}
	return found.dataset()
}

// scales returns the first scale of each axis, or nil for one without.
func (d *dataset) scales(netcdf bool) ([]*dataset, error) {
	scales := make([]*dataset, len(d.space.Shape))
	addresses, err := d.attachedScales()
	if err != nil {
		return nil, err
	}
	var ids []int64
	if netcdf {
		ids, err = integersAttr(d.attrs, attrCoordinates)
		if err != nil {
			return nil, err
		}
	}
	err = d.file.each(len(scales), func(axis int) (err error) {
		switch {
		case axis == 0 && d.isScale && (netcdf || len(scales) == 1):
			scales[axis] = d
		case len(addresses) == len(scales) && addresses[axis] != h5.Undefined:
			scales[axis], err = d.findScale(addresses[axis])
		case len(ids) == len(scales):
			scales[axis], err = d.parent.dimensionByID(ids[axis])
		}
		return err
	})
	return scales, err
}

// attachedScales returns the address of each axis's first scale, as its DIMENSION_LIST gives them.
func (d *dataset) attachedScales() ([]h5.Address, error) {
	v, err := valueOf(d.attrs, attrDimensionList)
	if err != nil || v.Type == nil || v.Type.Class != h5.List || !v.Type.Base.ToObject || v.Len() > h5.MaxRank {
		return nil, err
	}
	addresses := make([]h5.Address, v.Len())
	for axis := range addresses {
		references, err := d.file.Items(d.file.Descriptor(v.Element(axis)), v.Type.Base.Size)
		if err != nil {
			return nil, fmt.Errorf("attribute %q: %w", attrDimensionList, err)
		}
		addresses[axis] = d.file.Target(references)
	}
	return addresses, nil
}

// findScale returns the dataset at an address, or nil if no link leads there,
// as after a copy of the attribute alone. It looks beside and above d first.
func (d *dataset) findScale(at h5.Address) (*dataset, error) {
	for group := d.parent; group != nil; group = group.parent {
		if group.file != d.file {
			continue
		}
		l, err := group.listing()
		if err != nil {
			return nil, err
		}
		if i, ok := l.byAddress()[at]; ok {
			return group.datasetAt(l.links[i].Name)
		}
	}
	path, err := d.file.pathOf(at, math.MaxInt)
	if path == "" {
		return nil, err
	}
	scale, err := d.datasetAt(path)
	if scale != nil && d.file != d.file.family.main {
		d.file.family.hidden.Store(scale.path, scale.place)
	}
	return scale, err
}
