package reduce

import (
	"math"
	"math/bits"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A tally is what is kept of each cell's values.
type tally struct {
	method Method
	// exact says that the values are integers, and unsigned that they are uint64s.
	exact, unsigned bool
}

func (j *job) tallying() tally {
	number := j.input.Type().Number
	return tally{j.Method, isWhole(number) && j.weights == nil, number == datatype.Uint64}
}

func isWhole(number *datatype.Type) bool { return value.IsInteger(number) || number == datatype.Bool }

// totals have an entry for each cell of a box.
type totals struct {
	tally
	// counts has the number of values or, of a weighted mean, the sum of their weights.
	counts []float64
	floats []float64 // the sum or the extreme
	// An exact sum has 128 bits, in two's complement. An extreme has only the low ones.
	low  []uint64
	high []int64
}

func zeroed[T any](s []T, n int64) []T {
	s = slices.Grow(s[:0], int(n))[:n]
	clear(s)
	return s
}

func (t *totals) reset(of tally, cells int64) {
	t.tally, t.counts = of, zeroed(t.counts, cells)
	if of.exact {
		t.low, t.high = zeroed(t.low, cells), zeroed(t.high, cells)
	} else {
		t.floats = zeroed(t.floats, cells)
	}
}

func (t *totals) isExtreme() bool { return t.method == Min || t.method == Max }

// takeFloat takes in a candidate for a cell's extreme.
func (t *totals) takeFloat(cell int, x float64) {
	if t.counts[cell] == 0 || t.method == Min && x < t.floats[cell] || t.method == Max && x > t.floats[cell] {
		t.floats[cell], t.counts[cell] = x, 1
	}
}

func (t *totals) takeInteger(cell int, x uint64) {
	less := int64(x) < int64(t.low[cell])
	if t.unsigned {
		less = x < t.low[cell]
	}
	if t.counts[cell] == 0 || less == (t.method == Min) {
		t.low[cell], t.counts[cell] = x, 1
	}
}

func (t *totals) addInteger(cell int, low uint64, high int64, count float64) {
	var carry uint64
	t.low[cell], carry = bits.Add64(t.low[cell], low, 0)
	t.high[cell] += high + int64(carry)
	t.counts[cell] += count
}

// merge takes in a range of another's cells.
func (t *totals) merge(other *totals, from, to int) {
	for cell := from; cell < to; cell++ {
		switch {
		case !t.isExtreme() && !t.exact:
			t.floats[cell] += other.floats[cell]
			t.counts[cell] += other.counts[cell]
		case other.counts[cell] == 0:
		case !t.exact:
			t.takeFloat(cell, other.floats[cell])
		case t.isExtreme():
			t.takeInteger(cell, other.low[cell])
		default:
			t.addInteger(cell, other.low[cell], other.high[cell], other.counts[cell])
		}
	}
}

// adder returns what takes in lines of the scratch's values, which are of a type.
func (s *scratch) adder(of *value.Type, weighted bool) func(line) {
	switch {
	case s.exact:
		s.integers = s.values.Int64s(of, s.integers)
		return s.addIntegers
	case of.Number == datatype.Float32 && !weighted && !s.isExtreme():
		singles := rawbytes.As[float32](s.values.Data)
		return func(l line) { addFloats(&s.totals, singles[l.first:][:l.n], l) }
	}
	s.floats = s.values.Float64s(of, s.floats)
	switch {
	case weighted:
		return s.addWeighted
	case s.isExtreme():
		return s.takeFloats
	}
	return func(l line) { addFloats(&s.totals, s.floats[l.first:][:l.n], l) }
}

func step(moves bool) int {
	if moves {
		return 1
	}
	return 0
}

// addFloats adds a line's values to their cells one by one, so that the sums do not
// depend on where lines end.
func addFloats[F float32 | float64](t *totals, values []F, l line) {
	if l.cellsMove {
		sums, counts := t.floats[l.cell:][:len(values)], t.counts[l.cell:][:len(values)]
		for i, x := range values {
			if !math.IsNaN(float64(x)) {
				sums[i] += float64(x)
				counts[i]++
			}
		}
		return
	}
	sum, count := t.floats[l.cell], 0
	for _, x := range values {
		if !math.IsNaN(float64(x)) {
			sum += float64(x)
			count++
		}
	}
	t.floats[l.cell] = sum
	t.counts[l.cell] += float64(count)
}

func (s *scratch) addWeighted(l line) {
	cell, weight := l.cell, l.weight
	for _, x := range s.floats[l.first:][:l.n] {
		if w := s.weights[weight]; !math.IsNaN(x) && !math.IsNaN(w) {
			s.totals.floats[cell] += float64(x * w) // rounded, as a fused multiply-add would not
			if s.method == Sum {
				w = 1
			}
			s.counts[cell] += w
		}
		cell, weight = cell+step(l.cellsMove), weight+step(l.weightsMove)
	}
}

func (s *scratch) takeFloats(l line) {
	for i, x := range s.floats[l.first:][:l.n] {
		if !math.IsNaN(x) {
			s.takeFloat(l.cell+i*step(l.cellsMove), x)
		}
	}
}

func (s *scratch) addIntegers(l line) {
	for i, x := range s.integers[l.first:][:l.n] {
		switch cell := l.cell + i*step(l.cellsMove); {
		case s.values.IsNull(l.first + i):
		case s.isExtreme():
			s.takeInteger(cell, uint64(x))
		case s.unsigned:
			s.addInteger(cell, uint64(x), 0, 1)
		default:
			s.addInteger(cell, uint64(x), x>>63, 1)
		}
	}
}
