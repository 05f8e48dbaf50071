package fits

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/lazyregexp"
)

// elementBytes has the width of each type code of a binary table (FITS 4.0,
// table 18). Bits are counted apart.
var elementBytes = map[byte]int64{
	'L': 1, 'B': 1, 'I': 2, 'J': 4, 'K': 8, 'A': 1, 'E': 4, 'D': 8, 'C': 8, 'M': 16, 'P': 8, 'Q': 16,
}

// tform is the format of a column of a binary table.
type tform struct {
	repeat int64
	code   byte  // the elements' type
	list   byte  // 'P' or 'Q' if the elements lie in the heap, else 0
	width  int64 // bytes in a row
	// substring is the length of each of the strings that a cell of text holds, or 0.
	substring int64
}

// The standard leaves the characters after the type code undefined. By the substring
// convention, 24A8 and 24A:SSTR8 are three strings of eight characters.
var tformPattern = lazyregexp.New(`^(\d*)([PQ]?)([LXBIJKAEDCM])(?:(?::SSTR)?(\d{1,9})$)?`)

func parseTForm(text string) (tform, error) {
	match := tformPattern.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if match == nil {
		return tform{}, fmt.Errorf("%q is not a repeat count and one of the types L X B I J K A E D C M P Q", text)
	}
	f := tform{repeat: 1, code: match[3][0]}
	var err error
	if match[1] != "" {
		f.repeat, err = strconv.ParseInt(match[1], 10, 64)
	}
	if f.code == 'A' {
		f.substring, _ = strconv.ParseInt(match[4], 10, 64) // 0 if there is none
	}
	fits := true
	switch {
	case match[2] != "" && f.repeat > 1:
		return tform{}, fmt.Errorf("%q has more than one variable-length array in a cell", text)
	case match[2] != "":
		f.list = match[2][0]
		f.width = f.repeat * elementBytes[f.list]
	case f.code == 'X':
		f.width = f.repeat/8 + min(f.repeat%8, 1)
	default:
		f.width, fits = checked.Mul(f.repeat, elementBytes[f.code])
	}
	if err != nil || !fits {
		return tform{}, fmt.Errorf("the width of %q overflows 64 bits", text)
	}
	return f, nil
}

// cellShape returns the shape of a cell in C order; for text, the last length
// is that of a string. TDIM may describe fewer elements than the cell has room
// for (FITS 4.0, section 7.3.2). One that is malformed or describes more is
// ignored, which leaves the same values in a flat vector.
func (f tform) cellShape(tdim string) []int64 {
	if shape := parseTDim(tdim); shape != nil {
		if n, ok := checked.Product(shape...); ok && n <= f.repeat {
			return shape
		}
	}
	if f.substring > 0 && f.repeat/f.substring > 1 {
		return []int64{f.repeat / f.substring, f.substring}
	}
	if f.repeat == 1 && f.code != 'A' && f.code != 'X' {
		return nil
	}
	return []int64{f.repeat}
}

func parseTDim(text string) []int64 {
	var shape []int64
	for length := range strings.SplitSeq(strings.Trim(text, "() "), ",") {
		n, err := strconv.ParseInt(strings.TrimSpace(length), 10, 64)
		if err != nil || n < 0 {
			return nil
		}
		shape = append(shape, n)
	}
	slices.Reverse(shape)
	return shape
}
