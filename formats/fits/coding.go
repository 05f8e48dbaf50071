package fits

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// scaling has the keywords that turn stored values into physical ones.
type scaling struct{ scale, zero, null string }

var (
	imageScaling  = scaling{"BSCALE", "BZERO", "BLANK"}
	columnScaling = scaling{"TSCAL", "TZERO", "TNULL"}
)

// signOffsets has the zero that gives each integer type the other signedness
// (FITS 4.0, tables 11 and 19).
var signOffsets = map[*datatype.Type]float64{
	datatype.Uint8: -1 << 7, datatype.Int16: 1 << 15, datatype.Int32: 1 << 31, datatype.Int64: 1 << 63,
}

// A stated coding is what the scaling keywords of one image or column say.
type statedCoding struct {
	keys        scaling
	stored      *datatype.Type
	scale, zero float64
	nulls       []any
	// doubts always hold, and nullNotes while the null counts.
	doubts, nullNotes []string
}

// coding reads the keywords with a column's number, or none, after them. The
// function that it returns applies those that are still among the attributes.
func (h *header) coding(stored *datatype.Type, keys scaling, number string) (func(value.Attrs) value.Coding, error) {
	scale, scaleErr := h.realOr(keys.scale+number, 1)
	zero, zeroErr := h.realOr(keys.zero+number, 0)
	if err := cmp.Or(scaleErr, zeroErr); err != nil {
		return nil, err
	}
	if isComplex(stored) && (scale != 1 || zero != 0) {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "it has complex values with TSCAL or TZERO, which dtio does not apply")
	}
	s := &statedCoding{keys: keys, stored: stored, scale: scale, zero: zero}
	s.doubts = h.doubts(keys.scale+number, keys.zero+number, keys.null+number)
	// Floating-point values have NaN, so a BLANK beside them means nothing.
	if isInteger(stored) {
		s.readNull(h, keys.null+number)
	}
	return s.apply, nil
}

func isInteger(stored *datatype.Type) bool { return signOffsets[stored] != 0 }

func isComplex(t *datatype.Type) bool { return t == datatype.Complex64 || t == datatype.Complex128 }

func flipsSign(stored *datatype.Type, scale, zero float64) bool {
	return isInteger(stored) && scale == 1 && zero == signOffsets[stored]
}

func (s *statedCoding) readNull(h *header, key string) {
	flipped := flipsSign(s.stored, s.scale, s.zero)
	null, hasNull := storedNull(h.values[key], s.stored, flipped)
	named, _ := asInteger(h.values[key])
	switch {
	case hasNull && flipped && s.keys == columnScaling && named == null:
		s.nulls, s.nullNotes = unsignedNulls(null, s.stored)
	case hasNull:
		s.nulls = []any{null}
	case h.text(key) != "":
		s.doubts = append(s.doubts, fmt.Sprintf("%s is %q, which is not an integer, so it is ignored", key, h.text(key)))
	}
}

func (s *statedCoding) apply(attrs value.Attrs) value.Coding {
	c := value.Coding{Scale: 1, Notes: s.doubts}
	if _, ok := attrs.Get(s.keys.scale); ok {
		c.Scale = s.scale
	}
	if _, ok := attrs.Get(s.keys.zero); ok {
		c.Offset = s.zero
	}
	if _, ok := attrs.Get(s.keys.null); ok {
		c.Missing, c.Notes = s.nulls, slices.Concat(c.Notes, s.nullNotes)
	}
	c.FlipSign = flipsSign(s.stored, c.Scale, c.Offset)
	c.Scaled = !c.FlipSign && (c.Scale != 1 || c.Offset != 0)
	if c.Scaled && s.stored == datatype.Int64 {
		c.Notes = append(slices.Clip(c.Notes), fmt.Sprintf(
			"with %s or %s its 64-bit integers become float64, which loses digits beyond 2^53; --raw keeps the stored integers", s.keys.scale, s.keys.zero))
	}
	return c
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
func storedNull(value any, stored *datatype.Type, flipped bool) (int64, bool) {
	null, ok := asInteger(value)
	if !flipped {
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
