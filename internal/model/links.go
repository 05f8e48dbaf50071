package model

import (
	"slices"

	"github.com/dtio/dtio/internal/cf"
)

// Neighbour returns the variable that one of the array's attributes names, or nil.
func (a *Array) Neighbour(name string) *Variable {
	if !a.ds.header.Coordinates {
		return nil
	}
	return a.ds.near(a.group, name)
}

// Companion returns another variable of the file, such as a coordinate's
// bounds, with the table's choice along the dimensions that they share. It
// returns nil if there is no such variable.
func (t *Table) Companion(name string) *Array {
	v := t.ds.near(t.values[0].group, name)
	if v == nil {
		return nil
	}
	return t.companion(v)
}

func (t *Table) companion(v *Variable) *Array {
	v = v.beside(func(d Dim) bool {
		_, isCut := t.choiceAlong(d)
		return isCut
	})
	return t.sel.apply(newArray(t.ds, v)).with(func(c *selection) { c.axes = t.cut(c.axes) })
}

// choiceAlong returns what the table, or another that was selected with it, takes along a dimension.
func (t *Table) choiceAlong(d Dim) (axis, bool) {
	if at := slices.IndexFunc(t.rows, func(x axis) bool { return x.dim == d }); at >= 0 {
		return t.rows[at], true
	}
	x, ok := t.elsewhere[d]
	return x, ok
}

// cut returns whole axes with the table's choice along them. The second side of a
// matrix follows the first, unless the table has both.
func (t *Table) cut(whole []axis) []axis {
	axes := slices.Clone(whole)
	for i, at := range matchAxes(axes, t.rows) {
		if at >= 0 {
			axes[i] = t.rows[at]
		} else if x, ok := t.choiceAlong(axes[i].dim); ok {
			axes[i] = x
		}
	}
	return axes
}

// Linked returns what gridded output needs beside the table's columns, cut as
// those are: the variables that their CF attributes name, such as cell bounds,
// and in turn the coordinates and the linked variables of these.
func (t *Table) Linked() []*Array { return t.linkedTo(t.columns) }

func (t *Table) linkedTo(columns []*Column) []*Array {
	var arrays []*Array
	seen := map[string]bool{}
	for _, c := range columns {
		if !c.IsIndex() {
			arrays, seen[c.Array.v.Path()] = append(arrays, c.Array), true
		}
	}
	own := len(arrays)
	add := func(v *Variable) {
		if canLabel(v) && !seen[v.Path()] {
			arrays, seen[v.Path()] = append(arrays, t.companion(v)), true
		}
	}
	for i := 0; i < len(arrays); i++ {
		a := arrays[i]
		for _, name := range cf.LinkedNames(a.Attrs()) {
			add(a.Neighbour(name))
		}
		for _, x := range a.axes {
			add(t.ds.coordinate(x.dim, a.group))
		}
	}
	return arrays[own:]
}
