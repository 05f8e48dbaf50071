package zarr

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// applyConventions ties a variable to its coordinates, and has its numbers
// decoded by their CF attributes, as xarray does.
func (t *tree) applyConventions(v *model.Variable, a *meta.Array) error {
	t.requestCoordinates(v)
	for i := range a.DimNames {
		var err error
		v.Dims[i].Path, err = t.coordinatePath(v.Group, v.Dims[i])
		if err != nil {
			return err
		}
	}
	if !a.Type.IsReal() {
		return nil
	}
	var failure atomic.Pointer[error]
	neighbours := cf.NewGroup(func(name string) value.Attrs {
		attrs, err := t.attrsNear(v.Group, name)
		if err != nil {
			failure.Store(&err)
		}
		return attrs
	}, nil)
	rules := cf.Variable{Name: v.Name, Dims: a.DimNames, Type: v.Type, UntypedAttrs: true, Group: neighbours}
	defaultFill, err := t.defaultFillOf(v, a)
	if err != nil {
		return err
	}
	v.Unit = rules.InheritedUnits(v.Attrs)
	v.Coding = func(attrs value.Attrs) value.Coding {
		coding := rules.Coding(attrs)
		if defaultFill != nil {
			coding.Missing = append(coding.Missing, defaultFill)
		}
		if v.Type == datatype.Int64 && (coding.Clock != nil || isTimeLike(attrs)) {
			coding.Missing = append(coding.Missing, int64(math.MinInt64)) // xarray's NaT
		}
		return coding
	}
	// The calendar may be a neighbour's, and a failure to read that must not pass for its absence.
	v.Coding(v.Attrs)
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// defaultFillOf returns NetCDF's default fill if a variable's group says that it is
// missing there, and else nil. It says so only of arrays that name their dimensions.
func (t *tree) defaultFillOf(v *model.Variable, a *meta.Array) (any, error) {
	if t.root.isArray || len(a.DimNames) != len(a.Shape) {
		return nil, nil
	}
	group, err := t.node(t.ctx, v.Group)
	if group == nil || !group.listsDefaultFill(v.Name) {
		return nil, err
	}
	return cf.DefaultFill(v.Type), nil
}

// isTimeLike reports whether xarray would make times or durations of the values.
func isTimeLike(attrs value.Attrs) bool {
	return strings.Contains(cf.Text(attrs, "units"), " since ") || strings.HasPrefix(cf.Text(attrs, "dtype"), "timedelta64")
}

// requestCoordinates starts to fetch the metadata of a variable's coordinates. A
// selection asks for them in turn, which would take a round trip for each.
func (t *tree) requestCoordinates(v *model.Variable) {
	if t.consolidated != nil || t.root.isArray || !blob.IsRemote(t.store) {
		return
	}
	const most = 16
	var names []string
	for i, d := range v.Dims {
		names = append(names, cmp.Or(d.Name, "dim_"+strconv.Itoa(i)))
	}
	names = append(names, strings.Fields(cf.Text(v.Attrs, "coordinates"))...)
	for _, name := range names[:min(len(names), most)] {
		go func() { _, _ = t.attrsNear(v.Group, name) }() // whoever needs it meets any failure again
	}
}

// arrayAt returns the metadata of the array at a path, or nil if there is no sound one.
func (t *tree) arrayAt(group, name string) (*meta.Array, error) {
	if t.root.isArray || name == "" {
		return nil, nil
	}
	n, err := t.node(t.ctx, path.Join(group, name))
	// A bad array spoils only itself.
	if errors.Is(err, errkind.ErrMalformed) || errors.Is(err, errkind.ErrUnsupported) {
		err = nil
	}
	if n == nil || !n.isArray {
		return nil, err
	}
	a, _ := n.array()
	return a, nil
}

// attrsNear returns the attributes of the named array in a group or the nearest one around it.
func (t *tree) attrsNear(group, name string) (value.Attrs, error) {
	for {
		a, err := t.arrayAt(group, name)
		switch {
		case a != nil:
			return a.Attributes(), nil
		case err != nil || group == "":
			return nil, err
		}
		group, _ = split(group)
	}
}

// hasCoordinate reports whether a group holds the coordinates of a dimension.
func (t *tree) hasCoordinate(group string, d model.Dim) (bool, error) {
	a, err := t.arrayAt(group, d.Name)
	return a != nil && slices.Equal(a.DimNames, []string{d.Name}) && a.Shape[0] == d.Len, err
}

// coordinatePath tells apart the dimensions of one name that have coordinates in
// different groups. Those of the root need no path, and so cost no request.
func (t *tree) coordinatePath(group string, d model.Dim) (string, error) {
	for ; group != ""; group, _ = split(group) {
		found, err := t.hasCoordinate(group, d)
		if found || err != nil {
			return path.Join(group, d.Name), err
		}
	}
	return "", nil
}
