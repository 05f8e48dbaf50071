package model

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cftime"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A ruler is a 1-D coordinate of numbers or times, and what one pass over it found.
type ruler struct {
	array *Array
	typ   *Type
	// origin is taken from 64-bit integers, so that those near it are exact as float64s.
	origin    int64
	hasOrigin bool

	n           int64      // values that are neither null nor NaN
	rises       int64      // those that are greater than the one before
	falls       int64      // and those that are less
	least, most [2]float64 // each with the distinct value next to it
	finest      float64    // the shortest step between neighbours that differ
	widest      float64    // of longitudes, the longest, the short way round
	ends        [2]float64 // the first value and the last
}

func newRuler(ctx context.Context, a *Array) (*ruler, error) {
	inf := math.Inf(1)
	r := &ruler{array: a, typ: a.Type(), least: [2]float64{inf, inf}, most: [2]float64{-inf, -inf}, finest: inf}
	last, isLongitude := -inf, r.isLongitude()
	err := r.each(ctx, func(_ int64, x float64) {
		r.n++
		if x > last {
			r.rises++
		} else if x < last {
			r.falls++
		}
		if x != last {
			r.finest = min(r.finest, math.Abs(x-last))
		}
		if r.n == 1 {
			r.ends[0] = x
		} else if step := math.Abs(x - last); isLongitude && step > r.widest {
			r.widest = max(r.widest, apart(0, step))
		}
		last, r.ends[1] = x, x
		if x != r.least[0] {
			r.least = [2]float64{min(x, r.least[0]), min(max(x, r.least[0]), r.least[1])}
		}
		if x != r.most[0] {
			r.most = [2]float64{max(x, r.most[0]), max(min(x, r.most[0]), r.most[1])}
		}
	})
	return r, err
}

// each visits the values that are neither null nor NaN.
func (r *ruler) each(ctx context.Context, visit func(position int64, x float64)) error {
	var numbers []float64
	wide := r.typ.Number == datatype.Int64 && !r.isLongitude()
	return r.array.Scan(ctx, func(first int64, v *Values) {
		numbers = v.Float64s(r.typ, numbers)
		for i, x := range numbers {
			if math.IsNaN(x) {
				continue
			}
			if wide {
				whole := rawbytes.As[int64](v.Data)[i]
				if !r.hasOrigin {
					r.origin, r.hasOrigin = whole, true
				}
				x = r.fromOrigin(whole)
			}
			visit(first+int64(i), x)
		}
	})
}

func (r *ruler) fromOrigin(x int64) float64 {
	if x >= r.origin {
		return float64(uint64(x - r.origin))
	}
	return -float64(uint64(r.origin - x))
}

func (r *ruler) isTime() bool { return r.typ.Kind == Time || r.typ.Kind == Date }

// descends goes by most of the steps, since longitudes may jump at the seam.
func (r *ruler) descends() bool { return 2*r.rises <= r.n }

// jumps reports whether a grid's longitudes run one way, but for one jump at the
// seam, as in 356, 358, 0, 2.
func (r *ruler) jumps() bool {
	east, west := r.falls == 1 && r.ends[1] < r.ends[0], r.rises == 2 && r.ends[1] > r.ends[0]
	return (east || west) && r.n > 2 && r.most[0]-r.least[0] > turn/2 && r.isLongitude() && r.array.ds.isCoordinate(r.array.v)
}

// margins returns half the spacing at each end, which is as far as its cell reaches.
func (r *ruler) margins() (below, above float64) {
	if r.least[0] == r.most[0] {
		return 0, 0
	}
	return (r.least[1] - r.least[0]) / 2, (r.most[0] - r.most[1]) / 2
}

// covers reports whether an interval meets the cells from one end to the other.
func (r *ruler) covers(v interval) bool {
	below, above := r.margins()
	if math.IsInf(r.least[0], 0) || math.IsInf(r.most[0], 0) {
		below, above = 0, 0
	}
	return r.n > 0 && v.hi >= r.least[0]-below-r.slack() && v.lo <= r.most[0]+above+r.slack()
}

// slack is the rounding error within which a coordinate counts as equal to a
// number: 0.1·3 is 0.3, also if it was once a float32. It stays far below the
// finest step, since an axis may span many powers of ten, or hold a sentinel.
func (r *ruler) slack() float64 {
	slack := min(0x1p-22*max(math.Abs(r.least[0]), math.Abs(r.most[0])), r.finest/100)
	if r.isTime() || value.IsInteger(r.typ.Number) || math.IsInf(slack, 0) {
		return 0
	}
	return slack
}

// An interval is what a user's value or range stands for, on a ruler's scale.
type interval struct{ lo, hi float64 }

