package join

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A dimension is what the inputs are joined along.
type dimension struct {
	name      string
	unlimited bool
	isNew     bool // no input has it, and each becomes one index
	isAbsent  bool // the inputs have it, but none of the chosen variables does
	// key is that of the part with its coordinates, or "".
	key string
	// bounds names the cell bounds of the scalar that gives a new dimension its coordinates.
	bounds []string
	// terms are those of the selection that name those coordinates. They apply to
	// all the inputs at once, so that a single value takes the nearest of all.
	terms []string
}

// axisOf returns the position of the dimension among a table's axes, or -1.
func (d *dimension) axisOf(t *model.Table) int {
	axes, _ := t.Axes()
	return slices.IndexFunc(axes, func(x model.TableAxis) bool { return x.Dim.Name == d.name })
}

// positionIn returns that of the dimension in an array's extent, or -1.
func (d *dimension) positionIn(a *model.Array) int {
	dims, _ := a.Extent()
	return slices.IndexFunc(dims, func(dim model.Dim) bool { return dim.Name == d.name })
}

// findDimension settles the dimension by the first input, and takes its terms out
// of the request.
func (j *joining) findDimension(ctx context.Context) error {
	first, err := j.pool.acquire(ctx, 0)
	if err != nil {
		return err
	}
	defer j.pool.release(first)
	whole := j.request
	whole.Slice, whole.Sel, whole.Around = "", "", nil
	tables, err := whole.Tables(ctx, first.dataset)
	if err != nil {
		return err
	}
	if j.isConstantPart(ctx, first.dataset, tables) {
		j.along.isAbsent = true
		return nil
	}
	t, coordinate := j.choose(tables)
	if t == nil {
		err := fmt.Errorf("%s: %w", first.dataset.Header().Name, errkind.Errorf(errkind.ErrSelection,
			"the inputs have no unlimited dimension, no time and no rows to be joined along"))
		return errkind.WithHint(err, "join DIM", "names a dimension, or makes a new one")
	}
	if coordinate == nil {
		if j.inputs.Sort == model.SortCoordinate {
			return fmt.Errorf("%s: %w", first.dataset.Header().Name, errkind.Errorf(errkind.ErrSelection,
				"the dimension %q has no coordinates to sort the inputs by", j.along.name))
		}
		return nil
	}
	j.along.key, j.request.Names = t.KeyOf(coordinate.Array), append(slices.Clip(j.request.Names), coordinate.Name)
	var others []string
	for _, term := range model.SplitTerms(j.request.Sel) {
		name, text, _ := strings.Cut(term, "=")
		if c, _ := t.Lookup(strings.TrimSpace(name)); c != nil && c.Array.Variable() == coordinate.Array.Variable() {
			j.along.terms = append(j.along.terms, text)
		} else {
			others = append(others, term)
		}
	}
	j.request.Sel = strings.Join(others, ",")
	return nil
}

// choose sets the dimension, and returns a table that has it, with its coordinates
// if those are in any order. It returns no table if there is no such dimension.
func (j *joining) choose(tables []*model.Table) (*model.Table, *model.Column) {
	rules := []func(*model.Table) int{unlimitedAxis, timeAxis}
	if j.inputs.Dim != "" {
		rules = []func(*model.Table) int{func(t *model.Table) int { return t.FindAxis(j.inputs.Dim) }}
	}
	for _, rule := range rules {
		for _, t := range tables {
			if at := rule(t); at >= 0 {
				return t, j.take(t, at)
			}
		}
	}
	// Each input may be one index of a new dimension, whose coordinate is a scalar of theirs.
	// Only the first table can have rows, since the others have fewer dimensions.
	first := tables[0]
	t, scalar := j.findScalar(tables)
	switch {
	case j.inputs.Dim == "" && hasRows(first) && (scalar == nil || first.Axis(0).IsIndex()):
		return first, j.take(first, first.FindAxis(first.Dims()[0].Name))
	case scalar != nil:
		j.along = dimension{name: scalar.Name, isNew: true, bounds: cf.BoundsOf(scalar.Attrs)}
		return t, scalar
	case j.inputs.Dim != "":
		j.along = dimension{name: j.inputs.Dim, isNew: true}
		return first, nil
	}
	return nil, nil
}

// take makes one of a table's axes the dimension, and returns its coordinates, or nil.
func (j *joining) take(t *model.Table, axis int) *model.Column {
	axes, _ := t.Axes()
	j.along = dimension{name: axes[axis].Dim.Name, unlimited: axes[axis].Dim.Unlimited}
	return j.coordinateOf(t, axis)
}

// findScalar returns the single value that the user names for the dimension, or else
// a single time, with its table. It returns nil if there is none.
func (j *joining) findScalar(tables []*model.Table) (*model.Table, *model.Column) {
	for _, t := range tables {
		c := t.Marked(cf.Time)
		if j.inputs.Dim != "" {
			c, _ = t.Lookup(j.inputs.Dim)
		}
		if c != nil && len(c.Array.Dims()) == 0 && hasOrder(c) {
			return t, c
		}
	}
	return nil, nil
}

func hasOrder(c *model.Column) bool {
	return !c.IsIndex() && value.IsReal(c.Type.Number) && c.Type.Cell() == 1
}

// coordinateOf returns a dimension's own coordinates, or else the times along it.
// The rows of a table are sorted by their times only on request.
func (j *joining) coordinateOf(t *model.Table, axis int) *model.Column {
	if _, columns := t.Axes(); hasOrder(columns[axis]) {
		return columns[axis]
	}
	if timeAxis(t) == axis && hasOrder(t.Marked(cf.Time)) && (!t.IsRecords() || j.inputs.Sort == model.SortCoordinate) {
		return t.Marked(cf.Time)
	}
	return nil
}

func unlimitedAxis(t *model.Table) int {
	axes, _ := t.Axes()
	// Where several are unlimited, as NetCDF-4 allows, files are most likely cut in time.
	if at := timeAxis(t); at >= 0 && axes[at].Dim.Unlimited {
		return at
	}
	return slices.IndexFunc(axes, func(x model.TableAxis) bool { return x.Dim.Unlimited })
}

func timeAxis(t *model.Table) int {
	if c := t.Marked(cf.Time); c != nil {
		return c.SoleAxis()
	}
	return t.FindAxis("time")
}

// hasRows reports whether a table's first dimension is a list of things, and no side of a grid.
func hasRows(t *model.Table) bool { return len(t.Dims()) == 1 || len(t.Dims()) > 1 && t.IsOfRecords() }
