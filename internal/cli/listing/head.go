package listing

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

const (
	// float32Digits hides the noise that scaling leaves in the last digits.
	float32Digits = 7
	// nestedWidth is the most that is shown of a vector, a list or a struct.
	nestedWidth = 200
	batchBytes  = 256 << 10
	// growth is how much longer each scan is than all those before it.
	growth = 8
)

// A Head prints the heading and the first rows of tables that follow each other.
type Head struct {
	// Rows are still to be printed.
	Rows int64
	// DropNull passes over rows in which every value is missing.
	DropNull bool
	// Emit gets the lines, a batch at a time.
	Emit func(lines ...string) error

	first   string   // the file of the first table
	names   []string // of its columns
	grid    display.Grid
	pending [][]string
}

// Add prints the first rows of a table, unless there have been enough. Flush must follow the last.
func (h *Head) Add(ctx context.Context, t *model.Table) error {
	columns, err := h.columnsOf(t)
	if err != nil {
		return err
	}
	// A scan of few rows decodes few chunks. Reading on, past dropped rows, goes in steps that grow.
	for first := int64(0); h.Rows > 0 && first < t.Rows(); {
		rows := min(max(h.Rows, min(first, t.Rows()/growth)*growth), t.Rows()-first)
		if err := h.show(ctx, t, columns, model.ScanOptions{First: first, Rows: rows, DropNull: h.DropNull}); err != nil {
			return err
		}
		first += rows
	}
	return nil
}

// columnsOf returns a table's columns in the order of the first table's.
func (h *Head) columnsOf(t *model.Table) ([]*model.Column, error) {
	columns, file := t.Columns(), t.Dataset().Header().Name
	if h.names == nil {
		var heading []string
		for _, c := range columns {
			h.names, heading = append(h.names, c.Name), append(heading, display.Escape(c.Name))
			h.grid.Right = append(h.grid.Right, c.Type.Kind == value.Number && len(c.Type.Shape) == 0)
		}
		h.first, h.pending = file, [][]string{heading}
		return columns, nil
	}
	var names []string
	for _, c := range columns {
		names = append(names, c.Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(h.names))) {
		return nil, errkind.Errorf(errkind.ErrMismatch, "%s does not match %s: it has the columns %s, not %s",
			file, h.first, display.Names(names), display.Names(h.names))
	}
	ordered := make([]*model.Column, len(columns))
	for i, name := range h.names {
		ordered[i] = columns[slices.Index(names, name)]
	}
	return ordered, nil
}

// Flush prints the rows that have been held back to be lined up.
func (h *Head) Flush() error {
	lines := h.grid.Lines(h.pending)
	h.pending = nil
	return h.Emit(lines...)
}

// show prints what is wanted of a window of rows.
func (h *Head) show(ctx context.Context, t *model.Table, columns []*model.Column, window model.ScanOptions) error {
	scan := t.Scan(columns, window)
	defer scan.Close()
	var batch model.Batch
	end, step := window.First+window.Rows, scan.BatchRows(batchBytes)
	for first := window.First; first < end && h.Rows > 0; first += step {
		if err := scan.ReadBatch(ctx, &batch, first, min(step, end-first)); err != nil {
			return err
		}
		for row := 0; row < batch.Rows && h.Rows > 0; row++ {
			h.pending = append(h.pending, formatRow(columns, batch.Values, row))
			h.Rows--
		}
		if len(h.pending) >= alignedRows {
			if err := h.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// alignedRows is the least number of rows that are lined up together.
const alignedRows = 1000

func formatRow(columns []*model.Column, values []value.Values, row int) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = display.Escape(string(cell.Append(nil, c.Type, &values[i], row, float32Digits)))
		switch {
		case cell.IsNull(c.Type, &values[i], row):
			cells[i] = "null"
		case len(c.Type.Shape) > 0 || c.Type.Kind == value.List || c.Type.Kind == value.Struct:
			cells[i] = display.Shorten(cells[i], nestedWidth)
		}
	}
	return cells
}
