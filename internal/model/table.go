package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Table is arrays that share their dimensions, beside their coordinates. Its
// rows are their elements in C order. It is immutable and safe for concurrent use.
type Table struct {
	ds      *Dataset
	sel     Selection
	rows    []axis
	records *Array      // the struct whose fields the values are, or nil
	values  []*Array    // as the selection chose them
	extra   []*Variable // that coordinates attributes name
	given   []*Array    // the coordinates that the user names, whole and on the table's dimensions
	notes   []string
	filter  *Filter   // or nil
	sources *Variable // of a join: the name of the file along the joined dimension

	candidates   []*Variable  // that a selection without names chose among
	columnCoords []string     // those of the selection's Coords that are columns of records
	spread       bool         // the values are the vectors of records, with a row for each element
	unwritten    []*Array     // whole, for Lookup: the other columns of those records, and world coordinates
	gridded      bool         // the output brings the Linked variables along
	elsewhere    map[Dim]axis // the choice along all the dimensions of [Dataset.SelectAll]

	columns []*Column
	axes    []*Column // for each of rows
}

// Dataset returns the file that the table lies in.
func (t *Table) Dataset() *Dataset { return t.ds }

// Name returns the name of the first variable.
func (t *Table) Name() string {
	return t.lead().Name()
}

// Attrs returns the attributes of the file and the group, followed by those of a struct variable.
func (t *Table) Attrs() value.Attrs {
	attrs := t.ds.attrsAround(t.values[0].group)
	if t.records != nil {
		return slices.Concat(attrs, t.records.Attrs())
	}
	return attrs
}

// Notes returns what the user should know of how the values are chosen and decoded.
func (t *Table) Notes() []string {
	notes := slices.Concat(t.ds.header.Notes, t.notes, t.ds.resources.Notes())
	// Times that stay numbers for the same reason share a note.
	reasons := map[string]int{}
	for _, c := range t.columns {
		reason := c.Array.Coding().StaysNumber
		for _, note := range c.Array.Notes() {
			if note == c.Array.label+": "+reason {
				if at, ok := reasons[reason]; ok {
					notes[at] = strings.TrimSuffix(notes[at], ": "+reason) + ", " + note
					continue
				}
				reasons[reason] = len(notes)
			}
			notes = append(notes, note)
		}
	}
	if t.sel.Times == value.TimesText { // a computed table has inherited those of its source
		notes = slices.DeleteFunc(notes, func(note string) bool { return strings.HasSuffix(note, cf.TextGivesDates) })
	}
	seen := NameSet{}
	return slices.DeleteFunc(notes, func(note string) bool { return seen.Claim(note) != note })
}

// WithNote returns the table with one more note.
func (t *Table) WithNote(note string) *Table {
	u := *t
	u.notes = append(slices.Clip(t.notes), note)
	return &u
}

// ValueNames lists the names of the values, for a message.
func (t *Table) ValueNames() string {
	names := make([]string, len(t.values))
	for i, a := range t.values {
		names[i] = a.Name()
	}
	return display.Names(names)
}

// Dims returns the dimensions that are not dropped, with their chosen lengths.
func (t *Table) Dims() []Dim { return keptDims(t.rows) }

// Shape returns the lengths of Dims.
func (t *Table) Shape() []int64 { return lengths(t.Dims()) }

// Rows returns the number of rows, with those that a filter drops.
func (t *Table) Rows() int64 { return count(t.rows) }

// Columns returns the dimensions, the auxiliary coordinates and the values.
func (t *Table) Columns() []*Column { return slices.Clone(t.columns) }

// Values returns the columns of values.
func (t *Table) Values() []*Column { return slices.Clone(t.columns[len(t.columns)-len(t.values):]) }

// WithValues returns the table with only some of its Values, which are not none.
func (t *Table) WithValues(columns []*Column) *Table {
	u := *t
	u.values = nil
	for _, c := range columns {
		u.values = append(u.values, t.values[slices.Index(t.Values(), c)])
	}
	u.arrange(t.rows)
	return &u
}

// IsRecords reports whether the values are the columns of a struct variable.
func (t *Table) IsRecords() bool { return t.records != nil }

// IsOfRecords is IsRecords, but also true if each element of the records' vectors has a row.
func (t *Table) IsOfRecords() bool { return t.records != nil || t.spread }

// Axis returns the column of Dims()[i], which need not be among Columns. Where
// that would hold indices, it is a coordinate along it that the user has named.
func (t *Table) Axis(i int) *Column {
	at := axisOfDim(t.rows, i)
	if at < 0 {
		return nil
	}
	for _, c := range t.columns {
		isGiven := slices.ContainsFunc(t.given, func(a *Array) bool { return a.v == c.Array.v })
		if t.axes[at].IsIndex() && c.Role == RoleAuxiliary && isGiven && c.has[at] && len(c.Array.Dims()) == 1 {
			return c
		}
	}
	return t.axes[at]
}

