package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A masker finds the nulls among native numbers.
type masker interface {
	// mask clears their bits in v's bitmap, which it leaves empty if it can.
	mask(v *Values, numbers []byte)
}

// A rule says which values of type S are null.
type rule[S scalar] struct {
	fills  []S
	nan    bool
	ranged bool
	lo, hi S // lo > hi if nothing is valid
}

func (ops[S]) masker(missing []any, lo, hi any) masker {
	r := new(rule[S])
	for _, m := range missing {
		if f, ok := m.(float64); ok && math.IsNaN(f) {
			r.nan = isFloat[S]()
		} else if x, side, ok := nearest[S](m); ok && side == 0 {
			r.fills = append(r.fills, x)
		}
	}
	slices.Sort(r.fills)
	r.fills = slices.Compact(r.fills)
	r.setRange(lo, hi)
	if len(r.fills) == 0 && !r.nan && !r.ranged {
		return nil
	}
	return r
}

// setRange moves each bound inwards to a value of the type.
func (r *rule[S]) setRange(lo, hi any) {
	least, greatest := Limits[S]()
	r.lo, r.hi = least, greatest
	none := false
	if x, side, ok := nearest[S](lo); ok {
		r.lo = x
		if side < 0 {
			r.lo, none = x+1, x == greatest
		}
	}
	if x, side, ok := nearest[S](hi); ok {
		r.hi = x
		if side > 0 {
			r.hi, none = x-1, none || x == least
		}
	}
	if none {
		r.lo, r.hi = 1, 0
	}
	r.ranged = r.lo != least || r.hi != greatest
}

// nearest returns an S next to a number, and the sign of its error, which for
// a float within range counts as zero. It fails on anything but a number.
func nearest[S scalar](number any) (x S, side int, ok bool) {
	f, ok := asFloat(number)
	if !ok || math.IsNaN(f) {
		return 0, 0, false
	}
	if isFloat[S]() {
		x = S(f)
		if math.IsInf(float64(x), 0) && !math.IsInf(f, 0) {
			return S(math.Copysign(math.MaxFloat32, f)), cmp.Compare(0, f), true
		}
		return x, 0, true
	}
	exact := exactly(number)
	switch lo, hi := Limits[S](); {
	case exact.Cmp(exactly(int64(lo))) < 0:
		return lo, +1, true
	case exact.Cmp(exactly(uint64(hi))) > 0:
		return hi, -1, true
	case f < 0:
		whole, _ := exact.Int64()
		return S(whole), exactly(whole).Cmp(exact), true
	}
	whole, _ := exact.Uint64()
	return S(whole), exactly(whole).Cmp(exact), true
}

func exactly(number any) *big.Float {
	switch x := number.(type) {
	case int64:
		return new(big.Float).SetInt64(x)
	case uint64:
		return new(big.Float).SetUint64(x)
	}
	return big.NewFloat(number.(float64))
}

// maxFillPasses is the most fills that each get a pass over the values.
const maxFillPasses = 8

func (r *rule[S]) mask(v *Values, numbers []byte) {
	values := rawbytes.As[S](numbers)
	if len(r.fills) > maxFillPasses {
		for i, x := range values {
			if _, found := slices.BinarySearch(r.fills, x); found {
				v.SetNull(i)
			}
		}
	} else {
		for i, x := range r.fills {
			// Most data has no fills, and then needs no bitmap. A float has two zeros.
			if isFloat[S]() && x == 0 || Contains(numbers, rawbytes.Of(r.fills[i:i+1])) {
				keepOutside(v.Bitmap(), values, x)
			}
		}
	}
	if r.ranged {
		keepInside(v.Bitmap(), values, r.lo, r.hi)
	}
	if r.nan {
		keepNumbers(v.Bitmap(), values)
	}
}

// Contains reports whether numbers has one with the bytes of x. It scans at the
// speed of the cache.
func Contains(numbers, x []byte) bool {
	switch len(x) {
	case 1:
		return bytes.IndexByte(numbers, x[0]) >= 0
	case 2:
		return kernel.Contains(numbers, 2, uint64(binary.NativeEndian.Uint16(x)))
	case 4:
		return kernel.Contains(numbers, 4, uint64(binary.NativeEndian.Uint32(x)))
	}
	return kernel.Contains(numbers, 8, binary.NativeEndian.Uint64(x))
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// The three routines below clear bits of valid, eight at a time and without
// branches, since nulls along a coastline defeat prediction.

func keepOutside[S scalar](valid []byte, values []S, fill S) {
	whole := len(values) / 8
	for i := range valid[:whole] {
		x := (*[8]S)(values[8*i:])
		valid[i] &^= bit(x[0] == fill) | bit(x[1] == fill)<<1 | bit(x[2] == fill)<<2 | bit(x[3] == fill)<<3 |
			bit(x[4] == fill)<<4 | bit(x[5] == fill)<<5 | bit(x[6] == fill)<<6 | bit(x[7] == fill)<<7
	}
	for i, x := range values[8*whole:] {
		valid[whole] &^= bit(x == fill) << i
	}
}

// keepInside keeps NaNs, which are neither below nor above a range.
func keepInside[S scalar](valid []byte, values []S, lo, hi S) {
	for i := range valid {
		var out byte
		for j, x := range values[8*i : min(8*i+8, len(values))] {
			out |= (bit(x < lo) | bit(x > hi)) << (j & 7)
		}
		valid[i] &^= out
	}
}

func keepNumbers[S scalar](valid []byte, values []S) {
	for i := range valid {
		var out byte
		for j, x := range values[8*i : min(8*i+8, len(values))] {
			out |= bit(math.IsNaN(float64(x))) << (j & 7)
		}
		valid[i] &^= out
	}
}
