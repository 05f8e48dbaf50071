package fits

import (
	"slices"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// Between these comments astropy describes a table's columns by name.
const (
	astropyBegin = "--BEGIN-ASTROPY-SERIALIZED-COLUMNS--"
	astropyEnd   = "--END-ASTROPY-SERIALIZED-COLUMNS--"
)

// withoutAstropyColumns takes astropy's description out of the comments. It
// cannot open a table that lacks a column which is described there.
func withoutAstropyColumns(attrs value.Attrs) (kept value.Attrs) {
	for _, a := range attrs {
		if a.Name == "COMMENT" {
			lines := commentLines(a.Value)
			if begin, end := slices.Index(lines, astropyBegin), slices.Index(lines, astropyEnd); begin >= 0 && end > begin {
				a.Value = slices.Concat(lines[:begin], lines[end+1:])
			}
		}
		kept = append(kept, a)
	}
	return kept
}

// isWholeTable reports whether t has all the columns of a FITS table.
func isWholeTable(t *model.Table) bool {
	count, _ := t.Attrs().Float("TFIELDS")
	return isFITS(t.Dataset()) && int(count) == len(t.Values())
}
