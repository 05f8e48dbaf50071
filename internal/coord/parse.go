package coord

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// An interval is what a user's value or range stands for, on a summary's scale.
type interval struct {
	lo, hi float64 // the least and the greatest value within it
	// start is where it begins. That differs from lo only for a date, which may
	// begin between two of the type's values.
	start  float64
	isDate bool
}

func point(x float64) interval { return interval{lo: x, hi: x, start: x} }

func (v interval) holds(x, slack float64) bool { return x >= v.lo-slack && x <= v.hi+slack }

// through returns the interval from the start of v to the end of w.
func (v interval) through(w interval) interval {
	return interval{lo: v.lo, hi: w.hi, start: v.start, isDate: v.isDate || w.isDate}
}

// errSyntax reports text that is not written as a value.
var errSyntax = calendar.ErrSyntax

// A request is the text of a term, understood: one value, or the ends of a range.
type request struct {
	from, to interval
	isRange  bool
}

// ascending returns the interval between the ends, whichever comes first.
func (r request) ascending() interval {
	if r.from.start <= max(r.to.hi, r.to.start) {
		return r.from.through(r.to)
	}
	return r.to.through(r.from)
}

// maxEnd is the most bytes in the first end of a range.
const maxEnd = 100

// parse reads VALUE or LOW:HIGH. Times have colons of their own, so it tries each
// colon in turn.
func (s *axisSummary) parse(text string) (request, error) {
	one, cause := s.parseValue(text)
	if cause == nil {
		return request{from: one, to: one}, nil
	}
	for i := range min(len(text), maxEnd) {
		if text[i] != ':' {
			continue
		}
		r, err := s.parseRange(strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+1:]))
		if err == nil {
			return r, nil
		}
		if errors.Is(cause, errSyntax) {
			cause = err
		}
	}
	problem := "is neither a number nor a range LOW:HIGH"
	switch {
	case !errors.Is(cause, errSyntax):
		problem = "is not valid, since " + cause.Error()
	case s.isTimestamp():
		problem = "is neither a time such as 1981-12-31T06:00 nor a range FROM:TO"
	case s.Type.Calendar != nil:
		problem = "is neither a number, a date such as 2001-02-28T06:00, nor a range FROM:TO"
	}
	return request{}, s.refuse(errkind.ErrSelection, text, problem)
}

// parseRange reads two ends, of which either may be absent.
func (s *axisSummary) parseRange(from, to string) (request, error) {
	r := request{from: point(math.Inf(-1)), to: point(math.Inf(1)), isRange: true}
	var fromErr, toErr error
	if from != "" {
		r.from, fromErr = s.parseValue(from)
	}
	if to != "" {
		r.to, toErr = s.parseValue(to)
	}
	switch {
	case errors.Is(fromErr, errSyntax) || errors.Is(toErr, errSyntax):
		return r, errSyntax
	case fromErr != nil:
		return r, fromErr
	case toErr == nil && from != "" && to != "" && r.from.isDate != r.to.isDate:
		return r, errors.New("one end is a date and the other a number (a year is written 2001-01:2001-12)")
	}
	return r, toErr
}

// parseValue reads one value. A date is the whole of the day, month or year that
// it names. On an axis of numbers, what can be a number is one.
func (s *axisSummary) parseValue(text string) (interval, error) {
	if s.isTimestamp() {
		return s.parseTimestamp(text)
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil && s.Type.Calendar != nil:
		return s.parseDate(s.Type.Calendar, text)
	case err != nil || math.IsNaN(x):
		return interval{}, errSyntax
	case s.Type.Kind == value.Duration:
		return point(s.fromSeconds(x)), nil
	case s.Type.Number == datatype.Float32 && math.Abs(x) <= math.MaxFloat32:
		x = float64(float32(x))
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && s.hasOrigin {
		return point(s.fromOrigin(whole)), nil
	}
	return point(x - float64(s.origin)), nil
}

// fromSeconds converts a duration in seconds, as they are printed.
func (s *axisSummary) fromSeconds(seconds float64) float64 {
	unit := s.Type.Unit
	// By way of decimals, 0.007 is exactly 7 ms.
	d, err := time.ParseDuration(strconv.FormatFloat(seconds, 'f', -1, 64) + "s")
	if err != nil {
		return seconds*float64(time.Second/unit) - float64(s.origin)
	}
	return s.fromOrigin(int64(d/unit)) + float64(d%unit)/float64(unit)
}

func (s *axisSummary) parseTimestamp(text string) (interval, error) {
	dates := calendar.Proleptic
	if axis := s.dateAxis(); axis != nil {
		dates = axis.Calendar
	}
	period, err := dates.Parse(text)
	first := s.ticksTo(period.First)
	return interval{lo: first, hi: s.ticksTo(period.Last), start: first, isDate: true}, err
}

// ticksTo returns the timestamp or the date that an instant lies in.
func (s *axisSummary) ticksTo(t calendar.Instant) float64 {
	if s.Type.Kind == value.Date {
		return math.Floor(float64(t.Seconds) / value.SecondsPerDay)
	}
	origin, unit := s.Type.TimeOf(s.origin), int64(s.Type.Unit)
	ticks := t.Nanos/unit - int64(origin.Nanosecond())/unit
	return float64(t.Seconds-origin.Unix())*float64(time.Second/s.Type.Unit) + float64(ticks)
}

// parseDate reads a date on an axis whose times stay numbers.
func (s *axisSummary) parseDate(axis *calendar.Axis, text string) (interval, error) {
	period, err := axis.Calendar.Parse(text)
	if err != nil {
		return interval{}, err
	}
	origin, ok := axis.InstantOfInt(s.origin)
	if !ok {
		return interval{}, errors.New("the numbers are too large to be dates")
	}
	fromOrigin := calendar.Axis{Calendar: axis.Calendar, Epoch: origin, Step: axis.Step}
	v := interval{start: fromOrigin.Number(period.First), isDate: true}
	switch {
	case value.IsInteger(s.Type.Number):
		lo, hi := fromOrigin.Ints(period)
		v.lo, v.hi = float64(lo), float64(hi)
	case s.Type.Number == datatype.Float32:
		lo, hi := fromOrigin.Floats32(period)
		v.lo, v.hi = float64(lo), float64(hi)
	default:
		v.lo, v.hi = fromOrigin.Floats(period)
	}
	return v, nil
}

// IsRange reports whether the text of a term on an axis of plain numbers is a range.
func IsRange(text string) bool { return strings.Contains(text, ":") }
