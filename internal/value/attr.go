package value

import (
	"reflect"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// An Attr is a named piece of metadata.
type Attr struct {
	Name string
	// Value is a UTF-8 string, a slice of strings, bools or numbers, or nil. A
	// single number is a slice of one.
	Value   any
	Comment string
}

// Attrs lists attributes in the file's order.
type Attrs []Attr

// Get returns the first attribute of that name.
func (as Attrs) Get(name string) (Attr, bool) {
	for _, a := range as {
		if a.Name == name {
			return a, true
		}
	}
	return Attr{}, false
}

// Text returns an attribute that holds a string.
func (as Attrs) Text(name string) (string, bool) {
	a, _ := as.Get(name)
	text, ok := a.Value.(string)
	return text, ok
}

// Numbers returns the values of an attribute that holds real numbers, each as
// an int64, a uint64 or a float64, and nil for any other.
func (as Attrs) Numbers(name string) []any {
	a, _ := as.Get(name)
	values := reflect.ValueOf(a.Value)
	if values.Kind() != reflect.Slice {
		return nil
	}
	var numbers []any
	for i := range values.Len() {
		switch v := values.Index(i); {
		case v.CanInt():
			numbers = append(numbers, v.Int())
		case v.CanUint():
			numbers = append(numbers, v.Uint())
		case v.CanFloat():
			numbers = append(numbers, v.Float())
		}
	}
	return numbers
}

// Float returns an attribute that holds exactly one real number.
func (as Attrs) Float(name string) (float64, bool) {
	numbers := as.Numbers(name)
	if len(numbers) != 1 {
		return 0, false
	}
	return asFloat(numbers[0])
}

// Without returns the attributes other than those named.
func (as Attrs) Without(names ...string) Attrs {
	named := func(a Attr) bool { return slices.Contains(names, a.Name) }
	if !slices.ContainsFunc(as, named) {
		return as
	}
	return slices.DeleteFunc(slices.Clone(as), named)
}

// Descends reports whether one number from Numbers is greater than another.
func Descends(from, to any) bool {
	x, _ := asFloat(from)
	y, _ := asFloat(to)
	return x > y
}

// asFloat rounds an int64, a uint64 or a float64.
func asFloat(number any) (float64, bool) {
	switch x := number.(type) {
	case int64:
		return float64(x), true
	case uint64:
		return float64(x), true
	case float64:
		return x, true
	}
	return 0, false
}

// UTF8 returns text as it is if it is UTF-8, and else reads it as Latin-1.
func UTF8(text []byte) string { return string(appendUTF8(nil, text)) }

func appendUTF8(dst, text []byte) []byte {
	if !utf8.Valid(text) {
		text, _ = charmap.ISO8859_1.NewDecoder().Bytes(text) // every byte is a character
	}
	return append(dst, text...)
}
