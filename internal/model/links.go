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
	cut := slices.Concat(t.rows, t.elsewhere)
	v = v.beside(func(d Dim) bool { return slices.ContainsFunc(cut, func(x axis) bool { return x.dim == d }) })
	return t.sel.apply(newArray(t.ds, v)).cutAs(cut)
}

// cutAs returns the array with the choice of other axes along the dimensions that it shares with them.
func (a *Array) cutAs(axes []axis) *Array {
	return a.with(func(c *selection) {
		c.axes = slices.Clone(c.axes)
		for i, at := range matchAxes(c.axes, axes) {
			if at < 0 { // the second side of a matrix follows the first
				at = slices.IndexFunc(axes, func(x axis) bool { return x.dim == c.axes[i].dim })
			}
			if at >= 0 {
				c.axes[i] = axes[at]
			}
		}
	})
}

// Linked returns what gridded output needs beside the table's columns, cut as
// those are: the variables that their CF attributes name, such as cell bounds,
// and in turn the coordinates and the linked variables of these.
func (t *Table) Linked() []*Array {
	var arrays []*Array
	seen := map[string]bool{}
	for _, c := range t.columns {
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
