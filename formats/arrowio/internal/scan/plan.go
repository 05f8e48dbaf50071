// Package scan walks a table in batches of rows. It reads them on several
// goroutines, hands them on in order, and keeps memory bounded. It knows
// nothing of the format that they are going to.
package scan

import (
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Plan says which columns and rows of a table make the output.
type Plan struct {
	Table *model.Table
	// Columns are the table's, in the order of the output.
	Columns []*model.Column
	// Fields describe Columns, and then the source column if there is one.
	Fields []value.Field
	// File is the name of the table's file: the value of the source column.
	File     string
	DropNull bool
	// First and Rows, if Rows is not zero, give the only rows that will be read.
	First, Rows int64
	// Scan reads the batches, from Start until Close.
	Scan *model.Scan
}

// NewPlan plans the output of t. If source is not empty, it names a last
// column that holds the name of the file.
func NewPlan(t *model.Table, source string, dropNull bool) (*Plan, error) {
	p := &Plan{
		Table:    t,
		Columns:  slices.Clone(t.Columns()),
		File:     value.UTF8([]byte(t.Dataset().Header().Name)),
		DropNull: dropNull,
	}
	if len(p.Columns) == 0 {
		return nil, errkind.Errorf(errkind.ErrSelection, "%s: the selection has no columns", p.File)
	}
	for _, c := range p.Columns {
		if err := refusal(c.Array); err != nil {
			return nil, err
		}
		if source != "" && c.Name == source {
			return nil, errkind.Errorf(errkind.ErrSelection,
				"%s: there is a column %q already: give the source column another name", p.File, source)
		}
		p.Fields = append(p.Fields, value.Field{Name: c.Name, Type: c.Type, Attrs: attributes(c)})
	}
	if sources := t.Sources(); source != "" && sources != nil {
		sources.Name, p.Columns = source, append(p.Columns, sources)
		p.Fields = append(p.Fields, value.Field{Name: source, Type: sources.Type})
	} else if source != "" {
		text := &value.Type{Kind: value.Text, Chars: int64(len(p.File))}
		p.Fields = append(p.Fields, value.Field{Name: source, Type: text})
	}
	return p, nil
}

// refusal returns why an array, or a field within it, cannot be read.
func refusal(a *model.Array) error {
	for _, f := range a.Fields() {
		if err := refusal(f); err != nil {
			return err
		}
	}
	return a.Err()
}

// fitsCoding lists the FITS cards that describe stored numbers only.
var fitsCoding = []string{"BSCALE", "BZERO", "BLANK", "TSCAL", "TZERO", "TNULL"}

// attributes returns those that still describe c's values as they are written.
func attributes(c *model.Column) value.Attrs {
	attrs := slices.Clone(c.DecodedAttrs())
	if !c.Array.IsRaw() && c.Array.Variable().Coding != nil {
		attrs = attrs.Without(fitsCoding...)
	}
	if _, ok := attrs.Get("units"); !ok && c.Units != "" {
		attrs = append(attrs, value.Attr{Name: "units", Value: c.Units})
	}
	return attrs
}

// Start begins to scan the columns that batches are to hold.
func (p *Plan) Start(columns []*model.Column) {
	p.Scan = p.Table.Scan(columns, model.ScanOptions{First: p.First, Rows: p.Rows, DropNull: p.DropNull})
}

// Close ends the scan, if there is one.
func (p *Plan) Close() error {
	if p.Scan == nil {
		return nil
	}
	scan := p.Scan
	p.Scan = nil
	return scan.Close()
}

// DropsRows reports whether batches may lack some of the table's rows.
func (p *Plan) DropsRows() bool { return p.DropNull || p.Table.IsFiltered() }

// HasSource reports whether the last field is the source column.
func (p *Plan) HasSource() bool { return len(p.Fields) > len(p.Columns) }

// BatchRows returns the number of rows whose fields take about so many bytes.
func (p *Plan) BatchRows(bytes int64) int64 {
	bytes = storage.BatchBytes(len(p.Columns), bytes)
	rows := max(p.Table.BatchRows(bytes), 1)
	if p.HasSource() {
		rows = bytes / (bytes/rows + int64(len(p.File)) + 4)
	}
	return max(rows, 1)
}
