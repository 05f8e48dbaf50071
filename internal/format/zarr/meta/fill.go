package meta

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// parseFill returns a fill value as a chunk would hold it, or nil for null.
func parseFill(v pyjson.Value, t *Type, version int) ([]byte, error) {
	// Before version 3, zarr-python gave 0 as the fill value of any type.
	if v.IsNull() || v == "0" && strings.IndexByte("OSUV", t.Kind) >= 0 {
		return nil, nil
	}
	var fill []byte
	var ok bool
	if t.Varies() {
		fill, ok = varyingFill(v, t, version)
	} else {
		fill = make([]byte, t.Size)
		ok = putFill(fill, v, t, version)
	}
	if !ok {
		return nil, malformed("its fill_value %v is no value of its type", v)
	}
	return fill, nil
}

func varyingFill(v pyjson.Value, t *Type, version int) ([]byte, bool) {
	if t.Binary {
		if fill, ok := fillBytes(v); ok || version == 3 {
			return fill, ok
		}
	}
	text, ok := v.Text()
	return []byte(text), ok
}

// fillBytes reads base64, or a list with a number for each byte.
func fillBytes(v pyjson.Value) ([]byte, bool) {
	if text, ok := v.Text(); ok {
		fill, err := base64.StdEncoding.DecodeString(text)
		return fill, err == nil
	}
	numbers, ok := v.Ints()
	fill := make([]byte, len(numbers))
	for i, n := range numbers {
		fill[i] = byte(n)
		ok = ok && int64(fill[i]) == n
	}
	return fill, ok
}

// putFill writes one element into dst, which is zeroed.
func putFill(dst []byte, v pyjson.Value, t *Type, version int) bool {
	switch t.Kind {
	case 'S', 'V':
		return putBytesFill(dst, v, t, version)
	case 'U':
		text, ok := v.Text()
		runes := []rune(text)
		for i, r := range runes[:min(len(runes), len(dst)/4)] {
			putWord(dst[4*i:][:4], uint64(r), t.Order)
		}
		return ok
	case 'c':
		parts := v.Items()
		if !v.IsList() {
			parts = []pyjson.Value{v, "0"}
		}
		half := len(dst) / 2
		return len(parts) == 2 && putFloat(dst[:half], parts[0], t.Order) && putFloat(dst[half:], parts[1], t.Order)
	case 'f':
		return putFloat(dst, v, t.Order)
	}
	word, ok := integerFill(v, t)
	putWord(dst, word, t.Order)
	return ok
}

func putBytesFill(dst []byte, v pyjson.Value, t *Type, version int) bool {
	if t.Fields != nil && v.IsObject() {
		members := v.Object()
		for _, f := range t.Fields {
			if f.Shape != nil || !putFill(dst[f.Offset:][:f.Type.Size], members[f.Name], f.Type, version) {
				return false
			}
		}
		return true
	}
	fill, ok := fillBytes(v)
	// Early versions of zarr-python wrote the text itself.
	if text, isText := v.Text(); !ok && isText && version == 2 && t.Kind == 'S' {
		fill, ok = []byte(text), true
	}
	copy(dst, fill)
	// In version 3 the base64 of a record is little-endian, whatever the chunks are.
	if version == 3 && t.Order == '>' {
		reverseWords(dst, t)
	}
	return ok && (t.Kind == 'S' || len(fill) == 0 || len(fill) == len(dst))
}

func reverseWords(element []byte, t *Type) {
	for word := range slices.Chunk(element, int(t.wordSize())) {
		slices.Reverse(word)
	}
	for _, f := range t.Fields {
		reverseWords(element[f.Offset:][:f.Type.Size], f.Type)
	}
}

// putWord writes the low bytes of word.
func putWord(dst []byte, word uint64, order byte) {
	for i := range dst {
		dst[i] = byte(word >> (8 * i))
	}
	if order == '>' {
		slices.Reverse(dst)
	}
}

// unquoted returns the number that some writers put in quotes.
func unquoted(v pyjson.Value) string {
	if text, ok := v.Text(); ok {
		return strings.TrimSpace(text)
	}
	return string(v)
}

// integerFill returns the bits of a bool, an integer or a time.
func integerFill(v pyjson.Value, t *Type) (uint64, bool) {
	text, bits := unquoted(v), int(8*t.Size)
	switch {
	case text == "NaT":
		return 1 << 63, t.Kind == 'M' || t.Kind == 'm'
	case text == "true":
		text = "1"
	case text == "false":
		text = "0"
	case strings.ContainsAny(text, ".eE"):
		// An integer that went through a float, such as -999.0, is still one.
		x, err := strconv.ParseFloat(text, 64)
		if err == nil && x == math.Trunc(x) {
			text = strconv.FormatFloat(x+0, 'f', 0, 64)
		}
	}
	switch t.Kind {
	case 'b':
		n, err := strconv.ParseUint(text, 10, 1)
		return n, err == nil
	case 'u':
		n, err := strconv.ParseUint(text, 10, bits)
		return n, err == nil
	}
	n, err := strconv.ParseInt(text, 10, bits)
	return uint64(n), err == nil
}

// putFloat writes a number, a word such as "NaN", or the bits after "0x".
func putFloat(dst []byte, v pyjson.Value, order byte) bool {
	text := unquoted(v)
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex {
		word, err := strconv.ParseUint(digits, 16, 8*len(dst))
		putWord(dst, word, order)
		return err == nil
	}
	x, err := strconv.ParseFloat(text, 64)
	putWord(dst, FloatBits(x, len(dst)), order)
	return err == nil
}
