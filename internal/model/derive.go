package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

// A TableAxis is one of the dimensions of a table's rows, which may be dropped.
type TableAxis struct {
	Dim     Dim // whole
	Indices grid.Indices
	Dropped bool
	// Reduced says that the values no longer depend on a dropped dimension, which
	// then has no column.
	Reduced bool
	// Labels, unless nil, holds the coordinates, in place of any of the dataset's.
	Labels *Variable
}

// Axes returns the dimensions of the table's rows, and the column of each.
func (t *Table) Axes() (axes []TableAxis, columns []*Column) {
	for _, x := range t.rows {
		axes = append(axes, TableAxis{x.dim, x.Indices, x.dropped, x.reduced, x.labels})
	}
	return axes, slices.Clone(t.axes)
}

// FindAxis returns the position among Axes of the dimension that a user names, or
// -1. A coordinate of one dimension stands for that dimension.
func (t *Table) FindAxis(name string) int {
	at := slices.IndexFunc(t.rows, func(x axis) bool { return !x.dropped && x.dim.Name == name })
	if c, _ := t.Lookup(name); at < 0 && c != nil && (c.Role != RoleValue || t.records != nil) {
		return c.SoleAxis()
	}
	return at
}

// FindAxes marks among Axes the dimensions that a user names, and returns the names
// that stand for none. Coordinates of several dimensions, such as those of a curvilinear
// grid, stand for these if as many of them are named.
func (t *Table) FindAxes(names []string) (found []bool, unknown []string) {
	found = make([]bool, len(t.rows))
	wide := map[string]*Column{}
	for _, name := range names {
		if at := t.FindAxis(name); at >= 0 {
			found[at] = true
		} else if c, _ := t.Lookup(name); c != nil && c.has != nil {
			wide[name] = c
		} else {
			unknown = append(unknown, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wide)) {
		c, alike := wide[name], map[string]bool{}
		for _, other := range wide {
			if slices.Equal(other.has, c.has) {
				alike[other.Name] = true
			}
		}
		if rank := len(c.Array.Dims()); rank == 0 || len(alike) < rank {
			unknown = append(unknown, name)
			continue
		}
		for i, x := range t.rows {
			found[i] = found[i] || c.has[i] && !x.dropped
		}
	}
	return found, unknown
}

// AsArray returns the table's records, or else its first values.
func (t *Table) AsArray() *Array {
	return t.lead().with(func(s *selection) { s.axes, s.notes = t.rows, t.Notes() })
}

// Sources returns the column that names the file of each row, or nil if the table
// is no join, or its values come from several files each.
func (t *Table) Sources() *Column {
	if t.sources == nil {
		return nil
	}
	a, has := newArray(t.ds, t.sources).alongside(t.rows)
	return newColumn(a.Name(), RoleAuxiliary, a, regionOf(t.rows), has)
}

// A Part is one of the arrays that a table is made of. The fields of a struct are
// parts, and so is the struct without them, which only says where it is null.
type Part struct {
	// Key tells the part from the table's others. Like files give it the same.
	Key   string
	Array *Array
	Role  Role
	// Linked says that only an attribute names it, and Extra that only the caller does.
	Linked, Extra bool
}

// IsValue reports whether the part is among the table's values.
func (p Part) IsValue() bool { return p.Role == RoleValue && !p.Extra }

// PartName returns the name of the part that has a key.
func PartName(key string) string {
	return strings.TrimPrefix(strings.ReplaceAll(key, "\x00", "."), ".")
}

// Parts returns those of the table's columns, and of any others that [Table.Lookup]
// finds by the given names. With linked it adds what is [Table.Linked] to those.
func (t *Table) Parts(names []string, linked bool) []Part {
	var parts []Part
	seen := map[string]bool{}
	var add func(p Part)
	add = func(p Part) {
		for _, f := range p.Array.Fields() {
			field := p
			field.Key, field.Array = fieldKey(p.Key, f.v), f
			add(field)
		}
		if p.Array.v.Kind == value.Struct {
			bare := *p.Array.v
			bare.Fields, p.Array = nil, p.Array.with(func(s *selection) { s.v = &bare })
		}
		if !p.Array.index && !seen[p.Key] {
			parts, seen[p.Key] = append(parts, p), true
		}
	}
	for _, c := range slices.Concat(t.columns, t.axes) {
		add(Part{Key: t.KeyOf(c.Array), Array: c.Array, Role: c.Role})
	}
	columns := slices.Clip(t.columns)
	for _, name := range names {
		if c, _ := t.Lookup(name); c != nil { // whoever asks for the name reports its absence
			add(Part{Key: t.KeyOf(c.Array), Array: c.Array, Role: c.Role, Extra: true})
			columns = append(columns, c)
		}
	}
	if linked {
		for _, a := range t.linkedTo(columns) {
			add(Part{Key: t.KeyOf(a), Array: a, Role: RoleAuxiliary, Linked: true})
		}
	}
	return parts
}

func fieldKey(parent string, field *Variable) string { return parent + "\x00" + field.Name }

// KeyOf returns the key of the part that one of the table's arrays is.
func (t *Table) KeyOf(a *Array) string {
	if t.records != nil && slices.Contains(t.records.v.Fields, a.v) {
		return fieldKey("", a.v)
	}
	return a.v.Path()
}

// A Derivation says how a table differs from the one that it is computed from.
type Derivation struct {
	Name string // of its dataset, unless that stays
	Axes []TableAxis
	// Replaced has the variables that take the place of parts, by their keys. Each
	// has all the dimensions that it lies along. Nil leaves a part out.
	Replaced map[string]*Variable
	// Gone are the dimensions along which nothing is left that is not replaced.
	Gone  []Dim
	Notes []string
	// Sources, unless nil, names the file that the values come from, along one of Axes.
	Sources *Variable
}

// Derive returns the table that a derivation makes of t, without t's filter. It
// shares the resources of t's dataset.
func (t *Table) Derive(d Derivation) (*Table, error) {
	u := *t
	u.ds, u.filter, u.notes = t.ds.derived(&d), nil, slices.Concat(t.notes, d.Notes)
	for _, c := range t.Values() { // whose decoding the new values no longer show
		u.notes = append(u.notes, c.Array.Notes()...)
	}
	u.sources = cmp.Or(d.Sources, d.substitute(t.sources))
	rows := make([]axis, len(d.Axes))
	for i, x := range d.Axes {
		rows[i] = axis{Indices: x.Indices, dim: x.Dim, dropped: x.Dropped, reduced: x.Reduced, labels: x.Labels}
	}
	u.values, u.extra = nil, nil
	if t.records != nil {
		u.records = u.sel.apply(newArray(u.ds, d.records(t.records.v, "", wholeDims(rows))))
	}
	for _, a := range t.values {
		if b := u.counterpart(&d, a, wholeDims(rows)); b != nil {
			u.values = append(u.values, b)
		}
	}
	if len(u.values) == 0 {
		return nil, t.ds.wrap(errkind.Errorf(errkind.ErrSelection, "none of the chosen values is left"))
	}
	for _, v := range t.extra {
		if v = d.substitute(v); v != nil {
			u.extra = append(u.extra, v)
		}
	}
	u.given, u.unwritten = d.remaining(u.ds, t.given), d.remaining(u.ds, t.unwritten)
	u.arrange(rows)
	return &u, nil
}

// remaining returns what becomes of whole arrays that lie beside the values.
func (d *Derivation) remaining(ds *Dataset, arrays []*Array) (left []*Array) {
	for _, a := range arrays {
		if v, replaced := d.Replaced[a.v.Path()]; v != nil {
			left = append(left, newArray(ds, v))
		} else if !replaced && !d.liesAlongGone(wholeDims(a.axes)) {
			left = append(left, a)
		}
	}
	return left
}

// counterpart returns what becomes of one of the values, or nil.
func (t *Table) counterpart(d *Derivation, a *Array, rows []Dim) *Array {
	if t.records != nil {
		at := slices.IndexFunc(t.records.v.Fields, func(f *Variable) bool { return f.Name == a.v.Name })
		if at < 0 {
			return nil
		}
		return t.records.field(t.records.v.Fields[at])
	}
	v := d.Replaced[a.v.Path()]
	if a.v.Kind == value.Struct {
		v = d.records(a.v, a.v.Path(), rows)
	}
	if v == nil {
		return nil
	}
	return t.sel.apply(newArray(t.ds, v))
}

// records returns the struct, along some dimensions, of what replaces another's fields.
func (d *Derivation) records(old *Variable, key string, dims []Dim) *Variable {
	v := &Variable{Name: old.Name, Group: old.Group, Attrs: old.Attrs, World: old.World, Kind: value.Struct, Dims: dims}
	if nulls := d.Replaced[key]; nulls != nil && nulls.Storage.Layout().Nullable {
		v.Storage = nulls.Storage
	}
	for _, f := range old.Fields {
		replacement := d.Replaced[fieldKey(key, f)]
		if f.Kind == value.Struct {
			replacement = d.records(f, fieldKey(key, f), slices.Concat(dims, f.Dims))
		}
		if replacement != nil && (f.Kind != value.Struct || len(replacement.Fields) > 0) {
			field := *replacement
			field.Dims = field.Dims[len(dims):]
			v.Fields = append(v.Fields, &field)
		}
	}
	return v
}

func (d *Derivation) liesAlongGone(dims []Dim) bool {
	return slices.ContainsFunc(dims, func(dim Dim) bool { return slices.Contains(d.Gone, dim) })
}

// substitute returns what becomes of one of the dataset's variables, or nil.
func (d *Derivation) substitute(v *Variable) *Variable {
	if v == nil {
		return nil
	}
	if replacement, replaced := d.Replaced[v.Path()]; replaced {
		return replacement
	}
	if d.liesAlongGone(wholeDims(appendAxes(nil, v.Dims))) {
		return nil
	}
	return v
}

// derived returns the dataset in which attributes name what a derivation has made
// of the variables.
func (d *Dataset) derived(by *Derivation) *Dataset {
	derived := &Dataset{header: d.header, shared: d.shared, byName: d.byName}
	derived.header.Derived, derived.header.Inputs = true, nil
	if by.Name != "" {
		derived.header.Name = by.Name
	}
	derived.substitute = func(group, name string) *Variable { return by.substitute(d.near(group, name)) }
	return derived
}
