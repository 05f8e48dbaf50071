package reduce

import (
	"math"
	"math/big"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// resultType returns the type that a method makes of values, or nil if it does not suit them.
func resultType(of *value.Type, method Method, weighted bool) *value.Type {
	result := *of
	result.Nullable = true
	isPoint := of.TimeAxis() != nil
	switch {
	case !value.IsReal(of.Number) || len(of.Shape) > 0, isPoint && method == Sum, of.Kind != value.Number && weighted:
		return nil
	case method == Min || method == Max:
		if of.Number == datatype.Float16 {
			result.Number = datatype.Float32
		}
	case of.Kind != value.Number: // times and durations keep their units
	case method == Mean && of.Number == datatype.Float32:
	case method == Mean || weighted || !isWhole(of.Number):
		result.Number = datatype.Float64
	case of.Number != datatype.Uint64:
		result.Number = datatype.Int64
	}
	return &result
}

// finish turns totals into the values of the result. A cell without values is null.
func (j *job) finish(t *totals, dst *value.Values) error {
	dst.Reset(int64(len(t.counts)))
	dst.Data = storage.Sized(dst.Data, int64(dst.Len)*j.result.Number.Size())
	for cell, count := range t.counts {
		switch {
		case count == 0:
			dst.SetNull(cell)
			putInteger(dst.Data, j.result.Number.Size(), cell, 0)
		case !isWhole(j.result.Number):
			putFloat(dst.Data, j.result.Number.Size(), cell, t.float(cell))
		default:
			x, fits := t.integer(cell)
			if !fits {
				return j.input.Fail(errkind.ErrValue, "a sum is %v, which is beyond the range of %v", t.big(cell), j.result)
			}
			putInteger(dst.Data, j.result.Number.Size(), cell, x)
		}
	}
	dst.CountNulls()
	dst.CoverNulls(j.result)
	return nil
}

func (t *totals) big(cell int) *big.Int {
	sum := new(big.Int).Lsh(big.NewInt(t.high[cell]), 64)
	return sum.Add(sum, new(big.Int).SetUint64(t.low[cell]))
}

func (t *totals) float(cell int) float64 {
	switch {
	case !t.exact && t.method == Mean:
		return t.floats[cell] / t.counts[cell]
	case !t.exact:
		return t.floats[cell]
	}
	sum := int64(t.low[cell])
	if t.high[cell] == sum>>63 && math.Abs(float64(sum)) < 1<<53 {
		return float64(sum) / t.counts[cell]
	}
	mean, _ := new(big.Rat).SetFrac(t.big(cell), big.NewInt(int64(t.counts[cell]))).Float64()
	return mean
}

// integer returns an extreme, a sum, or the mean of times rounded down.
func (t *totals) integer(cell int) (x uint64, fits bool) {
	switch x = t.low[cell]; {
	case t.isExtreme():
		return x, true
	case t.method == Mean:
		sum := t.big(cell)
		return uint64(sum.Div(sum, big.NewInt(int64(t.counts[cell]))).Int64()), true
	case t.unsigned:
		return x, t.high[cell] == 0
	}
	return x, t.high[cell] == int64(x)>>63
}

func putFloat(data []byte, size int64, at int, x float64) {
	if size == 4 {
		rawbytes.As[float32](data)[at] = float32(x)
	} else {
		rawbytes.As[float64](data)[at] = x
	}
}

func putInteger(data []byte, size int64, at int, x uint64) {
	switch size {
	case 1:
		data[at] = byte(x)
	case 2:
		rawbytes.As[uint16](data)[at] = uint16(x)
	case 4:
		rawbytes.As[uint32](data)[at] = uint32(x)
	default:
		rawbytes.As[uint64](data)[at] = x
	}
}
