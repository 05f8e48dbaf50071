package fits

import (
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
)

// scaling has the keywords that turn stored values into physical ones.
type scaling struct{ scale, zero, null string }

var columnScaling = scaling{"TSCAL", "TZERO", "TNULL"}

// signOffsets has the zero that gives each integer type the other signedness
// (FITS 4.0, tables 11 and 19).
var signOffsets = map[*datatype.Type]float64{
	datatype.Uint8: -1 << 7, datatype.Int16: 1 << 15, datatype.Int32: 1 << 31, datatype.Int64: 1 << 63,
}

// coding reads the keywords with a column's number, or none, after them. The
// function that it returns applies those that are still among the attributes.
func (h *header) coding(stored *datatype.Type, keys scaling, number string) (func(model.Attrs) model.Coding, error) {
	scale, err := h.realOr(keys.scale+number, 1)
	if err != nil {
		return nil, err
	}
	zero, err := h.realOr(keys.zero+number, 0)
	if err != nil {
		return nil, err
	}
	if (stored == datatype.Complex64 || stored == datatype.Complex128) && (scale != 1 || zero != 0) {
		return nil, model.Errorf(model.ErrUnsupported, "it has complex values with TSCAL or TZERO, which dtio does not apply")
	}
	offset, isInteger := signOffsets[stored]
	// Floating-point values have NaN, so a BLANK beside them means nothing.
	null, hasNull := storedNull(h.values[keys.null+number], stored, isInteger && scale == 1 && zero == offset)
	return func(attrs model.Attrs) model.Coding {
		c := model.Coding{Scale: 1}
		if _, ok := attrs.Get(keys.scale); ok {
			c.Scale = scale
		}
		if _, ok := attrs.Get(keys.zero); ok {
			c.Offset = zero
		}
		if _, ok := attrs.Get(keys.null); ok && hasNull && isInteger {
			c.Missing = []any{null}
		}
		c.FlipSign = isInteger && c.Scale == 1 && c.Offset == offset
		c.Scaled = !c.FlipSign && (c.Scale != 1 || c.Offset != 0)
		return c
	}, nil
}

// storedNull returns the stored value that BLANK or TNULL names. Beside a sign
// offset, some writers name the physical value. That shows only where no stored
// value could be meant, as with 65535 in 16 bits.
func storedNull(value any, stored *datatype.Type, flipsSign bool) (int64, bool) {
	null, ok := asInteger(value)
	if !flipsSign {
		return null, ok
	}
	if big, isBig := value.(uint64); isBig && stored == datatype.Int64 {
		return int64(big - 1<<63), true
	}
	if least, greatest := integerTypes[stored].limits(); null < least || null > greatest {
		null -= int64(signOffsets[stored])
	}
	return null, ok
}
