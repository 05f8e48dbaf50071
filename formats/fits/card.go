package fits

import (
	"math"
	"strconv"
	"strings"
)

const (
	cardSize  = 80
	blockSize = 2880
)

// card is a keyword and its value: a string, bool, int64, uint64 (only above
// the range of int64), float64 or complex128, or nil where it is undefined.
// Commentary cards and values that follow no rule have their text as a string.
type card struct {
	key        string
	value      any
	comment    string
	commentary bool
}

// parseCard reads one card of 80 bytes (FITS 4.0, section 4.1).
func parseCard(line string) card {
	key, rest := strings.ToUpper(strings.TrimSpace(line[:8])), line[8:]
	switch {
	case key == "COMMENT" || key == "HISTORY" || key == "":
	case key == "HIERARCH" && strings.Contains(rest, "="):
		name, field, _ := strings.Cut(rest, "=")
		return newCard(strings.Join(strings.Fields(name), " "), field)
	case strings.Contains(line[:9], "=") || strings.HasPrefix(strings.TrimLeft(rest, " "), "="):
		// Hand-written headers put the sign before or after column 9, or no blank after it.
		name, field, _ := strings.Cut(line, "=")
		return newCard(strings.ToUpper(strings.TrimSpace(name)), field)
	}
	return card{key: key, value: strings.TrimRight(rest, " \x00"), commentary: true}
}

// newCard reads the value and comment that follow the equals sign.
func newCard(key, field string) card {
	c := card{key: key}
	field = strings.Trim(field, " \t\x00")
	if strings.HasPrefix(field, "'") {
		c.value, field = cutString(field[1:])
	}
	field, comment, _ := strings.Cut(field, "/")
	if c.value == nil {
		c.value = parseValue(strings.TrimSpace(field))
	}
	c.comment = strings.TrimSpace(comment)
	return c
}

func parseValue(field string) any {
	switch field {
	case "":
		return nil
	case "T", "F":
		return field == "T"
	}
	if number := parseNumber(field); number != nil {
		return number
	}
	if z, ok := parseComplex(field); ok {
		return z
	}
	return field
}

// cutString reads up to the closing quote. A doubled quote stands for one,
// and so does a lone one that no comment or end of the card follows, as in
// 'O'Brien': writers forget to double it.
func cutString(field string) (value, rest string) {
	var s []byte
	for i := 0; i < len(field); i++ {
		if field[i] == '\'' {
			after := strings.TrimLeft(field[i+1:], " ")
			if strings.HasPrefix(field[i+1:], "'") {
				i++
			} else if after == "" || after[0] == '/' || !strings.Contains(after, "'") {
				rest = after
				break
			}
		}
		s = append(s, field[i])
	}
	return strings.TrimRight(string(s), " "), rest
}

// parseNumber returns an int64, uint64 or float64, or nil.
func parseNumber(text string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, 64); err == nil {
		return n
	}
	if x, ok := parseReal(text); ok {
		return x
	}
	return nil
}

var fortranExponent = strings.NewReplacer("D", "E", "d", "E")

// parseReal accepts decimal numbers only, not Go's "inf" or "0x1p3".
func parseReal(text string) (float64, bool) {
	if strings.Trim(text, "0123456789+-.EeDd") != "" {
		return 0, false
	}
	x, err := strconv.ParseFloat(fortranExponent.Replace(text), 64)
	return x, err == nil
}

func parseComplex(text string) (complex128, bool) {
	inner, opened := strings.CutPrefix(text, "(")
	inner, closed := strings.CutSuffix(inner, ")")
	first, second, _ := strings.Cut(inner, ",")
	re, reOK := parseReal(strings.TrimSpace(first))
	im, imOK := parseReal(strings.TrimSpace(second))
	return complex(re, im), opened && closed && reOK && imOK
}

// asReal returns a value that is a number, even one written in quotes.
func asReal(value any) (float64, bool) {
	switch v := value.(type) {
	case int64:
		return float64(v), true
	case uint64:
		return float64(v), true
	case float64:
		return v, true
	case string:
		return parseReal(strings.TrimSpace(v))
	}
	return 0, false
}

// asInteger returns a value that is a whole number, however it is written.
func asInteger(value any) (int64, bool) {
	switch v := value.(type) {
	case int64:
		return v, true
	case float64:
		return int64(v), v == math.Trunc(v) && math.Abs(v) <= 1<<53
	case string:
		return asInteger(parseNumber(strings.TrimSpace(v)))
	}
	return 0, false
}
