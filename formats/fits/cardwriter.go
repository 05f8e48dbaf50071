package fits

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/lazyregexp"
	"github.com/dtio/dtio/internal/value"
)

// cardWriter builds a header. Of cards with one keyword, it keeps the first.
type cardWriter struct {
	text []byte
	keys map[string]bool
	// continues says that a string goes on in a CONTINUE card.
	continues bool
}

// line adds a card, less whatever of its comment does not fit.
func (h *cardWriter) line(text string) { h.text = fmt.Appendf(h.text, "%-80.80s", text) }

func (h *cardWriter) finish() []byte {
	h.line("END")
	return append(h.text, strings.Repeat(" ", int(padded(int64(len(h.text))))-len(h.text))...)
}

var plainKeyword = lazyregexp.New(`^[A-Z0-9_-]{1,8}$`)

// add adds a value of one of the types that a card has.
func (h *cardWriter) add(key string, value any, comment string) {
	if h.keys[strings.ToUpper(key)] {
		return
	}
	if h.keys == nil {
		h.keys = map[string]bool{}
	}
	h.keys[strings.ToUpper(key)] = true
	if comment != "" {
		comment = " / " + ascii(comment)
	}
	start, width := fmt.Sprintf("%-8s= ", key), 20
	if !plainKeyword.MatchString(key) {
		start, width = "HIERARCH "+strings.ReplaceAll(ascii(key), "=", "_")+" = ", 0
	}
	text, isText := value.(string)
	if !isText {
		text = fmt.Sprintf("%*s", width, formatValue(value))
	}
	switch {
	case isText && len(start) <= cardSize-len("'&'"):
		h.addString(start, ascii(text), comment)
	case !isText && len(start)+len(text) <= cardSize:
		h.line(start + text + comment)
	default:
		h.addCommentary("COMMENT", key+" = "+text)
	}
}

// addString goes on in CONTINUE cards where one is too short.
func (h *cardWriter) addString(start, text, comment string) {
	text = strings.ReplaceAll(text, "'", "''")
	for len(start)+len(text)+len("''") > cardSize {
		n := cardSize - len(start) - len("'&'")
		n -= strings.Count(text[:n], "'") % 2 // a doubled quote stays together
		h.line(start + "'" + text[:n] + "&'")
		start, text, h.continues = "CONTINUE  ", text[n:], true
	}
	// Old readers want at least eight characters in the standard's own keywords.
	if start[8] == '=' && text != "" {
		text = fmt.Sprintf("%-8s", text)
	}
	h.line(start + "'" + text + "'" + comment)
}

func (h *cardWriter) addCommentary(key, text string) {
	for text = ascii(text); len(text) > cardSize-8; text = text[cardSize-8:] {
		h.line(fmt.Sprintf("%-8s%s", key, text))
	}
	h.line(fmt.Sprintf("%-8s%s", key, text))
}

// addText adds a string, unless it is empty.
func (h *cardWriter) addText(key, text string) {
	if text != "" {
		h.add(key, text, "")
	}
}

func (h *cardWriter) addAxes(bitpix int64, axes ...int64) {
	h.add("BITPIX", bitpix, "")
	h.add("NAXIS", int64(len(axes)), "")
	for i, n := range axes {
		h.add(fmt.Sprint("NAXIS", i+1), n, "")
	}
}

// structural matches the keywords that say how data is stored, or sum it up.
// They never come from attributes.
var structural = lazyregexp.New(`^(SIMPLE|XTENSION|BITPIX|NAXIS\d*|EXTEND|GROUPS|[PG]COUNT|TFIELDS|THEAP|END|CONTINUE|HIERARCH|` +
	`BSCALE|BZERO|BLANK|BUNIT|CHECKSUM|DATASUM|DATAMIN|DATAMAX|INHERIT|NEXTEND|ZIMAGE|ZTABLE|` +
	`(TTYPE|TFORM|TBCOL|TUNIT|TSCAL|TZERO|TNULL|TDISP|TDIM)\d*)$`)

func (h *cardWriter) addAttrs(attrs value.Attrs) {
	for _, a := range attrs {
		// Readers ignore a keyword's case, and blanks around it.
		key := strings.ToUpper(strings.TrimSpace(a.Name))
		if plainKeyword.MatchString(key) {
			a.Name = key
		}
		if key != "" && !structural.MatchString(key) {
			h.addAttr(a)
		}
	}
}

// commentLines returns the value of a COMMENT or HISTORY attribute, line by line.
func commentLines(value any) []string {
	if lines, ok := value.([]string); ok {
		return lines
	}
	return strings.Split(fmt.Sprint(value), "\n")
}

// addAttr writes several values, and floats that no card holds, as text.
func (h *cardWriter) addAttr(a value.Attr) {
	values := reflect.ValueOf(a.Value)
	switch {
	case a.Name == "COMMENT" || a.Name == "HISTORY":
		for _, line := range commentLines(a.Value) {
			h.addCommentary(a.Name, line)
		}
	case a.Value == nil:
		h.add(a.Name, nil, a.Comment)
	case !isString(a.Value) && values.Len() == 1 && isFinite(values.Index(0)):
		h.add(a.Name, values.Index(0).Interface(), a.Comment)
	default:
		h.add(a.Name, textOf(a.Value), a.Comment)
	}
}

func isFinite(v reflect.Value) bool { return !v.CanFloat() || math.Abs(v.Float()) <= math.MaxFloat64 }

func formatValue(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case bool:
		return strings.ToUpper(strconv.FormatBool(v)[:1])
	case float32:
		return formatReal(float64(v), 32)
	case float64:
		return formatReal(v, 64)
	case complex128:
		return "(" + formatReal(real(v), 64) + ", " + formatReal(imag(v), 64) + ")"
	}
	return fmt.Sprint(value)
}

// formatReal gives the fewest digits that read back the same, and always a point.
func formatReal(x float64, bits int) string {
	mantissa, exponent, scientific := strings.Cut(strconv.FormatFloat(x, 'G', -1, bits), "E")
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if scientific {
		return mantissa + "E" + exponent
	}
	return mantissa
}

// ascii writes what a header cannot hold as Go and Python escape it.
func ascii(text string) string {
	var b strings.Builder
	for _, r := range text {
		if ' ' <= r && r <= '~' {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
