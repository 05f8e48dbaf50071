package value

import (
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// partOf has the type of each complex type's parts.
var partOf = map[*datatype.Type]*datatype.Type{datatype.Complex64: datatype.Float32, datatype.Complex128: datatype.Float64}

const (
	patterns = 1 << 16
	// From minLookups 16-bit values on, it pays to scale every pattern once and
	// look the values up, which is faster than converting each twice.
	minLookups = patterns / 2
)

// scale unpacks src into out, and finds the nulls that only show then.
func (d *Decoder) scale(dst *Values, out []byte, to *datatype.Type, src []byte, from *datatype.Type) {
	done := 0
	if from == datatype.Int16 || from == datatype.Uint16 {
		done = kernel.Scale16(out, int(to.Size()), src, from == datatype.Int16, d.coding.Scale, d.coding.Offset)
	}
	switch {
	case done > 0:
		d.multiply(out[done*int(to.Size()):], to, src[2*done:], from)
	case from.Size() != 2 || dst.Len < minLookups:
		d.multiply(out, to, src, from)
	case to == datatype.Float32:
		lookUp[float32](out, src, d.scaledPatterns(to, from))
	default:
		lookUp[float64](out, src, d.scaledPatterns(to, from))
	}
	if d.unpacked != nil {
		d.unpacked.mask(dst, out)
	}
}

// MayBeSingle reports whether the values are float64s that [Coding.Single] would
// only round to float32s, none of them out of range.
func (d *Decoder) MayBeSingle() bool {
	c := &d.coding
	return c.Scaled && d.typ.Kind == Number && d.typ.Number == datatype.Float64 && IsInteger(d.number) && d.number.Size() <= 2 &&
		c.ScaledMin == nil && c.ScaledMax == nil && patterns*math.Abs(c.Scale)+math.Abs(c.Offset) < math.MaxFloat32
}

func (d *Decoder) multiply(out []byte, to *datatype.Type, src []byte, from *datatype.Type) {
	scale, offset := d.coding.Scale, d.coding.Offset
	switch to {
	case datatype.Float32:
		realOf(from).scale32(rawbytes.As[float32](out), src, scale, offset)
	case datatype.Float64:
		realOf(from).scale64(rawbytes.As[float64](out), src, scale, offset)
	default:
		parts := rawbytes.As[float64](out)
		realOf(partOf[from]).scale64(parts, src, scale, 0)
		for i := 0; i < len(parts); i += 2 {
			parts[i] += offset // the offset is a real number
		}
	}
}

// scaledPatterns returns the table, which one decoder always makes of the same types.
func (d *Decoder) scaledPatterns(to, from *datatype.Type) []byte {
	d.tableOnce.Do(func() {
		all := make([]uint16, patterns)
		for i := range all {
			all[i] = uint16(i)
		}
		d.table = storage.Sized(nil, patterns*to.Size())
		d.multiply(d.table, to, rawbytes.Of(all), from)
	})
	return d.table
}

func lookUp[F float32 | float64](out, src, table []byte) {
	dst, values := rawbytes.As[F](out), (*[patterns]F)(rawbytes.As[F](table))
	for i, pattern := range rawbytes.As[uint16](src)[:len(dst)] {
		dst[i] = values[pattern]
	}
}