// Column returns the column of that name.
func (t *Table) Column(name string) (*Column, error) {
	var names []string
	for _, c := range t.columns {
		if c.Name == name {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return nil, t.ds.wrap(notFound("column", name, names))
}

// Check returns the error that reading the whole table would meet for want of
// bytes, without reading any.
func (t *Table) Check() error {
	for _, c := range slices.Backward(t.columns) {
		if err := c.Array.Check(); err != nil {
			return err
		}
	}
	return nil
}

// BatchRows returns how many rows, at least one, decode to about so many bytes.
func (t *Table) BatchRows(bytes int64) int64 { return BatchRows(t.columns, bytes) }

// BatchRows returns how many rows of cols, at least one, decode to about so
// many bytes, or to what [storage.BatchBytes] makes of them.
func BatchRows(cols []*Column, bytes int64) int64 {
	row := float64(0) // wide columns could overflow a sum of integers
	for _, c := range cols {
		row += float64(c.Array.weight()) * float64(c.per)
	}
	return max(int64(float64(storage.BatchBytes(len(cols), bytes))/max(row, 1)), 1)
}

// Slice chooses among the table's rows, by a slice of its Dims.
func (t *Table) Slice(text string) (*Table, error) {
	rows, err := sliceAxes(t.rows, text)
	if err != nil {
		return nil, t.ds.wrap(err)
	}
	u := *t
	u.arrange(rows)
	return &u, nil
}

// arrange makes the table's columns for a choice of rows.
func (t *Table) arrange(rows []axis) {
	// The two sides of a matrix on one dimension may be chosen differently.
	rows, dimNames := slices.Clone(rows), NameSet{}
	for i, x := range rows {
		if name := dimNames.Claim(x.dim.Name); name != x.dim.Name {
			rows[i].name = name
		}
	}
	t.rows, t.columns, t.axes = rows, nil, make([]*Column, len(rows))
	// The values have the first call on a name.
	names, region := NameSet{}, regionOf(rows)
	values := make([]*Column, len(t.values))
	for i, a := range t.values {
		a = a.with(func(c *selection) {
			c.axes, c.notes = slices.Concat(rows, c.axes[len(rows):]), nil
		})
		values[i] = newColumn(names.Claim(a.Name()), RoleValue, a, region, nil)
	}
	for i, x := range rows {
		c := t.axisColumn(i)
		t.axes[i] = c
		if !x.reduced && !t.hasValue(c.Array.v) && (t.records == nil || len(rows) > 1 || x.labels != nil) {
			c.Name = names.Claim(x.dim.Name)
			t.columns = append(t.columns, c)
		}
	}
	for _, whole := range t.auxiliaries() {
		a, has := t.sel.apply(whole).alongside(rows)
		t.columns = append(t.columns, newColumn(names.Claim(a.Name()), RoleAuxiliary, a, region, has))
	}
	t.columns = append(t.columns, values...)
}

// auxiliaries returns the whole of each coordinate that is not a dimension's.
func (t *Table) auxiliaries() []*Array { return append(t.ds.arraysOf(t.extra), t.given...) }

// lead returns the array whose dimensions are the table's.
func (t *Table) lead() *Array {
	if t.records != nil {
		return t.records
	}
	return t.values[0]
}

// Times returns the form that the table's times have.
func (t *Table) Times() value.TimeForm { return t.sel.Times }

// WithTimes returns the table with its times in another form.
func (t *Table) WithTimes(form value.TimeForm) *Table {
	if form == t.sel.Times {
		return t
	}
	u := *t
	u.sel.Times, u.values = form, make([]*Array, len(t.values))
	for i, a := range t.values {
		u.values[i] = a.WithTimes(form)
	}
	u.arrange(t.rows)
	return &u
}

// axisColumn returns the coordinates along one of the table's axes, or its indices.
func (t *Table) axisColumn(i int) *Column {
	x := t.rows[i]
	a, has := indexArray(t.ds, x), make([]bool, len(t.rows))
	has[i] = true
	if v := cmp.Or(x.labels, t.ds.coordinate(x.dim, t.values[0].group)); v != nil {
		a = t.sel.apply(newArray(t.ds, v)).with(func(c *selection) { c.axes = []axis{x} })
	}
	return newColumn(x.dim.Name, RoleDimension, a, regionOf(t.rows), has)
}

func (t *Table) hasValue(v *Variable) bool {
	return slices.ContainsFunc(t.values, func(a *Array) bool { return a.v == v })
}

// A NameSet hands out unique names.
type NameSet map[string]int

// Claim returns name, or name_2, name_3, … if it is taken.
func (s NameSet) Claim(name string) string {
	unique := name
	for s[unique] > 0 {
		s[name]++
		unique = fmt.Sprintf("%s_%d", name, s[name])
	}
	s[unique]++
	return unique
}
