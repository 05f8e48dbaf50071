package model

import (
	"slices"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// markedNames find the coordinate that CF marks so, whatever the file calls it.
var markedNames = map[string]cf.Axis{
	"lat": cf.Latitude, "latitude": cf.Latitude, "lon": cf.Longitude, "longitude": cf.Longitude, "time": cf.Time, "depth": cf.Vertical,
}

// Measures returns what the array's values measure, if they serve as coordinates.
func (a *Array) Measures() cf.Axis {
	t := a.Type()
	switch {
	case a.index || t.Kind != value.Text && !value.IsReal(t.Number):
		return cf.NoAxis
	case t.Kind == value.Time || t.Kind == value.Date:
		return cf.Time
	}
	measures := cf.AxisOf(a.Name(), a.Units(), a.Attrs())
	if t.Kind == value.Text && measures != cf.Time {
		return cf.NoAxis
	}
	return measures
}

// Marked returns the column that best stands for an axis, or nil: the coordinates
// of a dimension before auxiliary ones, and those that vary before the others.
// Among the columns of records it returns one only if that has no rival.
func (t *Table) Marked(axis cf.Axis) *Column {
	columns := slices.DeleteFunc(slices.Concat(t.axes, t.columns), func(c *Column) bool { return c.Role == RoleValue && t.records == nil })
	arrays := make([]*Array, len(columns))
	for i, c := range columns {
		arrays[i] = c.Array
	}
	best := bestMarked(arrays, axis, true)
	if len(best) == 0 || len(best) > 1 && t.records != nil {
		return nil
	}
	return columns[slices.Index(arrays, best[0])]
}

// bestMarked returns those of the coordinates that have the best claim to be an
// axis. The longitudes and latitudes of a rotated grid give no place on Earth, and
// so count last, or not at all.
func bestMarked(coordinates []*Array, axis cf.Axis, orRotated bool) (best []*Array) {
	bestClaim := -1
	for _, c := range coordinates {
		rotated := cf.IsRotated(c.Attrs())
		if c.Measures() != axis || rotated && !orRotated {
			continue
		}
		claim := 0
		for _, merit := range []bool{!rotated, len(c.Dims()) > 0, c.ds.isCoordinate(c.v)} {
			claim *= 2
			if merit {
				claim++
			}
		}
		if claim > bestClaim {
			best, bestClaim = nil, claim
		}
		if claim == bestClaim && !slices.ContainsFunc(best, func(b *Array) bool { return b.v == c.v }) {
			best = append(best, c)
		}
	}
	return best
}

// selector returns the decoded coordinate that a term of a selection names.
func (a *Array) selector(name string, auxiliaries []*Array) (*Array, error) {
	decoded := a.Decoded()
	c := decoded.coordinateNamed(name, auxiliaries)
	if v := a.ds.find(a.v.Fields, name); v != nil {
		c = decoded.field(v)
	}
	if c == nil || c.index {
		other, err := decoded.unlistedCoordinate(name, auxiliaries)
		if err != nil {
			return nil, err
		}
		if other != nil {
			c = other
		}
	}
	if c == nil {
		return nil, errkind.Errorf(errkind.ErrSelection, "%w", notFound("coordinate", name, append(a.coordinateNames(auxiliaries), namesOf(a.v.Fields)...)))
	}
	return c, c.whyNoSelector(name)
}

// whyNoSelector returns why a term cannot be compared with the array's values, or nil.
func (a *Array) whyNoSelector(name string) error {
	inCell := len(keptDims(a.axes[len(a.axes)-a.cell:]))
	switch rank := len(a.Dims()); {
	case a.err != nil:
		return a.err
	case rank == 0:
		return errkind.Errorf(errkind.ErrSelection, "%q has only one value here, so there is nothing to select from", name)
	case a.index:
		err := errkind.Errorf(errkind.ErrSelection, "dimension %q has no coordinates, only indices from 0 to %d", name, a.Len()-1)
		return errkind.WithHint(err, errkind.Setting("slice '"+display.Name(name)+"=…'"), "chooses by index")
	case inCell == rank:
		return errkind.Errorf(errkind.ErrSelection, "column %q now lies within one row, so it selects no rows", name)
	case inCell > 0:
		return errkind.WithHint(errkind.Errorf(errkind.ErrSelection, "column %q has several values in each row, so it selects no rows", name), "where", "can test one of them")
	case a.Type().Kind != value.Text && (!value.IsReal(a.Type().Number) || a.Type().Cell() != 1):
		return errkind.Errorf(errkind.ErrSelection, "%q holds values of type %v, which have no order", name, a.Type())
	}
	return nil
}

// unlistedCoordinate finds what a name means that is none of a's coordinates, or
// returns nil. It may be that of a longitude, latitude, level or time that the
// coordinates attribute omits. If no variable has it, it may be one of markedNames.
func (a *Array) unlistedCoordinate(name string, auxiliaries []*Array) (*Array, error) {
	if v := a.ds.near(a.group, name); v != nil && a.ds.header.Coordinates {
		if c := newArray(a.ds, v); canLabel(v) && c.liesAlong(a.axes) && c.Measures() != cf.NoAxis {
			return a.aligned(c), nil
		}
		return nil, nil
	}
	axis, ok := markedNames[name]
	if !ok {
		return nil, nil
	}
	candidates := a.Fields()
	for _, name := range a.coordinateNames(auxiliaries) {
		candidates = append(candidates, a.coordinateNamed(name, auxiliaries))
	}
	switch best := bestMarked(candidates, axis, false); len(best) {
	case 0:
		return nil, nil
	case 1:
		return best[0], nil
	default:
		names := make([]string, len(best))
		for i, c := range best {
			names[i] = c.Name()
		}
		return nil, errkind.Errorf(errkind.ErrSelection, "%q could mean any of %s: name one", name, display.Names(names))
	}
}