// parse reads one value. A date is the whole of the day, month or year that it names.
func (r *ruler) parse(text string) (interval, bool) {
	if r.isTime() {
		stamp, ok := cftime.Parse(text)
		first, last, exists := stamp.Period()
		return interval{r.fromTime(first), math.Floor(r.fromTime(last))}, ok && exists
	}
	if r.typ.Kind == Duration {
		x, ok := r.parseSeconds(text)
		return interval{x, x}, ok
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && r.hasOrigin {
		return interval{r.fromOrigin(whole), r.fromOrigin(whole)}, true
	}
	x, err := strconv.ParseFloat(text, 64)
	if r.typ.Number == datatype.Float32 && math.Abs(x) <= math.MaxFloat32 {
		x = float64(float32(x))
	}
	x -= float64(r.origin)
	return interval{x, x}, err == nil && !math.IsNaN(x)
}

// parseSeconds reads a duration in seconds, as they are printed.
func (r *ruler) parseSeconds(text string) (float64, bool) {
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(seconds) {
		return 0, false
	}
	// By way of decimals, 0.007 is exactly 7 ms.
	d, err := time.ParseDuration(strconv.FormatFloat(seconds, 'f', -1, 64) + "s")
	if err != nil {
		return seconds*float64(time.Second/r.typ.Unit) - float64(r.origin), true
	}
	return r.fromOrigin(int64(d/r.typ.Unit)) + float64(d%r.typ.Unit)/float64(r.typ.Unit), true
}

func (r *ruler) fromTime(t time.Time) float64 {
	if r.typ.Kind == Date {
		return math.Floor(float64(t.Unix()) / value.SecondsPerDay)
	}
	origin := r.typ.TimeOf(r.origin)
	units := int64(t.Nanosecond()-origin.Nanosecond()+1e9)/int64(r.typ.Unit) - int64(time.Second/r.typ.Unit)
	return float64(t.Unix()-origin.Unix())*float64(time.Second/r.typ.Unit) + float64(units)
}

// parseRange reads LOW:HIGH, of which either may be absent. Times have colons
// of their own, so it tries each in turn.
func (r *ruler) parseRange(text string) (from, to interval, ok bool) {
	end := func(text string, open float64) (interval, bool) {
		if text = strings.TrimSpace(text); text == "" {
			return interval{open, open}, true
		}
		return r.parse(text)
	}
	for i := range min(len(text), 100) {
		if text[i] == ':' {
			from, fromOK := end(text[:i], math.Inf(-1))
			to, toOK := end(text[i+1:], math.Inf(1))
			if fromOK && toOK {
				return from, to, true
			}
		}
	}
	return from, to, false
}

func (r *ruler) format(x float64) string {
	switch {
	case r.isTime():
		return strings.TrimSuffix(r.typ.TimeOf(r.origin+int64(x)).Format(time.RFC3339Nano), "T00:00:00Z")
	case r.typ.Kind == Duration:
		return strconv.FormatFloat((float64(r.origin)+x)/float64(time.Second/r.typ.Unit), 'f', -1, 64) + " s"
	case r.hasOrigin:
		return strconv.FormatInt(r.origin+int64(x), 10)
	case r.typ.Number == datatype.Float32:
		return fmt.Sprint(float32(x))
	case value.IsInteger(r.typ.Number):
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 15, 64)
}

// refuse words an error about a term, and gives the ruler's range.
func (r *ruler) refuse(term, problem string) error {
	extent := "has no values"
	if r.jumps() {
		extent = fmt.Sprintf("runs across the seam from %s to %s", r.format(r.ends[0]), r.format(r.ends[1]))
	} else if r.n > 0 {
		extent = fmt.Sprintf("runs from %s to %s", r.format(r.least[0]), r.format(r.most[0]))
	}
	if units := r.array.Units(); r.n > 0 && units != "" && r.typ.Kind == Number {
		extent += " " + plain(units)
	}
	name := plain(r.array.Name())
	return r.array.ds.wrap(Errorf(ErrSelection, "%s=%s %s: %s %s", name, term, problem, name, extent))
}

// isLongitude follows CF 1.11, section 4.2, and else goes by the name.
func (r *ruler) isLongitude() bool {
	units := strings.ToLower(r.array.Units())
	standard, _ := r.array.Attrs().Text("standard_name")
	named := slices.Contains([]string{"lon", "long", "longitude"}, strings.ToLower(r.array.Name())) || strings.HasSuffix(standard, "longitude")
	rest, degrees := strings.CutPrefix(units, "degree")
	rest = strings.TrimLeft(strings.TrimPrefix(rest, "s"), "_ ")
	east := degrees && (rest == "east" || rest == "e")
	return !r.isTime() && (east || named && (units == "" || strings.HasPrefix(units, "deg")))
}
