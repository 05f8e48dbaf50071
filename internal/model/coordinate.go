package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// isCoordinate reports whether v is named as its one dimension (CF 1.11, section 5).
func (d *Dataset) isCoordinate(v *Variable) bool {
	return d.header.Coordinates && len(v.Dims) == 1 && (v.Dims[0].Name == v.Name || v.Dims[0].Path == v.Path())
}

// IsDimensionCoordinate reports whether the array holds the coordinates of a dimension.
func (a *Array) IsDimensionCoordinate() bool { return !a.index && a.ds.isCoordinate(a.v) }

// canLabel reports whether a variable's values can stand beside others'.
func canLabel(v *Variable) bool {
	return v != nil && v.Refusal == nil && (v.Kind == value.Number || storedName(v) == "string")
}

// coordinate returns the variable that holds a dimension's coordinates, or nil.
func (d *Dataset) coordinate(dim Dim, group string) *Variable {
	if !d.header.Coordinates {
		return nil
	}
	var v *Variable
	if dim.Path != "" {
		v = d.near("", "/"+dim.Path)
	} else {
		v = d.near(group, dim.Name)
	}
	if canLabel(v) && d.isCoordinate(v) && v.Dims[0].Len == dim.Len {
		return v
	}
	return nil
}

// auxiliaries returns the variables that a's coordinates attribute names, if
// they have no other dimensions than a and are not those of a dimension.
func (a *Array) auxiliaries() []*Variable {
	names, _ := a.Attrs().Text("coordinates")
	if names == "" || !a.ds.header.Coordinates {
		return nil
	}
	var found []*Variable
	seen := map[*Variable]bool{a.v: true}
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r <= ' ' || r == ',' }) {
		v := a.ds.near(a.group, name)
		if canLabel(v) && !seen[v] && !a.ds.isCoordinate(v) && newArray(a.ds, v).liesAlong(a.axes) {
			found = append(found, v)
		}
		seen[v] = true
	}
	return found
}

// liesAlong reports whether all the array's dimensions are among those of rows.
func (a *Array) liesAlong(rows []axis) bool { return !slices.Contains(matchAxes(a.axes, rows), -1) }

// matchAxes returns the position in rows of each axis's dimension, or -1. A
// dimension that occurs twice is matched in order.
func matchAxes(axes, rows []axis) []int {
	positions, taken := make([]int, len(axes)), make([]bool, len(rows))
	for i, x := range axes {
		positions[i] = -1
		for j, r := range rows {
			if !taken[j] && r.dim == x.dim {
				positions[i], taken[j] = j, true
				break
			}
		}
	}
	return positions
}

// alongside returns an array whose dimensions are all among rows, with their
// choice and in their order, and says which of rows it has.
func (a *Array) alongside(rows []axis) (*Array, []bool) {
	positions, has := matchAxes(a.axes, rows), make([]bool, len(rows))
	order := make([]int, len(positions))
	for i, at := range positions {
		order[i], has[at] = i, true
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(positions[i], positions[j]) })
	return a.with(func(c *selection) {
		c.axes = nil
		for _, i := range order {
			c.axes = append(c.axes, rows[positions[i]])
		}
		if a.err == nil {
			c.place.array = storage.Transposed(c.place.array, order)
		}
	}), has
}

// Coordinate returns the coordinates of a's elements that go by a name: those
// of a dimension, even a dropped one, or else its indices; or a variable that
// the coordinates attribute names, with its dimensions in a's order.
func (a *Array) Coordinate(name string) (*Array, error) {
	auxiliaries := a.ds.arraysOf(slices.Concat(a.auxiliaries(), a.worldVariables()))
	c := a.coordinateNamed(name, auxiliaries)
	if c == nil {
		return nil, a.wrap(notFound("coordinate", name, a.coordinateNames(auxiliaries)))
	}
	if err := c.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// coordinateNamed is Coordinate, given the whole of each auxiliary one. It returns
// nil for a name that is none.
func (a *Array) coordinateNamed(name string, auxiliaries []*Array) *Array {
	for _, c := range auxiliaries {
		if c.Name() == name {
			return a.aligned(c)
		}
	}
	for _, x := range a.axes {
		if x.dim.Name != name {
			continue
		}
		if v := cmp.Or(x.labels, a.ds.coordinate(x.dim, a.group)); v != nil {
			return newArray(a.ds, v).with(func(c *selection) { c.axes = []axis{x} }).decodedAs(a)
		}
		return indexArray(a.ds, x)
	}
	return nil
}

// aligned returns the part of an auxiliary coordinate that goes with a's elements.
func (a *Array) aligned(whole *Array) *Array {
	c, _ := whole.alongside(a.axes)
	return c.decodedAs(a)
}

// decodedAs returns the array with another's way of decoding.
func (a *Array) decodedAs(other *Array) *Array {
	return a.with(func(c *selection) { c.raw, c.ignored, c.times = other.raw, other.ignored, other.times })
}

func (a *Array) coordinateNames(auxiliaries []*Array) []string {
	var names []string
	for _, x := range a.axes {
		names = append(names, x.dim.Name)
	}
	for _, c := range auxiliaries {
		if !slices.Contains(names, c.Name()) {
			names = append(names, c.Name())
		}
	}
	return names
}
