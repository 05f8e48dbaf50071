package cf

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/value"
)

// TextGivesDates ends the note on times that stay numbers, if they have dates.
const TextGivesDates = "; --times text gives their dates"

// setClock makes timestamps of the times that those can hold. The others stay
// numbers, with a note that says why.
func (c conventions) setClock(coding *value.Coding) {
	units := Text(c.attrs, "units")
	if units == "" {
		// Cell bounds without units stay numbers, which their coordinate's units date.
		if parent := c.Group.parent(c.Variable); parent != nil {
			coding.Calendar, _ = timeAxis(Text(parent, "units"), parent)
		}
		return
	}
	if !calendar.IsTimeUnits(units) {
		return
	}
	axis, err := timeAxis(units, c.Group.calendarOwner(c.Variable, c.attrs))
	if err == nil {
		coding.Calendar = axis
		coding.Clock, err = clockOf(axis)
	}
	if err != nil {
		coding.StaysNumber = fmt.Sprintf("%v, so the times stay numbers in %q", err, units)
		if axis != nil {
			coding.StaysNumber += TextGivesDates
		}
		return
	}
	if c.Type == datatype.Int64 && !c.unsigned {
		// xarray writes numpy's NaT as it is, without a _FillValue.
		coding.Missing = append(coding.Missing, int64(math.MinInt64))
	}
}

// timeAxis reads units in the calendar that attrs name or define.
func timeAxis(units string, attrs value.Attrs) (*calendar.Axis, error) {
	c, err := calendarOf(attrs)
	if err != nil {
		return nil, err
	}
	return calendar.ParseUnits(units, c)
}

// calendarOf returns the calendar that month_lengths defines, or else the one
// that is named (CF 1.11, section 4.4.1).
func calendarOf(attrs value.Attrs) (calendar.Calendar, error) {
	name := Text(attrs, "calendar")
	named, known := calendar.Named(name)
	_, explicit := attrs.Get("month_lengths")
	switch {
	case explicit:
	case known:
		return named, nil
	case strings.EqualFold(name, "none"):
		return named, errors.New(`the calendar "none" has no dates`)
	default:
		return named, fmt.Errorf("the calendar %q is not one that CF defines", name)
	}
	leapYear, leapMonth := wholeNumbers(attrs, "leap_year"), wholeNumbers(attrs, "leap_month")
	if len(leapYear) == 0 {
		return calendar.Explicit(wholeNumbers(attrs, "month_lengths"), 0, 0)
	}
	const february = 2
	return calendar.Explicit(wholeNumbers(attrs, "month_lengths"), leapYear[0], append(leapMonth, february)[0])
}

// wholeNumbers returns an attribute's values, or nil unless all are small integers.
func wholeNumbers(attrs value.Attrs, name string) []int {
	numbers, _ := numbersOf(attrs, name)
	var whole []int
	for _, number := range numbers {
		x := asFloat(number)
		if x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 {
			return nil
		}
		whole = append(whole, int(x))
	}
	return whole
}

// clockOf returns the clock that makes timestamps of an axis's numbers, or why
// there is none.
func clockOf(axis *calendar.Axis) (*value.Clock, error) {
	if err := whyNoTimestamps(axis); err != nil {
		return nil, err
	}
	unit := time.Microsecond
	if axis.Step%unit != 0 { // which microseconds would cut short
		unit = time.Nanosecond
	}
	epoch, ok := checked.Mul(axis.Epoch.Seconds, int64(time.Second/unit))
	epoch, fits := checked.Add(epoch, axis.Epoch.Nanos/int64(unit))
	if !ok || !fits {
		return nil, errors.New("timestamps as fine as its unit do not reach its epoch")
	}
	return &value.Clock{Kind: value.Time, Unit: unit, Epoch: epoch, Step: int64(axis.Step / unit)}, nil
}

func whyNoTimestamps(axis *calendar.Axis) error {
	c := axis.Calendar
	switch name := c.String(); {
	case c == calendar.Proleptic && c.Date(axis.Epoch).Year == 0:
		return errors.New("programs differ on an epoch in year 0")
	case c.IsUnix():
		return nil
	case name == calendar.Standard.String():
		return errors.New("year 0 marks a climatology, not a real date")
	case name == calendar.Julian.String():
		return errors.New(`timestamps are Gregorian, and would show other dates than the calendar "julian" does`)
	case c == calendar.UTC:
		return errors.New(`the calendar "utc" counts leap seconds, which timestamps leave out`)
	case c == calendar.TAI:
		return errors.New(`the calendar "tai" is atomic time, which runs ahead of the UTC of timestamps`)
	}
	return fmt.Errorf("the calendar %q does not follow real dates", c)
}
