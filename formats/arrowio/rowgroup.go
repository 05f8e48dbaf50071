package arrowio

import (
	"slices"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio/internal/pages"
	"github.com/dtio/dtio/formats/arrowio/internal/records"
	"github.com/dtio/dtio/formats/arrowio/internal/scan"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A row group ends at whichever of these comes first. They do not depend on
// the number of cores, so neither do the bytes of the file.
const (
	groupBytes = 4 << 20 // of values that a worker holds
	groupRows  = 1 << 20
)

// A groupPlan says how a table becomes Parquet row groups.
type groupPlan struct {
	*scan.Plan
	routes   []route // one for each field
	rowBytes int64   // of the columns that are read row by row
	rows     int64   // in a group
}

// A route is the cheapest way from a column to its pages.
type route struct {
	column *model.Column // nil for the source column
	cycles bool          // a coordinate, whose own values are the dictionary
	lookup *pages.Lookup // for a small integer, whose stored values are the indices
}

func planGroups(p *scan.Plan, schema *arrow.Schema) (*groupPlan, error) {
	g := &groupPlan{Plan: p, routes: make([]route, len(p.Fields))}
	cycling := make([]bool, len(p.Columns))
	for i, c := range p.Columns {
		// Once rows are dropped, the rest follow no pattern.
		cycling[i] = !p.DropsRows() && cycles(c, p.Table.Rows())
		g.routes[i] = route{column: c, cycles: cycling[i]}
	}
	g.size()
	read := slices.Clone(p.Columns)
	for i, c := range p.Columns {
		r := &g.routes[i]
		if r.cycles {
			continue
		}
		if g.wantsLookup(c) {
			var err error
			if r.lookup, err = newLookup(c, schema.Field(i).Type); err != nil {
				return nil, err
			}
		}
		if r.lookup != nil {
			read[i] = c.Raw()
		}
	}
	p.Scan = p.Table.Scan(read, model.ScanOptions{First: p.First, Rows: p.Rows, DropNull: p.DropNull, Apart: cycling})
	return g, nil
}

// cycles reports whether c repeats few enough values to be a dictionary in
// every row group.
func cycles(c *model.Column, rows int64) bool {
	if c.Repeat == 0 || !isScalar(c.Type) {
		return false
	}
	rows = min(rows, groupRows)
	entries := min(c.Array.Len(), rows/c.Repeat+2)
	return entries <= min(pages.MaxEntries, rows/2)
}

// isScalar reports whether a cell of type t is one value of one Parquet column,
// and not text or a bool.
func isScalar(t *value.Type) bool {
	switch t.Number {
	case nil, datatype.Bool, datatype.Complex64, datatype.Complex128:
		return false
	}
	return len(t.Shape) == 0
}

// size sets the rows of a group from the memory that a row takes.
func (g *groupPlan) size() {
	g.rows = groupRows
	for _, r := range g.routes {
		if r.column == nil || r.cycles {
			continue
		}
		bytes, fixed := heldBytes(r.column.Type, false)
		if g.rowBytes += bytes; !fixed {
			g.rows = min(g.rows, g.Table.BatchRows(groupBytes/2))
		}
	}
	g.rows = max(min(g.rows, storage.BatchBytes(len(g.routes), groupBytes)/max(g.rowBytes, 1)), 1)
}

// heldBytes returns the bytes that a cell takes, with its levels if it is
// nested. If that is not fixed, it is the least.
func heldBytes(t *value.Type, nested bool) (bytes int64, fixed bool) {
	const levelBytes, offsetBytes = 4, 4
	nested, fixed = nested || len(t.Shape) > 0, true
	switch t.Kind {
	case value.Text:
		bytes, fixed = 2*offsetBytes+t.Chars, t.Chars > 0
	case value.List:
		bytes, fixed = offsetBytes+levelBytes, false
	case value.Struct:
		for _, f := range t.Fields {
			n, ok := heldBytes(f.Type, true)
			bytes, fixed = bytes+n, fixed && ok
		}
	default:
		bytes = t.Number.Size()
	}
	if nested {
		bytes += levelBytes
	}
	return max(bytes*t.Cell(), levelBytes*min(int64(len(t.Shape)), 1)), fixed
}

// wantsLookup reports whether c is stored as a small integer, with enough rows
// in a group to repay decoding every value that the integer can have.
func (g *groupPlan) wantsLookup(c *model.Column) bool {
	if g.DropsRows() || c.Type.Kind != value.Number || !isScalar(c.Type) {
		return false
	}
	stored := c.Raw().Type
	switch stored.Number {
	case datatype.Int8, datatype.Uint8, datatype.Int16, datatype.Uint16:
		return !stored.Nullable && min(g.rows, g.Table.Rows()) >= 2<<(8*stored.Number.Size())
	}
	return false
}

// newLookup may return nil, as [pages.NewLookup] does.
func newLookup(c *model.Column, as arrow.DataType) (*pages.Lookup, error) {
	stored := c.Raw().Type.Number
	keys := 1 << (8 * stored.Size())
	var flip uint16
	if (stored == datatype.Int8 || stored == datatype.Int16) && !c.Array.Coding().Unsigned {
		flip = uint16(keys / 2)
	}
	wide, narrow := make([]uint16, keys), make([]byte, keys)
	for key := range keys {
		wide[key] = uint16(key) ^ flip
		narrow[key] = byte(wide[key])
	}
	all := narrow
	if stored.Size() == 2 {
		all = rawbytes.Of(wide)
	}
	var decoded value.Values
	if err := c.Decode(&decoded, all); err != nil {
		return nil, err
	}
	data, err := new(records.Builder).Column(as, value.Field{Name: c.Name, Type: c.Type}, &decoded, keys)
	if err != nil {
		return nil, err
	}
	return pages.NewLookup(data, flip), nil
}
