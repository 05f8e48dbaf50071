package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Selection says what to take from a dataset. The zero Selection takes the
// file's own choice of variable, or else the group with the most values.
type Selection struct {
	// Group is where names are looked up, and the default variables are chosen.
	Group   string
	Vars    []string
	Columns []string // of a struct variable
	Slice   string   // by index; it applies before Sel
	Sel     string   // by coordinate
	Raw     bool
	// IgnoreAttrs are set aside in every variable, coordinates included.
	IgnoreAttrs []string
}

// apply gives an array the selection's way of decoding.
func (s *Selection) apply(a *Array) *Array {
	return a.with(func(c *selection) { c.raw, c.ignored = s.Raw, s.IgnoreAttrs })
}

// Select resolves a selection. It reads only the coordinates that Sel names.
func (d *Dataset) Select(ctx context.Context, s Selection) (*Table, error) {
	t := &Table{ds: d, sel: s}
	if err := t.listCandidates(); err != nil {
		return nil, err
	}
	if len(s.Vars) == 0 && len(s.Columns) > 0 && !slices.ContainsFunc(t.candidates, isStruct) && d.header.Default == nil {
		t.sel.Vars, t.sel.Columns = s.Columns, nil // the file's variables are its columns
	}
	arrays, err := t.chooseArrays()
	if err != nil {
		return nil, err
	}
	if err := t.group(arrays); err != nil {
		return nil, err
	}
	lead := t.records
	if lead == nil {
		lead = t.values[0]
	}
	if lead, err = lead.Slice(s.Slice); err != nil {
		return nil, err
	}
	if lead, err = lead.sel(ctx, s.Sel, t.extra); err != nil {
		return nil, err
	}
	t.arrange(lead.axes)
	t.notes = append(t.notes, lead.notes...)
	t.noteLeftOut()
	t.noteAbsentAttrs()
	if err := d.lookupFailure(); err != nil {
		return nil, err
	}
	return t, nil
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
		t.notes = append(t.notes, fmt.Sprintf("took the group %s, the first that has variables; --group chooses", plain(t.sel.Group)))
	}
	return err
}

func isStruct(v *Variable) bool { return v.Kind == Struct && v.Refusal == nil }

func (t *Table) chooseArrays() ([]*Array, error) {
	choose := t.namedVariables
	if len(t.sel.Vars) == 0 {
		choose = t.defaultVariables
	}
	vars, err := choose()
	if err != nil {
		return nil, err
	}
	arrays := make([]*Array, len(vars))
	for i, v := range vars {
		arrays[i] = t.sel.apply(newArray(t.ds, v))
		if err := arrays[i].Err(); err != nil {
			return nil, err
		}
	}
	return arrays, nil
}

func (t *Table) namedVariables() ([]*Variable, error) {
	var vars []*Variable
	for names := t.sel.Vars; len(names) > 0; names = names[1:] {
		var v *Variable
		if len(names) > 1 { // a list of names may have cut one like "SCI,2" in two
			if v = t.ds.find(t.ds.header.Vars, names[0]+","+names[1]); v != nil {
				names = names[1:]
			}
		}
		if v == nil {
			var err error
			if v, err = t.ds.lookup(t.sel.Group, names[0]); err != nil {
				return nil, err
			}
		}
		if !slices.Contains(vars, v) {
			vars = append(vars, v)
		}
	}
	return vars, nil
}

