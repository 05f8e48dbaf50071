package hdf5

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/format/h5"
)

// The attributes by which NetCDF-4 lays its model over HDF5's (NetCDF User
// Guide, "The NetCDF-4 Format").
const (
	attrProperties  = "_NCProperties"
	attrClassic     = "_nc3_strict"
	attrDimID       = "_Netcdf4Dimid"
	attrCoordinates = "_Netcdf4Coordinates"

	// bareName begins the NAME of a dataset that only stands for a dimension.
	bareName = "This is a netCDF dimension but not a netCDF variable"
	// shadowPrefix goes before a variable that has a dimension's name without being its coordinate.
	shadowPrefix = "_nc4_non_coord_"
)

// netcdfAttrs are hidden in a NetCDF-4 file.
var netcdfAttrs = []string{attrProperties, attrClassic, attrDimID, attrCoordinates, attrClass, attrName}

// fewLinks is the size of a group whose objects are all read even on a slight chance.
const fewLinks = 64

// netcdfVariant names the kind of NetCDF-4 file that a root's attributes show, or gives "".
func netcdfVariant(root []h5.Attribute) string {
	switch {
	case h5.Find(root, attrClassic) != nil:
		return "NetCDF-4 classic model"
	case h5.Find(root, attrProperties) != nil:
		return "NetCDF-4"
	}
	return ""
}

// isNetCDF reports whether the file is NetCDF-4. Files from before version 4.4.1
// show that only in the datasets of their root. A root with many is searched only
// if the caller has cause, so that a plain HDF5 file opens quickly.
func (f *file) isNetCDF(hasCause bool) (bool, error) {
	if f.isMarkedNetCDF {
		return true, nil
	}
	return f.verdicts.get(hasCause, func() (bool, error) {
		root, err := f.root()
		if err != nil {
			return false, err
		}
		for _, name := range []string{attrProperties, attrClassic} {
			a, err := root.Attribute(name)
			if a != nil || unlessFaultOfFile(err) != nil {
				return a != nil, err
			}
		}
		if few, err := root.HasFewLinks(fewLinks); err != nil || !few && !hasCause {
			return false, unlessFaultOfFile(err)
		}
		datasets, err := root.datasets()
		return slices.ContainsFunc(datasets, func(d *dataset) bool { return d.isBare || d.has(attrDimID) }), err
	})
}

// isNetCDF reports whether a dataset follows NetCDF's rules.
func (d *dataset) isNetCDF() (bool, error) {
	hasCause := d.isScale || d.has(attrDimensionList) || len(d.space.Shape) == 0 && d.TracksOrder()
	return d.file.isNetCDF(hasCause)
}

// variableName returns the name under which a dataset is a variable, or "" if it is none.
func (d *dataset) variableName() (string, error) {
	plain, isShadow := strings.CutPrefix(d.name, shadowPrefix)
	if !d.isBare && !isShadow {
		return d.name, nil
	}
	netcdf, err := d.isNetCDF()
	switch {
	case err != nil || !netcdf:
		return d.name, err
	case d.isBare:
		return "", nil
	}
	return plain, nil
}

// dimensionByID returns the scale that has a _Netcdf4Dimid, in a group or above it, or nil.
func (p *place) dimensionByID(id int64) (*dataset, error) {
	for group := p; group != nil && group.file == p.file; group = group.parent {
		scales, err := group.numberedScales()
		if err != nil {
			return nil, err
		}
		if name, ok := scales[id]; ok {
			return group.datasetAt(name)
		}
	}
	return nil, nil
}

// numberedScales returns the names of a group's dimensions, by their numbers.
func (p *place) numberedScales() (map[int64]string, error) {
	return p.file.numbers.get(p.Address, func() (map[int64]string, error) {
		datasets, err := p.datasets()
		names := map[int64]string{}
		for _, d := range datasets {
			ids, _ := integersAttr(d.attrs, attrDimID) // a damaged number is none
			if len(ids) == 0 && p.parent == nil {
				ids = []int64{int64(len(names))} // the oldest files count in the order of creation
			}
			if d.isScale && len(ids) == 1 {
				names[ids[0]] = d.name
			}
		}
		return names, err
	})
}

// padding returns the element, of an ordinary type, that NetCDF gives beyond a
// variable's own end: its _FillValue, or else the default fill.
func (d *dataset) padding(t *h5.Type) ([]byte, error) {
	element := make([]byte, t.Size)
	v, err := valueOf(d.attrs, "_FillValue")
	if err != nil {
		return nil, err
	}
	if v.Type != nil && v.Len() > 0 {
		if v.Type.Class == h5.VarString && t.Class == h5.VarString || reflect.DeepEqual(v.Type, t) {
			copy(element, v.Data)
			return element, nil
		}
		if convert, err := newConverter(v.Type, t); err == nil {
			convert(element, v.Data)
			return element, nil
		}
	}
	if t.Class == h5.Enum {
		t = t.Base
	}
	if isNumber(t) {
		putDefaultFill(t, element)
	}
	return element, nil
}

// putDefaultFill stores what the NetCDF library leaves where nothing was
// written. Unlike the value that CF takes as missing, bytes have one too.
func putDefaultFill(t *h5.Type, element []byte) {
	fill := uint64(math.MaxUint64)
	switch {
	case t.Class == h5.Float && t.Size > 2:
		putFloat(t, element, 0x1.ep122)
		return
	case t.Signed && t.Size == 8:
		fill = 1<<63 + 2
	case t.Signed:
		fill = 1<<(t.Precision-1) + 1
	case t.Size == 8:
		fill--
	}
	putBits(t, element, fill)
}
