package wcs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// A Column is what tells whether a column of a table holds positions.
type Column struct {
	Name string
	// Type and UCD are its TCTYP and TUCD, or empty.
	Type, UCD string
	// IsNumber says that each row has one real number.
	IsNumber bool
}

// usualNames has those of right ascension and of declination, the plainest first,
// in lower case and without underscores.
var usualNames = [][2]string{
	{"ra", "dec de decl"}, {"raicrs", "deicrs decicrs"}, {"raj2000", "dej2000 decj2000"}, {"ra2000", "de2000 dec2000"},
	{"radeg", "dedeg decdeg"}, {"rightascension", "declination"}, {"ramean", "decmean"}, {"coordra", "coorddec"},
	{"alphaj2000", "deltaj2000"}, {"alphawinj2000", "deltawinj2000"}, {"alphasky", "deltasky"},
	{"targetra", "targetdec"}, {"plugra", "plugdec"}, {"raobj", "decobj"}, {"sra", "sdec"},
}

// A mark tells a column of right ascension (0) or of declination (1).
type mark func(c Column, which int) bool

// marks returns the ways to tell positions, the surest first.
func marks() []mark {
	hasUCD := func(c Column, which int) bool {
		first, _, _ := strings.Cut(strings.ToLower(c.UCD), ";")
		return strings.TrimSpace(first) == [2]string{"pos.eq.ra", "pos.eq.dec"}[which]
	}
	all := []mark{
		func(c Column, which int) bool { return nameOf(c.Type) == [2]string{"ra", "dec"}[which] },
		func(c Column, which int) bool {
			ucd := strings.ToLower(c.UCD)
			return hasUCD(c, which) && strings.Contains(ucd, "meta.main") || ucd == [2]string{"pos_eq_ra_main", "pos_eq_dec_main"}[which]
		},
	}
	for _, names := range usualNames {
		all = append(all, func(c Column, which int) bool {
			return slices.Contains(strings.Fields(names[which]), strings.ReplaceAll(strings.ToLower(c.Name), "_", ""))
		})
	}
	return append(all, hasUCD)
}

// FindPositions returns which of a table's columns hold right ascension and
// declination: the two that are named or, without names, the likeliest.
func FindPositions(columns []Column, names []string) (pair [2]int, notes []string, err error) {
	if len(names) > 0 {
		pair, err = namedPositions(columns, names)
		return pair, nil, err
	}
	var pairs [][2]int
	problem := "it has no world coordinates on the sky, nor columns that are marked or named as right ascension and declination"
	for _, marks := range marks() {
		for which := range pair {
			pair[which] = slices.IndexFunc(columns, func(c Column) bool { return c.IsNumber && marks(c, which) })
			if i := slices.IndexFunc(columns, func(c Column) bool { return marks(c, which) }); i >= 0 && pair[which] < 0 {
				problem = fmt.Sprintf("its column %q does not hold one number in each row, as a position must", columns[i].Name)
			}
		}
		if min(pair[0], pair[1]) >= 0 && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	if pairs == nil {
		return pair, nil, errkind.WithHint(errkind.Errorf(errkind.ErrSelection, "%s", problem), "coord RA,DEC", "names two columns")
	}
	if len(pairs) > 1 {
		notes = []string{fmt.Sprintf("took the positions from %q and %q, not from %q and %q; --coord chooses",
			columns[pairs[0][0]].Name, columns[pairs[0][1]].Name, columns[pairs[1][0]].Name, columns[pairs[1][1]].Name)}
	}
	return pairs[0], notes, nil
}

func namedPositions(columns []Column, names []string) (pair [2]int, err error) {
	if len(names) != len(pair) {
		return pair, errkind.Errorf(errkind.ErrSelection, "a cone needs two coordinates, right ascension and then declination, not %q", names)
	}
	for which, name := range names {
		i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name })
		if i < 0 {
			i = slices.IndexFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
		}
		switch {
		case i < 0:
			return pair, errkind.Errorf(errkind.ErrNotFound, "there is no column %q to take positions from", name)
		case !columns[i].IsNumber:
			return pair, errkind.Errorf(errkind.ErrSelection, "its column %q does not hold one number in each row, as a position must", name)
		}
		pair[which] = i
	}
	// Two columns that say what they are may be named in either order.
	if slices.ContainsFunc(marks(), func(marks mark) bool { return marks(columns[pair[0]], 1) && marks(columns[pair[1]], 0) }) {
		pair[0], pair[1] = pair[1], pair[0]
	}
	return pair, nil
}
