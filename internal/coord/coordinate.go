package coord

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

// A Coordinate is the values that a selection is compared with.
type Coordinate struct {
	Name, Units string
	// Type is text, or else a real number or a time.
	Type     *value.Type
	Len      int64
	Measures cf.Axis
	// OwnsDimension says that the values are those of a grid's axis, and not of
	// stations or rows that merely lie along a dimension.
	OwnsDimension bool
	// MixedCalendar makes a date before 15 October 1582 a Julian one, also if the
	// values are timestamps.
	MixedCalendar bool
	// Scan hands the values to visit in order, a batch at a time.
	Scan func(ctx context.Context, visit func(first int64, v *value.Values)) error
}

// A Term is one NAME=TEXT of a selection.
type Term struct{ Name, Text string }

func (t Term) String() string { return display.Name(t.Name) + "=" + t.Text }

// A Pick is the positions that a selection takes along one dimension.
type Pick struct {
	Runs   []grid.Run
	Single bool   // there is one position, and the dimension is dropped
	Note   string // for the user, or ""
}

func single(position int64) Pick {
	return Pick{Runs: []grid.Run{grid.Range(position, 1)}, Single: true}
}

// Choose resolves a value or a range on a coordinate of one dimension. A range
// includes both ends; one value takes the nearest.
func Choose(ctx context.Context, c Coordinate, text string) (Pick, error) {
	choose := chooseByValue
	if c.Type.Kind == value.Text {
		choose = chooseByText
	}
	p, err := choose(ctx, c, text)
	if p.Note != "" {
		p.Note = fmt.Sprintf("%v: %s", Term{c.Name, text}, p.Note)
	}
	return p, err
}

// noteOnValue says what a single value took: the nearest, unless that is "", and
// the first of so many equal ones.
func noteOnValue(nearest string, matches int64) string {
	const others = "--where takes them all"
	switch {
	case matches > 1 && nearest != "":
		return fmt.Sprintf("took the nearest, %s, and of that the first of %s matches; %s", nearest, display.Thousands(matches), others)
	case matches > 1:
		return fmt.Sprintf("took the first of %s matches; %s", display.Thousands(matches), others)
	case nearest != "":
		return "took the nearest, " + nearest
	}
	return ""
}
