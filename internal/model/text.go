package model

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

func (c *codec) decodeTexts(dst *Values, src []byte) error {
	size := int(c.v.Width * c.v.Type.Size())
	dst.Offsets = append(slices.Grow(dst.Offsets, dst.Len+1), 0)
	for i := range dst.Len {
		dst.Data = c.appendText(dst.Data, src[i*size:][:size])
		dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
	}
	return checkOffsets(int64(len(dst.Data)))
}

// checkOffsets refuses more bytes or items in one read than an offset can count.
func checkOffsets(n int64) error {
	if n > math.MaxInt32 {
		return Errorf(ErrUnsupported, "one batch of its rows holds over 2 GiB")
	}
	return nil
}

// appendText appends one stored string as UTF-8.
func (c *codec) appendText(dst, stored []byte) []byte {
	start := len(dst)
	if c.v.Type.Size() == 1 {
		stored, _, _ = bytes.Cut(stored, []byte{0})
		dst = appendUTF8(dst, stored)
	} else {
		for _, r := range rawbytes.As[rune](stored) {
			if r == 0 {
				break
			}
			dst = utf8.AppendRune(dst, r)
		}
	}
	for c.v.TrimBlanks && len(dst) > start && dst[len(dst)-1] == ' ' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// parseNumerals returns the numbers that src spells, as int64s or float64s.
func (c *codec) parseNumerals(dst *Values, src []byte) ([]byte, error) {
	width := int(c.v.Width)
	// A scaled time would want scratch too, but no format has one as text.
	dst.scratch = sized(dst.scratch, 8*int64(dst.Len))
	ints, floats := rawbytes.As[int64](dst.scratch), rawbytes.As[float64](dst.scratch)
	for i := range dst.Len {
		text := string(bytes.Trim(src[i*width:][:width], " \x00"))
		var err error
		switch {
		case text == "" || slices.Contains(c.coding.Missing, any(text)):
			dst.setNull(i)
			ints[i] = 0
		case c.v.Type == datatype.Int64:
			ints[i], err = strconv.ParseInt(text, 10, 64)
		default:
			floats[i], err = parseFortranReal(text, c.v.Decimals)
		}
		if err != nil {
			return nil, Errorf(ErrMalformed, "%q is not a valid %v: %w", text, c.v.Type, errors.Unwrap(err))
		}
	}
	return dst.scratch, nil
}

// parseFortranReal reads a number as Fortran's F, E and D formats write it: the
// exponent's letter may be D or absent, and the decimal point may be implied.
func parseFortranReal(text string, decimals int) (float64, error) {
	mantissa, exponent := text, "0"
	if i := strings.IndexAny(text, "EeDd"); i >= 0 {
		mantissa, exponent = text[:i], text[i+1:]
	} else if i := strings.LastIndexAny(text, "+-"); i > 0 {
		mantissa, exponent = text[:i], text[i:]
	}
	power, err := strconv.Atoi(strings.TrimSpace(exponent))
	if err != nil || !strings.ContainsAny(mantissa, "0123456789") {
		return strconv.ParseFloat(text, 64) // NaN, Inf or the error
	}
	if !strings.Contains(mantissa, ".") {
		power -= decimals
	}
	return strconv.ParseFloat(strings.TrimSpace(mantissa)+"e"+strconv.Itoa(power), 64)
}
