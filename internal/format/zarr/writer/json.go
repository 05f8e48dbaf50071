package writer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
	"github.com/dtio/dtio/internal/value"
)

// An object is a JSON object that keeps the order of its members.
type object []member

type member struct {
	name  string
	value any
}

// MarshalJSON implements [json.Marshaler].
func (o object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, m := range o {
		name, err := marshal(m.name, "")
		if err != nil {
			return nil, err
		}
		value, err := marshal(m.value, "")
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, name...), ':'), value...)
	}
	return append(text, '}'), nil
}

func marshal(v any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return text.Bytes(), err
}

// asciiOnly escapes the other characters of a document. Those can only be in
// strings, and zarr-python 2 reads metadata as ASCII.
func asciiOnly(document []byte) []byte {
	escaped := make([]byte, 0, len(document))
	for _, r := range string(document) {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// named is how version 3 gives a codec, a grid or a type.
func named(name string, config ...member) object {
	if len(config) == 0 {
		return object{{"name", name}}
	}
	return object{{"name", name}, {"configuration", object(config)}}
}

// jsonFloat always has a point or an exponent, by which readers know a float.
// The words go in quotes, since tensorstore and browsers refuse them bare.
func jsonFloat(x float64) any {
	switch {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	}
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return json.Number(text)
}

// jsonAttrs converts attributes. JSON has each name once, so the texts under a
// repeated one, such as HISTORY in FITS, become the lines of one text.
func jsonAttrs(attrs value.Attrs) object {
	members, places := object{}, map[string]int{}
	lines := map[int][]string{}
	for _, attr := range attrs {
		if attr.Value == nil && attr.Comment != "" { // a FITS card that is only a comment
			attr.Value = attr.Comment
		}
		at, seen := places[attr.Name]
		if !seen {
			at, places[attr.Name] = len(members), len(members)
			members = append(members, member{attr.Name, jsonAttr(attr)})
		}
		text, isText := attr.Value.(string)
		if _, startedAsText := members[at].value.(string); isText && startedAsText {
			lines[at] = append(lines[at], text)
		}
	}
	for at, texts := range lines {
		members[at].value = strings.Join(texts, "\n")
	}
	return members
}

func jsonAttr(attr value.Attr) any {
	if text, isText := attr.Value.(string); isText && attr.Comment == meta.JSONComment {
		if v, err := pyjson.Parse([]byte(text)); err == nil {
			return json.RawMessage(v.Strict())
		}
	}
	if x, _ := attr.Value.([]float32); len(x) == 1 && meta.IsPacking(attr.Name) && math.Abs(float64(x[0])) <= math.MaxFloat32 {
		return json.Number(meta.FormatSingle(x[0]))
	}
	values := reflect.ValueOf(attr.Value)
	if values.Kind() != reflect.Slice {
		return attr.Value
	}
	items := make([]any, values.Len())
	for i := range items {
		switch v := values.Index(i); {
		case v.CanFloat():
			items[i] = jsonFloat(v.Float())
		case v.CanComplex():
			items[i] = []any{jsonFloat(real(v.Complex())), jsonFloat(imag(v.Complex()))}
		default:
			items[i] = v.Interface()
		}
	}
	if len(items) == 1 {
		return items[0]
	}
	return items
}