func (t *Table) defaultVariables() ([]*Variable, error) {
	d := t.ds
	if len(t.sel.Columns) > 0 {
		for _, v := range t.candidates {
			if isStruct(v) && d.find(v.Fields, t.sel.Columns[0]) != nil {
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
		return nil, d.wrap(Errorf(ErrNotFound, "the file holds no variables"))
	}
	return t.candidates[:1], nil // whose refusal says what is wrong
}

// largestGroup returns the variables with equal dimensions that together have
// the most values. Coordinates and their bounds count only if there is nothing else.
func (d *Dataset) largestGroup(vars []*Variable) []*Variable {
	labels := map[*Variable]bool{}
	arrays := slices.DeleteFunc(d.arraysOf(vars), func(a *Array) bool { return a.err != nil || a.v.Incidental })
	for _, a := range arrays {
		labels[a.v] = labels[a.v] || d.isCoordinate(a.v)
		for _, v := range a.auxiliaries() {
			labels[v] = true
		}
		if name, ok := a.Attrs().Text("bounds"); ok && d.header.Coordinates {
			labels[d.near(a.group, name)] = true
		}
	}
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
		if a.v.Kind == Struct {
			key = fmt.Sprint(i)
		}
		if groups[key] == nil {
			groups[key] = new(group)
		}
		g := groups[key]
		g.vars = append(g.vars, a.v)
		if g.values += float64(a.Len()) * float64(max(len(a.v.Fields), 1)); g.values > best.values {
			best = g
		}
	}
	return best.vars
}

// group sorts the chosen arrays into values and coordinates.
func (t *Table) group(arrays []*Array) error {
	lead := arrays[0]
	for _, a := range arrays {
		if len(a.axes) > len(lead.axes) {
			lead = a
		}
		if a.v.Kind == Struct && len(arrays) > 1 {
			return a.wrap(Errorf(ErrSelection, "a table cannot be combined with other variables: take one at a time"))
		}
	}
	if lead.v.Kind == Struct || len(t.sel.Columns) > 0 {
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
		if !taken[a.v] && (!t.ds.isCoordinate(a.v) || !slices.Contains(lead.Dims(), a.Dims()[0])) {
			return t.ds.wrap(Errorf(ErrSelection, "variables %q %s and %q %s do not share their dimensions, "+
				"so they are not one table: take one at a time", lead.Name(), describeDims(lead.Dims()), a.Name(), describeDims(a.Dims())))
		}
	}
	return nil
}

func (t *Table) chooseColumns(records *Array) error {
	t.records = records
	for _, name := range t.sel.Columns {
		f, err := records.Field(name)
		if err != nil {
			return err
		}
		if !t.hasValue(f.v) {
			t.values = append(t.values, f)
		}
	}
	if len(t.sel.Columns) > 0 {
		return nil
	}
	t.values = records.Fields()
	for _, f := range t.values {
		if err := f.Err(); err != nil {
			return fmt.Errorf("%w; --columns chooses the others", err)
		}
	}
	if len(t.values) == 0 {
		return records.wrap(Errorf(ErrNotFound, "the table has no columns"))
	}
	return nil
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
		if !taken[v] && !v.Incidental && (v.Refusal == nil || errors.Is(v.Refusal, ErrUnsupported) || errors.Is(v.Refusal, ErrTruncated)) {
			left = append(left, v.Name)
		}
	}
	listed := slices.ContainsFunc(t.candidates, func(v *Variable) bool { return taken[v] })
	if len(left) > 0 && listed {
		t.notes = append(t.notes, fmt.Sprintf("took %s and left out %s; --var chooses", listNames(chosen), listNames(left)))
	}
}

// noteAbsentAttrs points out a name in IgnoreAttrs that changes nothing.
func (t *Table) noteAbsentAttrs() {
	if len(t.sel.IgnoreAttrs) == 0 {
		return
	}
	var present []string
	for _, c := range t.columns {
		for _, attr := range c.Array.v.Attrs {
			present = append(present, attr.Name)
		}
	}
	for _, name := range t.sel.IgnoreAttrs {
		if slices.Contains(present, name) {
			continue
		}
		note := []string{fmt.Sprintf("no chosen variable has the attribute %q to ignore", name)}
		if near := nearestName(name, present); near != "" {
			note = append(note, fmt.Sprintf("did you mean %q?", near))
		}
		t.notes = append(t.notes, strings.Join(note, "; "))
	}
}
