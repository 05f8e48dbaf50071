package plot

import (
	"fmt"
	"math"
	"strconv"
)

type tick struct {
	value float64
	label string
}

// numberTicks returns at most about n round values within r. With whole, they
// are integers.
func numberTicks(r Range, n int, whole bool) []tick {
	low, high := min(r.Low, r.High), max(r.Low, r.High)
	step := roundStep(high/float64(n) - low/float64(n))
	if whole {
		step = max(step, 1)
	}
	return ticksAtSteps(r, n, step)
}

// ticksAtSteps returns the multiples of a step within r, which spans at most n steps.
func ticksAtSteps(r Range, n int, step float64) []tick {
	low, high := min(r.Low, r.High), max(r.Low, r.High)
	largest := max(math.Abs(low), math.Abs(high))
	first := math.Ceil(low/step - 1e-9)
	var ticks []tick
	for i := range n + 2 {
		v := (first + float64(i)) * step
		if !isFinite(v) || v-high > step*1e-9 {
			break
		}
		if len(ticks) == 0 || v != ticks[len(ticks)-1].value {
			ticks = append(ticks, tick{v, numberLabel(v, step, largest)})
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= rough {
			return m * power
		}
	}
	return 10 * power
}

// numberLabel prints v with the digits that tell it from its neighbours.
func numberLabel(v, step, largest float64) string {
	magnitude := func(x float64) int { return int(math.Floor(math.Log10(x) + 1e-9)) }
	switch {
	case v == 0:
		return "0"
	case largest >= 1e8 || largest < 1e-4:
		return strconv.FormatFloat(v, 'e', min(max(magnitude(largest)-magnitude(step), 0), 16), 64)
	}
	return strconv.FormatFloat(v, 'f', max(-magnitude(step), 0), 64)
}

// turnTicks is numberTicks for degrees that are labelled from 0 up to 360, also
// where the range runs across that seam.
func turnTicks(r Range, n int) []tick {
	rough := math.Abs(r.High-r.Low) / float64(n)
	step := roundStep(rough)
	if step > 20 { // 50 and 100 do not divide a turn
		step = 30 * math.Ceil(rough/30)
	}
	ticks := ticksAtSteps(r, n, step)
	for i, t := range ticks {
		ticks[i].label = numberLabel(t.value-turn*math.Floor(t.value/turn), step, turn)
	}
	return ticks
}

// logTicks returns at most about n round values within a range of common logarithms.
func logTicks(r Range, n int) []tick {
	low, high := min(r.Low, r.High), max(r.Low, r.High)
	if high-low < 1 {
		ticks := numberTicks(Range{math.Pow(10, low), min(math.Pow(10, high), math.MaxFloat64)}, n, false)
		for i := range ticks {
			ticks[i].value = math.Log10(ticks[i].value)
		}
		return ticks
	}
	digits, decades := []int{1}, math.Ceil((high-low)/float64(n))
	if 3*(high-low) <= float64(n) || high-low < 2 {
		digits = []int{1, 2, 5}
	}
	var ticks []tick
	for power := decades * math.Floor(low/decades); power <= high+1e-9; power += decades {
		for _, digit := range digits {
			v := power + math.Log10(float64(digit))
			if v < low-1e-9 || v > high+1e-9 {
				continue
			}
			label := fmt.Sprintf("%de%+03d", digit, int(power))
			if low > -5 && high < 7 {
				label = strconv.FormatFloat(math.Pow(10, v), 'f', max(-int(power), 0), 64)
			}
			ticks = append(ticks, tick{v, label})
		}
	}
	return ticks
}
