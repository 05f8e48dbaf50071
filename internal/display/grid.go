package display

import "strings"

// widestPadding keeps one very long cell from pushing its whole column aside.
const widestPadding = 64

// A Grid lines up rows of escaped text in columns. It remembers its widths, so
// that a long table can be printed in parts. Unlike text/tabwriter, it aligns
// each column its own way, and knows the width of East Asian characters.
type Grid struct {
	// Right lists, for each column, whether it is aligned on the right.
	Right  []bool
	widths []int
}

// Lines returns one line for each row, without a line end.
func (g *Grid) Lines(rows [][]string) []string {
	for _, row := range rows {
		for i, text := range row {
			if i == len(g.widths) {
				g.widths = append(g.widths, 0)
			}
			g.widths[i] = max(g.widths[i], min(Width(text), widestPadding))
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = g.line(row)
	}
	return lines
}

func (g *Grid) line(row []string) string {
	var b strings.Builder
	for i, text := range row {
		if g.widths[i] == 0 {
			continue
		}
		padding := strings.Repeat(" ", max(g.widths[i]-Width(text), 0))
		if i < len(g.Right) && g.Right[i] {
			b.WriteString(padding + text + "  ")
		} else {
			b.WriteString(text + padding + "  ")
		}
	}
	return strings.TrimRight(b.String(), " ")
}
