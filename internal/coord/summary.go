package coord

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// An axisSummary is a coordinate of numbers or times, and what one pass over it found.
type axisSummary struct {
	Coordinate
	// origin is taken from 64-bit integers, so that those near it are exact as float64s.
	origin    int64
	hasOrigin bool

	n           int64      // values that are neither null nor NaN
	rises       int64      // those that are greater than the one before, and the first
	falls       int64      // those that are less than the one before
	least, most [2]float64 // each with the distinct value next to it
	finest      float64    // the shortest step between neighbours that differ
	widest      float64    // of longitudes, the longest step, the short way round
	ends        [2]float64 // the first value and the last
}

func summarize(ctx context.Context, c Coordinate) (*axisSummary, error) {
	inf := math.Inf(1)
	s := &axisSummary{Coordinate: c, least: [2]float64{inf, inf}, most: [2]float64{-inf, -inf}, finest: inf}
	last, isLongitude := -inf, s.isLongitude()
	err := s.each(ctx, func(_ int64, x float64) {
		s.n++
		if x > last {
			s.rises++
		} else if x < last {
			s.falls++
		}
		step := math.Abs(x - last)
		if x != last {
			s.finest = min(s.finest, step)
		}
		if s.n == 1 {
			s.ends[0] = x
		} else if isLongitude && step > s.widest {
			s.widest = max(s.widest, apart(0, step))
		}
		last, s.ends[1] = x, x
		if x != s.least[0] {
			s.least = [2]float64{min(x, s.least[0]), min(max(x, s.least[0]), s.least[1])}
		}
		if x != s.most[0] {
			s.most = [2]float64{max(x, s.most[0]), max(min(x, s.most[0]), s.most[1])}
		}
	})
	return s, err
}

// each visits the values that are neither null nor NaN, less the origin.
func (s *axisSummary) each(ctx context.Context, visit func(position int64, x float64)) error {
	var numbers []float64
	wide := s.Type.Number == datatype.Int64 && !s.isLongitude()
	return s.Scan(ctx, func(first int64, v *value.Values) {
		numbers = v.Float64s(s.Type, numbers)
		for i, x := range numbers {
			if math.IsNaN(x) {
				continue
			}
			if wide {
				whole := rawbytes.As[int64](v.Data)[i]
				if !s.hasOrigin {
					s.origin, s.hasOrigin = whole, true
				}
				x = s.fromOrigin(whole)
			}
			visit(first+int64(i), x)
		}
	})
}

func (s *axisSummary) fromOrigin(x int64) float64 {
	if x >= s.origin {
		return float64(uint64(x - s.origin))
	}
	return -float64(uint64(s.origin - x))
}

func (s *axisSummary) isTimestamp() bool {
	return s.Type.Kind == value.Time || s.Type.Kind == value.Date
}

func (s *axisSummary) isLongitude() bool { return s.Measures == cf.Longitude }

// descends goes by most of the steps, since longitudes may jump at the seam.
func (s *axisSummary) descends() bool { return 2*s.rises <= s.n }

// margins returns half the spacing at each end, which is as far as its cell reaches.
func (s *axisSummary) margins() (below, above float64) {
	if s.least[0] == s.most[0] {
		return 0, 0
	}
	return (s.least[1] - s.least[0]) / 2, (s.most[0] - s.most[1]) / 2
}

// covers reports whether an interval meets the cells from one end to the other.
func (s *axisSummary) covers(v interval) bool {
	below, above := s.margins()
	if math.IsInf(s.least[0], 0) || math.IsInf(s.most[0], 0) {
		below, above = 0, 0
	}
	slack := s.slack(v)
	return s.n > 0 && max(v.hi, v.start) >= s.least[0]-below-slack && min(v.lo, v.start) <= s.most[0]+above+slack
}

// slack is the rounding error within which a coordinate counts as equal to a
// number: 0.1·3 is 0.3, also if it was once a float32. It stays far below the
// finest step, since an axis may span many powers of ten, or hold a sentinel.
// A date has none, or a day would reach into the next.
func (s *axisSummary) slack(v interval) float64 {
	slack := min(0x1p-22*max(math.Abs(s.least[0]), math.Abs(s.most[0])), s.finest/100)
	if v.isDate || value.IsInteger(s.Type.Number) || math.IsInf(slack, 0) {
		return 0
	}
	return slack
}

// format writes one of the values as a user would, if possible as a date.
func (s *axisSummary) format(x float64, asDate bool) string {
	if axis := s.dateAxis(); axis != nil && asDate {
		if date, ok := s.dateOf(axis, x); ok {
			return strings.TrimSuffix(date.String(), "T00:00:00")
		}
	}
	switch t := s.Type; {
	case s.isTimestamp():
		return strings.TrimSuffix(t.TimeOf(s.origin+int64(x)).Format(time.RFC3339Nano), "T00:00:00Z")
	case t.Kind == value.Duration:
		return strconv.FormatFloat((float64(s.origin)+x)/float64(time.Second/t.Unit), 'f', -1, 64) + " s"
	case s.hasOrigin:
		return strconv.FormatInt(s.origin+int64(x), 10)
	case t.Number == datatype.Float32:
		return fmt.Sprint(float32(x))
	case value.IsInteger(t.Number):
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 15, 64)
}

// dateAxis returns what dates the values, or nil if they have no dates or those
// are simply the Gregorian ones of timestamps.
func (s *axisSummary) dateAxis() *calendar.Axis {
	if s.MixedCalendar && s.Type.Kind == value.Time {
		return &calendar.Axis{Calendar: calendar.Standard, Step: s.Type.Unit}
	}
	return s.Type.Calendar
}

func (s *axisSummary) dateOf(axis *calendar.Axis, x float64) (calendar.Date, bool) {
	if s.hasOrigin {
		return axis.DateOfInt(s.origin + int64(x))
	}
	return axis.Date(x)
}

// extent words the range of the values.
func (s *axisSummary) extent() string {
	name := display.Name(s.Name)
	if s.n == 0 {
		return name + " has no values"
	}
	runs, from, to := "runs", s.least[0], s.most[0]
	if s.jumps() {
		runs, from, to = "runs across the seam", s.ends[0], s.ends[1]
	}
	isNumber := s.Type.Kind == value.Number
	text := fmt.Sprintf("%s %s from %s to %s", name, runs, s.format(from, !isNumber), s.format(to, !isNumber))
	if s.Units != "" && isNumber {
		text += " " + display.Name(s.Units)
	}
	if axis := s.Type.Calendar; axis != nil {
		text += fmt.Sprintf(", which is %s to %s in the %v calendar", s.format(from, true), s.format(to, true), axis.Calendar)
	}
	return text
}

// refuse words an error of some kind about a term, and gives the range of the values.
func (s *axisSummary) refuse(kind error, text, problem string) error {
	return errkind.Errorf(kind, "%v %s: %s", Term{s.Name, text}, problem, s.extent())
}

func (s *axisSummary) outOfRange(text string) error {
	return s.refuse(errkind.ErrEmpty, text, "is out of range")
}
