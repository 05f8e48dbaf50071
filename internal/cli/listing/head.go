package listing

import (
	"context"

	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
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

// Head gives emit the lines of a table's heading and first rows, a batch at a
// time. With dropNull it passes over rows in which every value is missing.
func Head(ctx context.Context, t *model.Table, rows int64, dropNull bool, emit func(lines ...string) error) error {
	columns := t.Columns()
	var grid display.Grid
	var heading []string
	for _, c := range columns {
		heading = append(heading, display.Escape(c.Name))
		grid.Right = append(grid.Right, c.Type.Kind == model.Number && len(c.Type.Shape) == 0)
	}
	pending := [][]string{heading}
	show := func(b *model.Batch) error {
		for row := 0; row < b.Rows && rows > 0; row++ {
			pending = append(pending, formatRow(columns, b.Values, row))
			rows--
		}
		if len(pending) < alignedRows {
			return nil
		}
		lines := grid.Lines(pending)
		pending = nil
		return emit(lines...)
	}
	// A scan of few rows decodes few chunks. Reading on, past dropped rows, goes in steps that grow.
	for first := int64(0); rows > 0 && first < t.Rows(); {
		window := model.ScanOptions{First: first, Rows: min(max(rows, min(first, t.Rows()/growth)*growth), t.Rows()-first), DropNull: dropNull}
		if err := eachBatch(ctx, t, window, func() bool { return rows > 0 }, show); err != nil {
			return err
		}
		first += window.Rows
	}
	return emit(grid.Lines(pending)...)
}

// eachBatch hands visit the batches of a window of rows, while more are wanted.
func eachBatch(ctx context.Context, t *model.Table, window model.ScanOptions, wanted func() bool, visit func(*model.Batch) error) error {
	scan := t.Scan(t.Columns(), window)
	defer scan.Close()
	var batch model.Batch
	end, step := window.First+window.Rows, t.BatchRows(batchBytes)
	for first := window.First; first < end && wanted(); first += step {
		if err := scan.ReadBatch(ctx, &batch, first, min(step, end-first)); err != nil {
			return err
		}
		if err := visit(&batch); err != nil {
			return err
		}
	}
	return nil
}

// alignedRows is the least number of rows that are lined up together.
const alignedRows = 1000

func formatRow(columns []*model.Column, values []model.Values, row int) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		cells[i] = display.Escape(string(cell.Append(nil, c.Type, &values[i], row, float32Digits)))
		switch {
		case cell.IsNull(c.Type, &values[i], row):
			cells[i] = "null"
		case len(c.Type.Shape) > 0 || c.Type.Kind == model.List || c.Type.Kind == model.Struct:
			cells[i] = display.Shorten(cells[i], nestedWidth)
		}
	}
	return cells
}
