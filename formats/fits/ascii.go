package fits

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

var asciiForm = lazyregexp.New(`^([AIFED])(\d{1,9})(?:\.(\d{1,3}))?(?:E\d+)?$`)

// asciiColumn is the columnReader of ASCII tables (FITS 4.0, section 7.2).
func (u *hdu) asciiColumn(c *model.Variable, number string, _ int64) (int64, error) {
	form := u.text("TFORM" + number)
	match := asciiForm.FindStringSubmatch(strings.ToUpper(form))
	if match == nil {
		return 0, fmt.Errorf("its TFORM %q is none of Aw, Iw, Fw.d, Ew.d and Dw.d", form)
	}
	start, err := u.count("TBCOL" + number)
	if err != nil {
		return 0, err
	}
	if start == 0 {
		return 0, fmt.Errorf("TBCOL%s is 0, but positions count from 1", number)
	}
	c.Offset = start - 1
	c.Width, _ = strconv.ParseInt(match[2], 10, 64)
	switch match[1] {
	case "A":
		c.Kind, c.Type, c.TrimBlanks = value.Text, datatype.Char, true
	case "I":
		c.Kind, c.Type = value.Numeral, datatype.Int64
	default:
		c.Kind, c.Type = value.Numeral, datatype.Float64
		c.Decimals, _ = strconv.Atoi(match[3])
	}
	c.Coding, c.Refusal = u.asciiCoding(c.Kind, number)
	return c.Offset + c.Width, nil
}

// asciiCoding differs from a binary column's in that TNULL is text, and marks text too.
func (u *hdu) asciiCoding(kind value.Kind, number string) (coding func(value.Attrs) value.Coding, err error) {
	scaled := func(value.Attrs) value.Coding { return value.Coding{} }
	if kind == value.Numeral {
		scaled, err = u.coding(datatype.Float64, columnScaling, number)
		if err != nil {
			return nil, err
		}
	}
	null := u.text("TNULL" + number)
	return func(attrs value.Attrs) value.Coding {
		c := scaled(attrs)
		if _, ok := attrs.Get("TNULL"); ok {
			c.Missing = []any{null}
		}
		return c
	}, nil
}
