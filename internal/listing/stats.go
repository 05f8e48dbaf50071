package listing

import (
	"fmt"
	"strconv"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/stats"
)

// Stats returns a table of summaries.
func Stats(summaries []stats.Summary) []string {
	rows := [][]string{{"name", "count", "nulls", "nans", "min", "max", "mean", "sum"}}
	for _, s := range summaries {
		// A mean is shown no finer than the values that it is the mean of.
		digits := 15
		if _, ok := s.Min.(float32); ok {
			digits = float32Digits
		}
		row := []string{display.Escape(s.Name)}
		for _, figure := range []any{s.Count, s.Nulls, s.NaNs, s.Min, s.Max, s.Mean, s.Sum} {
			row = append(row, formatFigure(figure, digits))
		}
		rows = append(rows, row)
	}
	grid := display.Grid{Right: []bool{false, true, true, true, true, true, true, true}}
	return grid.Lines(rows)
}

func formatFigure(figure any, digits int) string {
	switch v := figure.(type) {
	case nil:
		return "-"
	case float32:
		return strconv.FormatFloat(float64(v), 'g', digits, 32)
	case float64:
		return strconv.FormatFloat(v, 'g', digits, 64)
	}
	return fmt.Sprint(figure)
}
