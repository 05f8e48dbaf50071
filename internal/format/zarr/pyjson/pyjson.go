// Package pyjson reads JSON as Python writes it: NaN, Infinity and -Infinity
// may stand bare, integers need all 64 bits, and members keep their order.
//
// A document is checked once and then walked on demand, so that one array of a
// large consolidated document costs little more than the check.
package pyjson

import (
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Value is the text of one valid value, without space around it. The empty
// Value is one that is absent.
type Value string

const space = " \t\r\n"

// Parse checks a document.
func Parse(document []byte) (Value, error) {
	// Editors on Windows put a byte order mark first.
	text := strings.TrimPrefix(string(document), "\ufeff")
	strict := withoutBareWords(text)
	if !json.Valid(strict) {
		return "", fmt.Errorf("it is not valid JSON: %w", json.Unmarshal(strict, new(json.RawMessage)))
	}
	return Value(strings.Trim(text, space)), nil
}

// withoutBareWords returns text with a number of the same length in the place of
// each of Python's words.
func withoutBareWords(text string) []byte {
	strict := []byte(text)
	for i := 0; i < len(text); {
		switch {
		case text[i] == '"':
			i += stringLen(text[i:])
		case text[i] == 'N' && isWord(text, i, "NaN"):
			i += copy(strict[i:], "0e0")
		case text[i] == 'I' && isWord(text, i, "Infinity"):
			i += copy(strict[i:], "0e000000")
		default:
			i++
		}
	}
	return strict
}

// isWord reports whether word stands at i, and is no part of a longer number.
func isWord(text string, i int, word string) bool {
	if !strings.HasPrefix(text[i:], word) {
		return false
	}
	before, after := text[:i], text[i+len(word):]
	if word == "Infinity" {
		before = strings.TrimSuffix(before, "-")
	}
	return (before == "" || strings.Contains(space+":,[", before[len(before)-1:])) &&
		(after == "" || strings.Contains(space+",]}", after[:1]))
}

// stringLen returns the length of the quoted string that text starts with.
func stringLen(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// cutValue splits the first value off a valid list's or object's contents, and
// drops the comma or colon after it.
func cutValue(text string) (Value, string) {
	end := 0
	for depth := 0; end < len(text); end++ {
		c := text[end]
		if depth == 0 && (c == ',' || c == ':') {
			break
		}
		switch c {
		case '"':
			end += stringLen(text[end:]) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return Value(strings.Trim(text[:end], space)), text[min(end+1, len(text)):]
}

// IsNull reports whether v is null or absent.
func (v Value) IsNull() bool { return v == "" || v == "null" }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return strings.HasPrefix(string(v), "{") }

// IsList reports whether v is a list.
func (v Value) IsList() bool { return strings.HasPrefix(string(v), "[") }

func (v Value) contents() string { return strings.Trim(string(v[1:len(v)-1]), space) }

// Members yields an object's members in order, and nothing for another value.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		for rest := v.contents(); rest != ""; {
			var key, member Value
			key, rest = cutValue(rest)
			member, rest = cutValue(rest)
			name, _ := key.Text()
			if !yield(name, member) {
				return
			}
		}
	}
}

// Object returns an object's members by name. The last of equal names counts.
func (v Value) Object() map[string]Value {
	members := map[string]Value{}
	for name, member := range v.Members() {
		members[name] = member
	}
	return members
}

// Get returns one member of an object.
func (v Value) Get(name string) (found Value) {
	for key, member := range v.Members() {
		if key == name {
			found = member
		}
	}
	return found
}

// Items returns a list's values, and nil for another value.
func (v Value) Items() []Value {
	if !v.IsList() {
		return nil
	}
	var items []Value
	for rest := v.contents(); rest != ""; {
		var item Value
		item, rest = cutValue(rest)
		items = append(items, item)
	}
	return items
}

// Text returns a string.
func (v Value) Text() (string, bool) {
	if !strings.HasPrefix(string(v), `"`) {
		return "", false
	}
	if !strings.Contains(string(v), `\`) && utf8.ValidString(string(v)) {
		return string(v[1 : len(v)-1]), true
	}
	var text string
	err := json.Unmarshal([]byte(v), &text)
	return text, err == nil
}

// Int returns a number that is written as an integer, if an int64 holds it.
func (v Value) Int() (int64, bool) {
	n, err := strconv.ParseInt(string(v), 10, 64)
	return n, err == nil
}

// Uint returns a number that is written as an integer, if a uint64 holds it.
func (v Value) Uint() (uint64, bool) {
	n, err := strconv.ParseUint(string(v), 10, 64)
	return n, err == nil
}

// Float returns any number, or one of Python's words, as the nearest float64.
func (v Value) Float() (float64, bool) {
	x, err := strconv.ParseFloat(string(v), 64)
	return x, err == nil
}

// Ints returns a list of integers.
func (v Value) Ints() ([]int64, bool) {
	items := v.Items()
	ints := make([]int64, len(items))
	for i, item := range items {
		var ok bool
		ints[i], ok = item.Int()
		if !ok {
			return nil, false
		}
	}
	return ints, v.IsList()
}

// Compact returns v's text without the space between its parts.
func (v Value) Compact() string {
	var compact strings.Builder
	for text := string(v); text != ""; {
		n := 1
		if text[0] == '"' {
			n = stringLen(text)
		}
		if strings.IndexByte(space, text[0]) < 0 {
			compact.WriteString(text[:n])
		}
		text = text[n:]
	}
	return compact.String()
}

// Strict returns v as JSON proper, with Python's words in quotes.
func (v Value) Strict() string {
	var strict strings.Builder
	for text := string(v); text != ""; {
		n := 1
		switch {
		case text[0] == '"':
			n = stringLen(text)
		case text[0] == 'N', text[0] == 'I', strings.HasPrefix(text, "-I"):
			n += len(text[1:]) - len(strings.TrimLeft(text[1:], "NaInfity"))
			strict.WriteString(`"` + text[:n] + `"`)
			text = text[n:]
			continue
		}
		strict.WriteString(text[:n])
		text = text[n:]
	}
	return strict.String()
}

// String returns the start of v for a message, with nothing that acts on a terminal.
func (v Value) String() string {
	const most = 60
	if v == "" {
		return "missing"
	}
	text := []rune(v[:min(len(v), 16*most)].Compact())
	if len(text) > most {
		text = append(text[:most], '…')
	}
	return strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return '\ufffd'
		}
		return r
	}, string(text))
}
