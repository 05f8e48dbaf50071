// Package display prepares text for a terminal: it escapes what a file says,
// lines up columns and spells out counts and sizes.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Escape returns s with everything that could move the cursor, change the
// terminal's state or reorder the line written as a Go escape, such as \x1b.
func Escape(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isHidden) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if isHidden(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.Quote(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

func isHidden(r rune) bool { return !unicode.IsGraphic(r) }

// Width returns the number of terminal cells that escaped text takes.
func Width(s string) int {
	cells := 0
	for _, r := range s {
		cells += runeWidth(r)
	}
	return cells
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Shorten cuts escaped text that takes more than the given number of cells,
// and marks the cut.
func Shorten(s string, cells int) string {
	if Width(s) <= cells {
		return s
	}
	for i, r := range s {
		if cells -= runeWidth(r); cells < 1 {
			return s[:i] + "…"
		}
	}
	return s
}
