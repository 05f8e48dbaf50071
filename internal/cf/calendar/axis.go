package calendar

import (
	"math"
	"math/big"
	"time"

	"github.com/dtio/dtio/internal/checked"
)

// An Axis gives the number x the instant Epoch + x·Step of its calendar.
type Axis struct {
	Calendar Calendar
	Epoch    Instant
	Step     time.Duration // positive
}

// Date returns the date of a number, and whether it has one. It rounds to the
// microsecond, unless the axis's step is finer.
func (a *Axis) Date(x float64) (Date, bool) {
	t, ok := a.Instant(x)
	return a.Calendar.Date(t), ok
}

// DateOfInt is Date for a whole number, which it takes exactly.
func (a *Axis) DateOfInt(x int64) (Date, bool) {
	t, ok := a.InstantOfInt(x)
	return a.Calendar.Date(t), ok
}

// InstantOfInt returns the instant of a whole number, and whether that lies
// within some 500 million years of 1970.
func (a *Axis) InstantOfInt(x int64) (Instant, bool) {
	stepSeconds, stepNanos := int64(a.Step/time.Second), int64(a.Step%time.Second)
	seconds, ok := checked.Mul(x, stepSeconds)
	// Taken in two parts, x times the nanoseconds cannot overflow.
	billions, rest := floorDiv(x, nanosPerSecond)
	seconds, fits := checked.Add(seconds, billions*stepNanos)
	if !ok || !fits || seconds < -maxSeconds || seconds > maxSeconds {
		return Instant{}, false
	}
	return a.Epoch.add(seconds, rest*stepNanos), true
}

// Instant is InstantOfInt for any number. It scales the fraction apart from
// the rest, since a float64 cannot count the microseconds since year 1.
func (a *Axis) Instant(x float64) (Instant, bool) {
	whole, fraction := math.Modf(x)
	if !(math.Abs(whole) < 1<<63) {
		return Instant{}, false
	}
	t, ok := a.InstantOfInt(int64(whole))
	tick := a.resolution()
	ticks := fraction * float64(a.Step/tick)
	near := t.add(0, int64(math.Round(ticks))*int64(tick))
	if a.Step >= time.Second {
		// Less than a microsecond from a whole second is a rounding error, as in cftime.
		for _, other := range [...]float64{math.Floor(ticks), math.Ceil(ticks)} {
			if u := t.add(0, int64(other)*int64(tick)); u.Nanos == 0 {
				near = u
			}
		}
	}
	return near, ok
}

func (a *Axis) resolution() time.Duration {
	if a.Step%time.Microsecond != 0 {
		return time.Nanosecond
	}
	return time.Microsecond
}

// steps returns the exact number of an instant.
func (a *Axis) steps(t Instant) *big.Rat {
	nanos := big.NewInt(t.Seconds - a.Epoch.Seconds)
	nanos.Mul(nanos, big.NewInt(nanosPerSecond)).Add(nanos, big.NewInt(t.Nanos-a.Epoch.Nanos))
	return new(big.Rat).SetFrac(nanos, big.NewInt(int64(a.Step)))
}

// Number returns the float64 that is nearest to an instant.
func (a *Axis) Number(t Instant) float64 {
	x, _ := a.steps(t).Float64()
	return x
}

// Floats returns the least and the greatest float64 that stand for instants in
// a period. Those that miss it only by rounding are among them.
func (a *Axis) Floats(p Period) (lo, hi float64) {
	rounding := int64(a.resolution()) / 2
	lo = a.Number(p.First.add(0, -rounding))
	if p.First == p.Last {
		return lo, a.Number(p.Last.add(0, rounding))
	}
	return lo, math.Nextafter(a.Number(p.Last.add(0, 1-rounding)), math.Inf(-1))
}

// Floats32 is Floats for numbers that have been rounded to float32.
func (a *Axis) Floats32(p Period) (lo, hi float32) {
	first, last := a.Floats(p)
	if p.First == p.Last {
		return float32(first), float32(last)
	}
	next := float32(a.Number(p.Last.add(0, 1)))
	return float32(first), math.Nextafter32(next, float32(math.Inf(-1)))
}

// Ints returns the least and the greatest whole number in a period. If there
// is none, lo is greater than hi. Beyond an int64 each is the nearest int64.
func (a *Axis) Ints(p Period) (lo, hi int64) {
	first, last := a.steps(p.First), a.steps(p.Last)
	up := new(big.Int).Div(first.Num(), first.Denom()) // which rounds down
	if !first.IsInt() {
		up.Add(up, big.NewInt(1))
	}
	return clamped(up), clamped(new(big.Int).Div(last.Num(), last.Denom()))
}

func clamped(x *big.Int) int64 {
	switch {
	case x.IsInt64():
		return x.Int64()
	case x.Sign() < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}
