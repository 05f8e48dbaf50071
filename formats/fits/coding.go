package fits

import (
	"fmt"
	"slices"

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
	flipsSign := isInteger && scale == 1 && zero == offset
	null, hasNull := storedNull(h.values[keys.null+number], stored, flipsSign)
	nulls, notes := []any{null}, []string(nil)
	if named, _ := asInteger(h.values[keys.null+number]); hasNull && flipsSign && keys == columnScaling && named == null {
		nulls, notes = unsignedNulls(null, stored)
	}
	doubts := h.doubts(keys.scale+number, keys.zero+number, keys.null+number)
	if text := h.text(keys.null + number); isInteger && !hasNull && text != "" {
		doubts = append(doubts, fmt.Sprintf("%s is %q, which is not an integer, so it is ignored", keys.null+number, text))
	}
	return func(attrs model.Attrs) model.Coding {
		c := model.Coding{Scale: 1, Notes: doubts}
		if _, ok := attrs.Get(keys.scale); ok {
			c.Scale = scale
		}
		if _, ok := attrs.Get(keys.zero); ok {
			c.Offset = zero
		}
		if _, ok := attrs.Get(keys.null); ok && hasNull && isInteger {
			c.Missing, c.Notes = nulls, slices.Concat(doubts, notes)
		}
		c.FlipSign = isInteger && c.Scale == 1 && c.Offset == offset
		c.Scaled = !c.FlipSign && (c.Scale != 1 || c.Offset != 0)
		return c
	}, nil
}

// doubts points out the cards with these keywords that have no effect.
func (h *header) doubts(keys ...string) (notes []string) {
	for _, key := range keys {
		if c, ok := h.unused[key]; ok && c.commentary {
			notes = append(notes, fmt.Sprintf("a card %s has no equals sign, so it is ignored", key))
		} else if ok {
			notes = append(notes, fmt.Sprintf("%s is given twice, and %q is ignored for the first, %q", key, clean(fmt.Sprint(c.value)), h.text(key)))
		}
	}
	return notes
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

// astropyFill is what astropy puts in masked integers, cut to their width.
const astropyFill = 999999

// unsignedNulls settles a TNULL that could be a stored or a physical value. The
// standard means the first and astropy the second, whose default gives it away.
func unsignedNulls(null int64, stored *datatype.Type) (nulls []any, notes []string) {
	t := integerTypes[stored]
	least, greatest := t.limits()
	byStandard := uint64(null) + uint64(greatest) + 1
	switch {
	case t.size == 1 || null < 0 || null == greatest:
		return []any{null}, nil
	case null == astropyFill: // which a person might choose too
		return []any{null, null + least}, []string{fmt.Sprintf("TNULL = %d means %[1]d to astropy and %d by the standard, so both are missing", null, byStandard)}
	case null == astropyFill&greatest:
		return []any{null + least}, []string{fmt.Sprintf("TNULL = %d is astropy's mark, so %[1]d is missing; by the standard it would mean %d", null, byStandard)}
	}
	return []any{null}, []string{fmt.Sprintf("TNULL = %d names a stored value, so %d is missing; if astropy wrote the file, it meant %[1]d", null, byStandard)}
}
