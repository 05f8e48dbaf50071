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
	values := make([]model.Values, len(columns))
	for first, n := int64(0), int64(0); rows > 0 && first < t.Rows(); first += n {
		// Reading on, past missing rows, goes in steps that double.
		n = min(max(rows, first), t.BatchRows(batchBytes), t.Rows()-first)
		if !dropNull {
			n = min(n, rows)
		}
		if err := model.ReadColumns(ctx, columns, values, first, n); err != nil {
			return err
		}
		for row := 0; row < int(n) && rows > 0; row++ {
			if !dropNull || !isMissing(columns, values, row) {
				pending = append(pending, formatRow(columns, values, row))
				rows--
			}
		}
		if len(pending) >= alignedRows {
			if err := emit(grid.Lines(pending)...); err != nil {
				return err
			}
			pending = nil
		}
	}
	return emit(grid.Lines(pending)...)
}

// alignedRows is the least number of rows that are lined up together.
const alignedRows = 1000

func isMissing(columns []*model.Column, values []model.Values, row int) bool {
	for i, c := range columns {
		if c.Role == model.RoleValue && !cell.Missing(c.Type, &values[i], row) {
			return false
		}
	}
	return true
}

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
