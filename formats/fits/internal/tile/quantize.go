package tile

import (
	"math"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A Dither is a way to spread the errors of quantizing (FITS 4.0, section 10.2.1).
type Dither uint8

// The dithers. The second also keeps zeros exact.
const (
	NoDither Dither = iota
	Dither1
	Dither2
)

// exactZero is the integer that stands for 0.0 under Dither2, in CFITSIO and astropy.
const exactZero = math.MinInt32 + 2

const ditherLen = 10000

// ditherTable has Park and Miller's numbers (FITS 4.0, appendix I). Every writer
// keeps them as float32, and the rounding shows in the pixels.
var ditherTable = sync.OnceValue(func() *[ditherLen]float32 {
	const multiplier, modulus = 16807, math.MaxInt32
	table, seed := new([ditherLen]float32), int64(1)
	for i := range table {
		seed = seed * multiplier % modulus
		table[i] = float32(float64(seed) / modulus)
	}
	return table
})

// dequantize turns the integers of the tile with a number into floats.
func (m *Image) dequantize(w *workspace, dst, src samples, tile *numbers, number int64) error {
	if src.typ != datatype.Int32 {
		narrow := samples{datatype.Int32, sized(&w.quantized, 4*int64(src.len()))}
		if m.Codec.Name == HCompress {
			// Only a null, blurred by the loss, overshoots 32 bits. Clipped, it would pass
			// for a pixel. Wrapped, as in CFITSIO and astropy, it is far from them all.
			codes := rawbytes.As[int32](narrow.data)
			for i, x := range rawbytes.As[int64](src.data) {
				codes[i] = int32(x)
			}
		} else if err := convert(narrow, src, false); err != nil {
			return err
		}
		src = narrow
	}
	q := quantizer{numbers: *tile, dither: m.Dither, null: math.MaxInt64}
	if m.Blank.Exists {
		q.null = int64(tile.blank)
	}
	q.seed = int(((number%ditherLen+m.DitherOffset%ditherLen-1)%ditherLen + ditherLen) % ditherLen)
	// These NaNs are the canonical ones, which math.NaN is not.
	if dst.typ == datatype.Float32 {
		restore(rawbytes.As[float32](dst.data), rawbytes.As[int32](src.data), &q, math.Float32frombits(0x7FC00000))
	} else {
		restore(rawbytes.As[float64](dst.data), rawbytes.As[int32](src.data), &q, math.Float64frombits(0x7FF8000000000000))
	}
	return nil
}

type quantizer struct {
	numbers
	dither Dither
	null   int64
	seed   int // the entry of the table that says where the tile's numbers start
}

// restore rounds each product before the sum, since a fused multiply-add would
// change the last bit on some processors.
func restore[T float32 | float64](dst []T, src []int32, q *quantizer, nan T) {
	scale, zero, null := q.scale, q.zero, q.null
	if q.dither == NoDither {
		for i, x := range src[:len(dst)] {
			dst[i] = T(float64(float64(x)*scale) + zero)
			if int64(x) == null {
				dst[i] = nan
			}
		}
		return
	}
	table, keepsZeros := ditherTable(), q.dither == Dither2
	// Nulls and zeros use up a number too. At the table's end, the next seed gives a new start.
	for seed := q.seed; len(dst) > 0; seed = (seed + 1) % ditherLen {
		offsets := table[int(float32(table[seed]*500)):]
		n := min(len(offsets), len(dst))
		for i, x := range src[:n] {
			switch {
			case int64(x) == null:
				dst[i] = nan
			case x == exactZero && keepsZeros:
				dst[i] = 0
			default:
				dst[i] = T(float64((float64(x)-float64(offsets[i])+0.5)*scale) + zero)
			}
		}
		dst, src = dst[n:], src[n:]
	}
}
