package value

import (
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// halfOps serves float16s by way of float32s.
type halfOps struct{ singles ops[float32] }

// asSingles returns float16s as float32s, in buf if they fit.
func asSingles(buf, halves []byte) []byte {
	buf = storage.Sized(buf, 2*int64(len(halves)))
	singles := rawbytes.As[float32](buf)
	for i, h := range rawbytes.As[uint16](halves) {
		singles[i] = fromHalf(h)
	}
	return buf
}

func (h halfOps) masker(missing []any, lo, hi any) masker {
	rounded := make([]any, len(missing))
	for i, number := range missing {
		rounded[i] = nearestHalf(number)
	}
	singles := h.singles.masker(rounded, nearestHalf(lo), nearestHalf(hi))
	if singles == nil {
		return nil
	}
	return halfMasker{singles}
}

type halfMasker struct{ singles masker }

func (m halfMasker) mask(v *Values, halves []byte) { m.singles.mask(v, asSingles(nil, halves)) }

// nearestHalf rounds a number to the digits of a float16. One beyond their range stays beyond it.
func nearestHalf(number any) any {
	x, ok := asFloat(number)
	if !ok {
		return number
	}
	const digits, leastPower = 11, -24
	_, exponent := math.Frexp(x)
	power := max(exponent-digits, leastPower)
	return math.Ldexp(math.RoundToEven(math.Ldexp(x, -power)), power)
}

func (halfOps) widen(dst []float64, src []byte) {
	for i, h := range rawbytes.As[uint16](src)[:len(dst)] {
		dst[i] = float64(fromHalf(h))
	}
}

func (h halfOps) scale32(dst []float32, src []byte, scale, offset float64) {
	h.singles.scale32(dst, asSingles(nil, src), scale, offset)
}

func (h halfOps) scale64(dst []float64, src []byte, scale, offset float64) {
	h.singles.scale64(dst, asSingles(nil, src), scale, offset)
}

func (h halfOps) times(v *Values, dst []int64, src []byte, clock *Clock) (any, bool) {
	return h.singles.times(v, dst, asSingles(nil, src), clock)
}

func (h halfOps) convert(v *Values, dst []byte, to *datatype.Type, src []byte) (any, int) {
	v.scratch = asSingles(v.scratch, src)
	return h.singles.convert(v, dst, to, v.scratch)
}

// fromHalf returns the value of an IEEE binary16.
func fromHalf(h uint16) float32 {
	sign, rest := uint32(h&0x8000)<<16, uint32(h&0x7FFF)<<13
	if h&0x7C00 == 0x7C00 {
		return math.Float32frombits(sign | rest | 0x7F800000)
	}
	return math.Float32frombits(sign|rest) * 0x1p112 // the difference of the biases
}
