package listing

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dtio/dtio/internal/cli/stats"
	"github.com/dtio/dtio/internal/display"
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
		return rounded(float64(v), digits)
	case float64:
		return rounded(v, digits)
	}
	return fmt.Sprint(figure)
}

// rounded keeps so many significant digits, and takes an exponent only for
// very large or small numbers.
func rounded(v float64, digits int) string {
	text := strconv.FormatFloat(v, 'g', digits, 64)
	if short, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(v) >= 1 && math.Abs(v) < 1e15 {
		return strconv.FormatFloat(short, 'f', -1, 64)
	}
	return text
}
