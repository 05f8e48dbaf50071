package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/value"
)

// SelectAll is Select for gridded output, whose variables need not share their
// dimensions. It returns a table for each set of dimensions, and cuts each along
// those that it has. A slice without names applies to the variable with the most.
// The notes on the selection as a whole are those of the first table.
func (d *Dataset) SelectAll(ctx context.Context, s Selection) ([]*Table, error) {
	whole := &Table{ds: d, sel: s, gridded: true}
	arrays, given, err := whole.chooseArrays()
	if err != nil {
		return nil, err
	}
	one := *whole
	isOneTable := one.group(arrays) == nil && (!s.AllAsValues || one.records != nil || len(one.values) == len(arrays))
	if isOneTable || len(arrays) == 1 || len(whole.sel.Columns) > 0 || s.Around != nil || s.World {
		if err := whole.resolve(ctx, arrays, given); err != nil {
			return nil, err
		}
		return []*Table{whole}, nil
	}
	tables, err := whole.partition(arrays)
	if err != nil {
		return nil, err
	}
	for _, g := range given {
		if err := addToThoseItFits(tables, g); err != nil {
			return nil, err
		}
	}
	cut, err := cutTogether(ctx, tables)
	if err != nil {
		return nil, err
	}
	choice := map[Dim]axis{}
	for _, x := range slices.Backward(cut.axes) {
		choice[x.dim] = x
	}
	for i, t := range tables {
		t.rows, t.elsewhere = nil, choice
		if i == 0 { // whose axes come first, also both sides of a matrix
			t.rows = cut.axes[:len(t.lead().axes)]
		}
		t.arrange(t.cut(t.lead().axes))
	}
	tables[0].notes = slices.Concat(whole.notes, cut.notes)
	tables[0].noteAbsentAttrs(tables)
	return tables, d.lookupFailure()
}

// partition sorts arrays into tables, with those of the most dimensions first.
// Coordinates and bounds need no table if another brings them along.
func (t *Table) partition(arrays []*Array) ([]*Table, error) {
	labels := t.ds.labelsAmong(arrays)
	slices.SortStableFunc(arrays, func(a, b *Array) int { return cmp.Compare(len(b.axes), len(a.axes)) })
	var tables []*Table
	brought := map[string]bool{}
	for _, ofLabels := range []bool{false, true} {
		round := slices.DeleteFunc(slices.Clone(arrays), func(a *Array) bool {
			return labels[a.v] != ofLabels || ofLabels && brought[a.v.Path()] && !t.sel.AllAsValues
		})
		for _, alike := range byDims(round) {
			u := &Table{ds: t.ds, sel: t.sel, gridded: true}
			if err := u.group(alike); err != nil {
				return nil, err
			}
			u.arrange(u.lead().axes)
			for _, c := range u.columns {
				brought[c.Array.v.Path()] = brought[c.Array.v.Path()] || !c.IsIndex()
			}
			for _, a := range u.Linked() {
				brought[a.v.Path()] = true
			}
			tables = append(tables, u)
		}
	}
	return tables, nil
}

// cutTogether applies the selection to all the dimensions of some tables at once.
// The array that it returns only holds the choice, and is not to be read.
func cutTogether(ctx context.Context, tables []*Table) (*Array, error) {
	s, all := tables[0].sel, tables[0].lead()
	byName := strings.Contains(s.Slice, "=")
	var err error
	if !byName {
		all, err = all.Slice(s.Slice)
		if err != nil {
			return nil, err
		}
	}
	axes, seen := slices.Clone(all.axes), map[Dim]bool{}
	var auxiliaries []*Array
	for i, t := range tables {
		for _, x := range t.lead().axes {
			if i > 0 && !seen[x.dim] {
				axes = append(axes, x)
			}
			seen[x.dim] = true
		}
		auxiliaries = append(auxiliaries, t.auxiliaries()...)
	}
	all = &Array{selection: selection{
		ds: all.ds, v: &Variable{Kind: value.Struct}, group: all.group, label: "the chosen variables", axes: axes, ignored: s.IgnoreAttrs, times: s.Times,
	}}
	if byName {
		all, err = all.Slice(s.Slice)
		if err != nil {
			return nil, err
		}
	}
	return all.sel(ctx, s.Sel, auxiliaries)
}

// addToThoseItFits gives tables a coordinate, which must fit at least one.
func addToThoseItFits(tables []*Table, g givenCoordinate) error {
	errs := make([]error, len(tables))
	for i, t := range tables {
		errs[i] = t.addGiven(g)
	}
	if slices.Contains(errs, nil) {
		return nil
	}
	return errs[0]
}

// byDims sorts arrays into those with equal dimensions. Records stand alone.
func byDims(arrays []*Array) (sets [][]*Array) {
	found := map[string]int{}
	for _, a := range arrays {
		key := fmt.Sprintf("%#v", a.Dims())
		at, ok := found[key]
		if !ok || a.v.Kind == value.Struct {
			at, sets = len(sets), append(sets, nil)
		}
		if a.v.Kind != value.Struct {
			found[key] = at
		}
		sets[at] = append(sets[at], a)
	}
	return sets
}
