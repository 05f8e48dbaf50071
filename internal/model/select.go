package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// A Selection says what to take from a dataset. The zero Selection takes the
// file's own choice of variable, or else the group with the most values.
type Selection struct {
	// Group is where names are looked up, and the default variables are chosen.
	Group   string
	Vars    []string
	Columns []string // of a struct variable
	// Coords are variables to treat as coordinates, each NAME or NAME=DIM.
	Coords []string
	Slice  string // by index; it applies before Sel
	Sel    string // by coordinate
	// Around, if not nil, chooses a place on the sky, after Sel.
	Around *wcs.Cone
	// World adds the world coordinates of a FITS image as columns.
	World bool
	Raw   bool
	Times value.TimeForm
	// AllAsValues makes [Dataset.SelectAll] give a table even to a coordinate that another table brings along.
	AllAsValues bool
	// IgnoreAttrs are set aside in every variable, coordinates included.
	IgnoreAttrs []string
}

// apply gives an array the selection's way of decoding.
func (s *Selection) apply(a *Array) *Array {
	return a.with(func(c *selection) { c.raw, c.ignored, c.times = s.Raw, s.IgnoreAttrs, s.Times })
}

// Select resolves a selection. It reads only the coordinates that Sel names.
func (d *Dataset) Select(ctx context.Context, s Selection) (*Table, error) {
	t := &Table{ds: d, sel: s}
	arrays, given, err := t.chooseArrays()
	if err == nil {
		err = t.resolve(ctx, arrays, given)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// resolve makes the table of some arrays and coordinates, and chooses its rows.
func (t *Table) resolve(ctx context.Context, arrays []*Array, given []givenCoordinate) error {
	if err := t.group(arrays); err != nil {
		return err
	}
	for _, g := range given {
		if err := t.addGiven(g); err != nil {
			return err
		}
	}
	lead, err := t.lead().Slice(t.sel.Slice)
	if err == nil {
		lead, err = lead.sel(ctx, t.sel.Sel, t.auxiliaries())
	}
	if err == nil {
		lead, err = t.applySky(ctx, lead)
	}
	if err != nil {
		return err
	}
	t.arrange(lead.axes)
	t.notes = append(t.notes, lead.notes...)
	t.noteLeftOut()
	t.noteAbsentAttrs([]*Table{t})
	return t.ds.lookupFailure()
}

// listCandidates finds the variables that a selection without names chooses
// among: those of its group or, if that has none, of the first group within it that has.
func (t *Table) listCandidates() error {
	group, err := t.ds.resolveGroup(t.sel.Group)
	t.sel.Group = group
	if err != nil || len(t.sel.Vars) > 0 {
		return err
	}
	t.sel.Group, t.candidates, err = t.ds.firstVariables(group)
	if t.sel.Group != group {
		t.notes = append(t.notes, fmt.Sprintf("took the group %s, the first that has variables; --group chooses", display.Name(t.sel.Group)))
	}
	return err
}

func isStruct(v *Variable) bool { return v.Kind == value.Struct && v.Refusal == nil }

// chooseArrays returns the whole of each chosen variable, and the coordinates that the user names.
func (t *Table) chooseArrays() ([]*Array, []givenCoordinate, error) {
	if err := t.listCandidates(); err != nil {
		return nil, nil, err
	}
	if len(t.sel.Vars) == 0 && len(t.sel.Columns) > 0 && !slices.ContainsFunc(t.candidates, isStruct) && t.ds.header.Default == nil {
		t.sel.Vars, t.sel.Columns = t.sel.Columns, nil // the file's variables are its columns
	}
	given, err := t.lookupCoords()
	if err != nil {
		return nil, nil, err
	}
	vars, err := t.chooseVariables(func(v *Variable) bool {
		return slices.ContainsFunc(given, func(g givenCoordinate) bool { return g.array.v == v })
	})
	if err != nil {
		return nil, nil, err
	}
	users := map[Dim]int{} // how many of the variables have each dimension
	for _, v := range vars {
		for i, d := range v.Dims {
			if !slices.Contains(v.Dims[:i], d) {
				users[d]++
			}
		}
	}
	for i, g := range given {
		given[i].array = t.sel.apply(newArray(t.ds, g.array.v.beside(func(d Dim) bool { return users[d] > 0 })))
	}
	arrays := make([]*Array, len(vars))
	for i, v := range vars {
		anotherHas := func(d Dim) bool { return users[d] > 1 || users[d] == 1 && !slices.Contains(v.Dims, d) }
		arrays[i] = t.sel.apply(newArray(t.ds, v.beside(anotherHas)))
		if err := arrays[i].Err(); err != nil {
			return nil, nil, err
		}
	}
	return arrays, given, nil
}

// chooseVariables returns those that hold the values, which are no given coordinates.
func (t *Table) chooseVariables(isGiven func(*Variable) bool) ([]*Variable, error) {
	choose := t.namedVariables
	if len(t.sel.Vars) == 0 {
		t.candidates, choose = slices.DeleteFunc(slices.Clone(t.candidates), isGiven), t.defaultVariables
	}
	vars, err := choose()
	if err != nil {
		return nil, err
	}
	vars = slices.DeleteFunc(slices.Clone(vars), isGiven)
	if len(vars) == 0 && len(t.sel.Vars) == 0 { // the format's own choice is a coordinate
		vars = t.ds.largestGroup(t.candidates)
	}
	if len(vars) == 0 {
		return nil, t.ds.wrap(errkind.Errorf(errkind.ErrSelection, "every chosen variable is to be a coordinate, so there are no values"))
	}
	return vars, nil
}

func (t *Table) namedVariables() ([]*Variable, error) {
	var vars []*Variable
	seen := map[*Variable]bool{}
	for names := t.sel.Vars; len(names) > 0; names = names[1:] {
		name := names[0]
		// A list of names may have cut one like "SCI,2" in two.
		if len(names) > 1 && t.ds.find(t.ds.header.Vars, name+","+names[1]) != nil {
			name, names = name+","+names[1], names[1:]
		}
		found, err := t.variablesNamed(name)
		if err != nil {
			return nil, err
		}
		for _, v := range found {
			if !seen[v] {
				vars, seen[v] = append(vars, v), true
			}
		}
	}
	return vars, nil
}

// variablesNamed returns the variable that has a name, or else all that fit it as a pattern.
func (t *Table) variablesNamed(name string) ([]*Variable, error) {
	v, absent := t.ds.lookup(t.sel.Group, name)
	if absent == nil {
		return []*Variable{v}, nil
	}
	if !errors.Is(absent, errkind.ErrNotFound) || !IsPattern(name) {
		return nil, absent
	}
	vars, err := t.variablesMatching(name)
	if err == nil && len(vars) == 0 {
		err = absent
	}
	return vars, err
}

func (t *Table) defaultVariables() ([]*Variable, error) {
	d := t.ds
	if columns := slices.Concat(t.sel.Columns, t.columnCoords); len(columns) > 0 {
		for _, v := range t.candidates {
			if isStruct(v) && d.hasColumn(v, columns[0]) {
				return []*Variable{v}, nil
			}
		}
	}
	if d.header.Default != nil {
		if v, err := d.header.Default(); v != nil || err != nil {
			return []*Variable{v}, err
		}
	}
	if vars := d.largestGroup(t.candidates); vars != nil {
		return vars, nil
	}
	if len(t.candidates) == 0 {
		return nil, d.wrap(errkind.Errorf(errkind.ErrNotFound, "the file holds no variables"))
	}
	return t.candidates[:1], nil // whose refusal says what is wrong
}

// largestGroup returns the variables with equal dimensions that together have
// the most values. Coordinates and their bounds count only if there is nothing else.
func (d *Dataset) largestGroup(vars []*Variable) []*Variable {
	arrays := slices.DeleteFunc(d.arraysOf(vars), func(a *Array) bool { return a.err != nil || a.v.Incidental })
	labels := d.labelsAmong(arrays)
	if data := slices.DeleteFunc(slices.Clone(arrays), func(a *Array) bool { return labels[a.v] }); len(data) > 0 {
		arrays = data
	}
	type group struct {
		vars   []*Variable
		values float64
	}
	groups, best := map[string]*group{}, &group{values: -1}
	for i, a := range arrays {
		key := describeDims(a.Dims())
		if a.v.Kind == value.Struct {
			key = fmt.Sprint(i)
		}
		if groups[key] == nil {
			groups[key] = new(group)
		}
		g := groups[key]
		g.vars = append(g.vars, a.v)
		g.values += float64(a.Len()) * float64(max(len(a.v.Fields), 1))
		if g.values > best.values {
			best = g
		}
	}
	return best.vars
}

// labelsAmong marks the coordinates of some arrays, and their bounds.
func (d *Dataset) labelsAmong(arrays []*Array) map[*Variable]bool {
	labels := map[*Variable]bool{}
	for _, a := range arrays {
		labels[a.v] = labels[a.v] || d.isCoordinate(a.v)
		for _, v := range a.auxiliaries() {
			labels[v] = true
		}
		if name, ok := a.Attrs().Text("bounds"); ok {
			labels[a.Neighbour(name)] = true
		}
	}
	return labels
}

// group sorts the chosen arrays into values and coordinates.
func (t *Table) group(arrays []*Array) error {
	lead := arrays[0]
	for _, a := range arrays {
		if len(a.axes) > len(lead.axes) {
			lead = a
		}
		if a.v.Kind == value.Struct && len(arrays) > 1 {
			return a.wrap(errkind.Errorf(errkind.ErrSelection, "a table cannot be combined with other variables: take one at a time"))
		}
	}
	if lead.v.Kind == value.Struct || len(t.sel.Columns) > 0 {
		return t.chooseColumns(lead)
	}
	var others []*Array
	taken := map[*Variable]bool{}
	for _, a := range arrays {
		if slices.Equal(a.Dims(), lead.Dims()) {
			t.values, taken[a.v] = append(t.values, a), true
		} else {
			others = append(others, a)
		}
	}
	for _, a := range t.values {
		for _, v := range a.auxiliaries() {
			if !taken[v] {
				t.extra, taken[v] = append(t.extra, v), true
			}
		}
	}
	for _, a := range others {
		switch {
		case taken[a.v]:
		case !t.ds.isCoordinate(a.v) || !slices.Contains(lead.Dims(), a.Dims()[0]):
			return t.ds.wrap(errkind.Errorf(errkind.ErrSelection, "variables %q %s and %q %s do not share their dimensions, so they are not one table: "+
				"take one at a time, or write them to NetCDF or Zarr", lead.Name(), describeDims(lead.Dims()), a.Name(), describeDims(a.Dims())))
		case t.ds.coordinate(a.v.Dims[0], lead.group) != a.v: // characters, which alone would be one string
			t.extra = append(t.extra, a.v)
		}
	}
	return nil
}

func (t *Table) chooseColumns(records *Array) error {
	t.records = records
	taken := map[*Variable]bool{}
	for _, name := range t.sel.Columns {
		fields, err := records.fieldsNamed(name)
		if err != nil {
			return err
		}
		for _, f := range fields {
			if !taken[f.v] {
				t.values, taken[f.v] = append(t.values, f), true
			}
		}
	}
	if len(t.sel.Columns) == 0 {
		t.values = records.Fields()
	}
	for _, f := range t.values {
		if err := f.Err(); err != nil {
			return errkind.WithHint(err, "columns", "chooses the others")
		}
	}
	if len(t.values) == 0 {
		return records.wrap(errkind.Errorf(errkind.ErrNotFound, "the table has no columns"))
	}
	return t.pairColumns()
}

// noteLeftOut names the variables that a default selection has passed over.
func (t *Table) noteLeftOut() {
	if len(t.sel.Vars) > 0 {
		return
	}
	taken := map[*Variable]bool{}
	for _, c := range t.columns {
		taken[c.Array.v] = true
	}
	if t.gridded {
		for _, a := range t.Linked() {
			taken[a.v] = true
		}
	}
	chosen := []string{t.Name()}
	if t.records != nil {
		taken[t.records.v] = true
	} else {
		for _, a := range t.values[1:] {
			chosen = append(chosen, a.Name())
		}
	}
	var left []string
	for _, v := range t.candidates {
		if !taken[v] && !taken[v.Characters] && isWorthMention(v) {
			left = append(left, v.Name)
		}
	}
	listed := slices.ContainsFunc(t.candidates, func(v *Variable) bool { return taken[v] })
	if len(left) > 0 && listed {
		t.notes = append(t.notes, fmt.Sprintf("took %s and left out %s; --var chooses", display.Names(chosen), display.Names(left)))
	}
}

// isWorthMention reports whether a user may miss a variable that is left out.
func isWorthMention(v *Variable) bool {
	return !v.Incidental && (v.Refusal == nil || errors.Is(v.Refusal, errkind.ErrUnsupported) || errors.Is(v.Refusal, errkind.ErrTruncated))
}

// noteAbsentAttrs points out a name in IgnoreAttrs that changes nothing in some tables.
func (t *Table) noteAbsentAttrs(tables []*Table) {
	if len(t.sel.IgnoreAttrs) == 0 {
		return
	}
	var present []string
	for _, u := range tables {
		for _, c := range u.columns {
			for _, attr := range c.Array.v.Attrs {
				present = append(present, attr.Name)
			}
		}
	}
	for _, name := range t.sel.IgnoreAttrs {
		if slices.Contains(present, name) {
			continue
		}
		note := []string{fmt.Sprintf("no chosen variable has the attribute %q to ignore", name)}
		if near := display.NearestName(name, present); near != "" {
			note = append(note, fmt.Sprintf("did you mean %q?", near))
		}
		t.notes = append(t.notes, strings.Join(note, "; "))
	}
}
