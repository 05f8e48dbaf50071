package model

import (
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// A givenCoordinate is a variable that the user asks to have as a coordinate.
type givenCoordinate struct {
	array *Array
	along string // the name of the dimension that it lies along, or ""
}

// Given returns the columns that the user has named as coordinates.
func (t *Table) Given() []*Column {
	return slices.DeleteFunc(t.Columns(), func(c *Column) bool {
		if c.Role == RoleAuxiliary {
			return !slices.ContainsFunc(t.given, func(a *Array) bool { return a.v == c.Array.v })
		}
		// Beside a cone, the names of columns only say which hold the positions.
		return t.records == nil || t.sel.Around != nil || !slices.ContainsFunc(t.columnCoords, func(name string) bool {
			return t.ds.find(t.records.v.Fields, name) == c.Array.v
		})
	})
}

// lookupCoords finds the variables of the selection's Coords, each NAME or
// NAME=DIM. It leaves those that are columns of records to chooseColumns.
func (t *Table) lookupCoords() ([]givenCoordinate, error) {
	var given []givenCoordinate
	for _, item := range t.sel.Coords {
		v, err := t.ds.lookup(t.sel.Group, item)
		name, along, hasDim := cutName(item)
		if err != nil && hasDim {
			v, err = t.ds.lookup(t.sel.Group, name)
		} else {
			along = ""
		}
		if err != nil {
			if t.namesColumn(item) {
				t.columnCoords = append(t.columnCoords, item)
				continue
			}
			return nil, err
		}
		a := t.sel.apply(newArray(t.ds, v))
		if err := a.Err(); err != nil {
			return nil, err
		}
		if kind := a.Type().Kind; kind == value.Struct || kind == value.List || a.Type().Cell() != 1 {
			return nil, a.Fail(errkind.ErrSelection, "values of type %v cannot be coordinates", a.Type())
		}
		given = append(given, givenCoordinate{a, along})
	}
	return given, nil
}

// namesColumn reports whether a name is that of a column of records that the selection may take.
func (t *Table) namesColumn(name string) bool {
	vars := t.candidates
	if len(t.sel.Vars) > 0 {
		vars, _ = t.namedVariables() // whose error comes again when they are chosen
	}
	return slices.ContainsFunc(vars, func(v *Variable) bool { return t.ds.find(v.Fields, name) != nil })
}

// fitTo returns the coordinate on the dimensions of rows. It goes by their names
// where the file gives names, and else by their lengths.
func (g givenCoordinate) fitTo(rows []axis) (*Array, error) {
	a := g.array
	unnamed := slices.ContainsFunc(a.v.Dims, func(d Dim) bool { return d.Name == "" || strings.HasPrefix(d.Name, "phony_dim_") })
	if g.along == "" && !unnamed && a.liesAlong(rows) {
		return a, nil
	}
	sameShape := g.along == "" && slices.Equal(wholeShape(a.axes), wholeShape(rows))
	axes := slices.Clone(a.axes)
	for i, x := range axes {
		if sameShape {
			axes[i].dim = rows[i].dim
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(rows), func(r axis) bool { return r.dim.Len != x.dim.Len || g.along != "" && r.dim.Name != g.along })
		if len(fitting) > 1 && len(axes) == 1 {
			err := a.Fail(errkind.ErrSelection, "as a coordinate it could lie along any of %s", describeDims(wholeDims(fitting)))
			return nil, errkind.WithHint(err, errkind.Setting("coord "+display.Name(a.Name())+"="+display.Name(fitting[len(fitting)-1].dim.Name)), "chooses one")
		}
		if len(fitting) != 1 {
			return nil, g.misfit(rows)
		}
		axes[i].dim = fitting[0].dim
	}
	fitted := a.with(func(c *selection) { c.axes = axes })
	if !fitted.liesAlong(rows) {
		return nil, g.misfit(rows)
	}
	return fitted, nil
}

func (g givenCoordinate) misfit(rows []axis) error {
	return g.array.Fail(errkind.ErrSelection, "its dimensions %s do not match those of the values, %s, so it is no coordinate of theirs",
		describeDims(g.array.Dims()), describeDims(wholeDims(rows)))
}

func wholeDims(axes []axis) []Dim {
	dims := make([]Dim, len(axes))
	for i, x := range axes {
		dims[i] = x.dim
	}
	return dims
}

// addGiven makes a variable that the user names one of the table's coordinates.
func (t *Table) addGiven(g givenCoordinate) error {
	lead := t.lead()
	if slices.ContainsFunc(lead.axes, func(x axis) bool { return t.ds.coordinate(x.dim, lead.group) == g.array.v }) {
		return nil
	}
	a, err := g.fitTo(lead.axes)
	if err == nil && !slices.ContainsFunc(t.given, func(b *Array) bool { return b.v == a.v }) {
		t.extra = slices.DeleteFunc(t.extra, func(v *Variable) bool { return v == a.v })
		t.given = append(t.given, a)
	}
	return err
}

// pairColumns makes coordinates of columns of the records. If they hold a vector
// in each row, as the wavelengths of a spectrum do, each element gets a row.
func (t *Table) pairColumns() error {
	if t.sel.Around != nil { // for which they only name the positions
		return nil
	}
	var coordinates []*Array
	for _, name := range t.columnCoords {
		f, err := t.records.Field(name)
		if err != nil {
			return err
		}
		coordinates = append(coordinates, f)
		t.values = slices.DeleteFunc(t.values, func(a *Array) bool { return a.v == f.v })
	}
	vector := slices.IndexFunc(coordinates, func(f *Array) bool { return f.cell > 0 })
	if vector < 0 {
		t.values = append(coordinates, t.values...)
		return nil
	}
	shape := coordinates[vector].Dims()
	differs := func(f *Array) bool { return !slices.Equal(f.Dims(), shape) }
	if len(t.sel.Columns) == 0 {
		t.values = slices.DeleteFunc(t.values, differs)
	}
	if len(t.values) == 0 || slices.ContainsFunc(t.values, differs) {
		return coordinates[vector].Fail(errkind.ErrSelection, "as a coordinate it needs other columns that all have its dimensions, %s", describeDims(shape))
	}
	fits := func(f *Array) bool {
		kind := f.Type().Kind
		return kind != value.Struct && kind != value.List && f.Type().Cell() == 1 && (f.cell == 0 || !differs(f))
	}
	spread := func(f *Array) *Array { return f.with(func(c *selection) { c.cell = 0 }) }
	for _, f := range coordinates {
		if !fits(f) {
			return f.Fail(errkind.ErrSelection, "it does not fit the values, %s, as a coordinate", describeDims(shape))
		}
		t.given = append(t.given, spread(f))
	}
	for i, f := range t.values {
		t.values[i] = spread(f)
	}
	for _, f := range t.records.Fields() {
		if fits(f) {
			t.unwritten = append(t.unwritten, spread(f))
		}
	}
	t.records, t.spread = nil, true
	return nil
}
