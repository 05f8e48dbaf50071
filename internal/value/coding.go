package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
)

// A Coding says what stored numbers mean. Its steps apply in the order of its
// fields, and the zero Coding leaves them as they are. Its numbers of type any
// are each an int64, a uint64 or a float64.
type Coding struct {
	// Unsigned reads signed integers as unsigned ones.
	Unsigned bool
	// Missing lists the values that mean null. They are rounded to a float's
	// type; one that an integer type cannot hold matches nothing. A Numeral or a
	// Text is also null if its text, without blanks around it, is a string listed here.
	Missing []any
	// Min and Max, unless nil, bound the valid values inclusively.
	Min, Max any
	// FlipSign adds half the range to a signed integer, or takes it from an
	// unsigned one, exactly: FITS's way to store the other signedness.
	FlipSign bool
	// Scaled makes the value stored·Scale + Offset.
	Scaled        bool
	Scale, Offset float64
	// Single says that Scale and Offset are float32s. So then is the result, if
	// the stored type has at most 16 bits; otherwise it is a float64.
	Single bool
	// ScaledMin and ScaledMax, unless nil, bound the valid values once scaled.
	ScaledMin, ScaledMax any
	// Clock, unless nil, makes the values times.
	Clock *Clock
	// Calendar, unless nil, gives the numbers dates, also where there is no Clock.
	Calendar *calendar.Axis
	// Times is the form that times take.
	Times TimeForm
	// Labels, unless nil, makes integers text, as in an enumeration. One without a
	// label is null. A uint64 is listed as the int64 with the same bits.
	Labels map[int64]string

	Notes []string // for the user
	// StaysNumber is a note that says why times are left as numbers, or "".
	StaysNumber string
	// RangeAttrs names the attributes that give the bounds, for a note.
	RangeAttrs []string
}

// Fingerprint is the same for codings that give stored numbers the same values.
func (c Coding) Fingerprint() string {
	clock, dates := c.Clock, c.Calendar
	c.Clock, c.Calendar, c.Notes, c.StaysNumber, c.RangeAttrs = nil, nil, nil, "", nil
	return fmt.Sprint(c, clock, dates)
}

// A Clock turns a number x into the time Epoch + x·Step.
type Clock struct {
	Kind        Kind          // Time, Date or Duration
	Unit        time.Duration // of Epoch, Step and the result; days for a Date
	Epoch, Step int64
	// Months makes x·Step a count of months since 1970, and the result the
	// Date on which that month starts.
	Months bool
}

// numpyClocks has the units of datetime64 that a timestamp or a date can hold.
var numpyClocks = map[string]Clock{
	"Y":  {Kind: Date, Step: 12, Months: true},
	"M":  {Kind: Date, Step: 1, Months: true},
	"W":  {Kind: Date, Step: 7},
	"D":  {Kind: Date, Step: 1},
	"h":  {Kind: Time, Unit: time.Second, Step: 3600},
	"m":  {Kind: Time, Unit: time.Second, Step: 60},
	"s":  {Kind: Time, Unit: time.Second, Step: 1},
	"ms": {Kind: Time, Unit: time.Millisecond, Step: 1},
	"us": {Kind: Time, Unit: time.Microsecond, Step: 1},
	"ns": {Kind: Time, Unit: time.Nanosecond, Step: 1},
}

// SecondsPerDay is the length of a Date's unit.
const SecondsPerDay = 24 * 60 * 60

// NumpyTime returns the coding of numpy's datetime64 or timedelta64 in a unit
// such as "ns", "D" or "10s". Units that no time type holds stay numbers.
func NumpyTime(unit string, duration bool) (Coding, error) {
	coding := Coding{Missing: []any{int64(math.MinInt64)}} // NaT
	name := strings.TrimLeft(unit, "0123456789")
	clock, known := numpyClocks[name]
	if name == "ps" || name == "fs" || name == "as" || unit == "" || duration && clock.Months {
		coding.Notes = []string{fmt.Sprintf("no time type has the unit %q, so its values stay numbers", unit)}
		return coding, nil
	}
	if duration {
		if clock.Kind == Date {
			clock.Unit, clock.Step = time.Second, clock.Step*SecondsPerDay
		}
		clock.Kind = Duration
	}
	if digits := strings.TrimSuffix(unit, name); digits != "" && known {
		multiple, err := strconv.ParseInt(digits, 10, 64)
		clock.Step, known = checked.Mul(clock.Step, multiple)
		known = known && err == nil && multiple > 0
	}
	if !known {
		return Coding{}, errkind.Errorf(errkind.ErrMalformed, "%q is not a unit of time", unit)
	}
	coding.Clock = &clock
	return coding, nil
}

// A count of months beyond maxMonths is no int32 of days.
const maxMonths = math.MaxInt32 / 31

// at returns the time of a whole number, and whether the result's type holds it.
func (c *Clock) at(x int64) (int64, bool) {
	span, ok := checked.Mul(x, c.Step)
	t, fits := checked.Add(c.Epoch, span)
	if c.Months {
		if !ok || t < -maxMonths || t > maxMonths {
			return 0, false
		}
		t = time.Date(1970, time.Month(t+1), 1, 0, 0, 0, 0, time.UTC).Unix() / SecondsPerDay
	}
	return t, ok && fits && (c.Kind != Date || t == int64(int32(t)))
}

// near returns the time nearest to a number. It scales the fraction apart from
// the rest, since a float64 cannot count the microseconds since year 1.
func (c *Clock) near(x float64) (int64, bool) {
	whole, fraction := math.Modf(x)
	if math.Abs(whole) >= 1<<63 {
		return 0, false
	}
	t, ok := c.at(int64(whole))
	t, fits := checked.Add(t, int64(math.Round(fraction*float64(c.Step))))
	return t, ok && fits
}

// TimeOf returns the instant of a value of type Time or Date.
func (t *Type) TimeOf(x int64) time.Time {
	if t.Kind == Date {
		return time.Unix(x*SecondsPerDay, 0).UTC()
	}
	perSecond := int64(time.Second / t.Unit)
	return time.Unix(x/perSecond, x%perSecond*int64(t.Unit)).UTC()
}
