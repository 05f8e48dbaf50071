package value

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

func (d *Decoder) decodeTexts(dst *Values, src []byte) error {
	size := int(d.of.Width * d.of.Type.Size())
	dst.Offsets = append(slices.Grow(dst.Offsets, dst.Len+1), 0)
	for i := range dst.Len {
		start := len(dst.Data)
		dst.Data = d.appendText(dst.Data, src[i*size:][:size])
		if d.coding.Missing != nil && slices.Contains(d.coding.Missing, any(string(bytes.Trim(dst.Data[start:], " ")))) {
			dst.Data = dst.Data[:start]
			dst.SetNull(i)
		}
		dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
	}
	return CheckOffsets(int64(len(dst.Data)))
}

// CheckOffsets refuses more bytes or items in one read than an offset can count.
func CheckOffsets(n int64) error {
	if n > math.MaxInt32 {
		return errkind.Errorf(errkind.ErrUnsupported, "one batch of its rows holds over 2 GiB")
	}
	return nil
}

// appendText appends one stored string as UTF-8.
func (d *Decoder) appendText(dst, stored []byte) []byte {
	start := len(dst)
	switch {
	case d.of.Type.Size() == 1 && d.of.InnerNULs && d.of.Width == 0:
		dst = appendUTF8(dst, stored) // without a width it has no padding
	case d.of.Type.Size() == 1:
		dst = appendUTF8(dst, withoutNULs(stored, d.of.InnerNULs))
	default:
		for _, r := range withoutNULs(rawbytes.As[rune](stored), d.of.InnerNULs) {
			dst = utf8.AppendRune(dst, r)
		}
	}
	for d.of.TrimBlanks && len(dst) > start && dst[len(dst)-1] == ' ' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// withoutNULs cuts text at its first NUL or, with inner, takes off only those at its end.
func withoutNULs[C byte | rune](text []C, inner bool) []C {
	if !inner {
		if end := slices.Index(text, 0); end >= 0 {
			return text[:end]
		}
		return text
	}
	for len(text) > 0 && text[len(text)-1] == 0 {
		text = text[:len(text)-1]
	}
	return text
}

// decodeLabels gives each integer its label.
func (d *Decoder) decodeLabels(dst *Values, src []byte, number *datatype.Type) error {
	dst.CountNulls()
	keys := src
	if number.Size() < 8 {
		keys = dst.Scratch(8 * int64(dst.Len))
		realOf(number).convert(dst, keys, datatype.Int64, src)
	}
	dst.Offsets = append(slices.Grow(dst.Offsets, dst.Len+1), 0)
	for i, key := range rawbytes.As[int64](keys) {
		label, ok := d.coding.Labels[key]
		if !ok {
			dst.SetNull(i)
		} else if !dst.IsNull(i) {
			dst.Data = append(dst.Data, label...)
		}
		dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
	}
	return CheckOffsets(int64(len(dst.Data)))
}

// parseNumerals returns the numbers that src spells, as int64s or float64s.
func (d *Decoder) parseNumerals(dst *Values, src []byte) ([]byte, error) {
	width := int(d.of.Width)
	// A scaled time would want scratch too, but no format has one as text.
	dst.scratch = storage.Sized(dst.scratch, 8*int64(dst.Len))
	ints, floats := rawbytes.As[int64](dst.scratch), rawbytes.As[float64](dst.scratch)
	for i := range dst.Len {
		text := string(bytes.Trim(src[i*width:][:width], " \x00"))
		var err error
		switch {
		case text == "" || slices.Contains(d.coding.Missing, any(text)):
			dst.SetNull(i)
			ints[i] = 0
		case d.of.Type == datatype.Int64:
			ints[i], err = strconv.ParseInt(text, 10, 64)
		default:
			floats[i], err = parseFortranReal(text, d.of.Decimals)
		}
		if err != nil {
			return nil, errkind.Errorf(errkind.ErrMalformed, "%q is not a valid %v: %w", text, d.of.Type, errors.Unwrap(err))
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
