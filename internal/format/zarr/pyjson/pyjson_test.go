package pyjson

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPythonsWordsAndWideIntegers(t *testing.T) {
	v, err := Parse([]byte("\ufeff { \"b\": [NaN, -Infinity , Infinity], \"a\" : 18446744073709551615,\n\"s\": \"NaN, \\\"]\\u00e9\", \"a\": -9223372036854775807 }"))
	require.NoError(t, err)
	var names []string
	for name := range v.Members() {
		names = append(names, name)
	}
	require.Equal(t, []string{"b", "a", "s", "a"}, names)
	low, _ := v.Get("b").Items()[1].Float()
	require.True(t, math.IsInf(low, -1))
	last, _ := v.Get("a").Int()
	require.EqualValues(t, -9223372036854775807, last)
	text, _ := v.Get("s").Text()
	require.Equal(t, `NaN, "]é`, text)
	require.Equal(t, `["NaN","-Infinity","Infinity"]`, Value(v.Get("b").Compact()).Strict())
}

func TestInvalidDocuments(t *testing.T) {
	for _, text := range []string{"", `{"a": 1`, `[1NaN]`, `[-NaN]`, `[NaN1]`, `[1.Infinity]`, `{NaN: 1}`, `[1] 2`, `nan`} {
		_, err := Parse([]byte(text))
		require.ErrorContains(t, err, "not valid JSON", text)
	}
}

// rebuilt returns what a walk finds, in the types of encoding/json.
func rebuilt(v Value) any {
	if text, ok := v.Text(); ok {
		return text
	}
	switch {
	case v.IsObject():
		members := map[string]any{}
		for name, member := range v.Members() {
			members[name] = rebuilt(member)
		}
		return members
	case v.IsList():
		items := []any{}
		for _, item := range v.Items() {
			items = append(items, rebuilt(item))
		}
		return items
	case v.IsNull():
		return nil
	case v == "true", v == "false":
		return v == "true"
	}
	x, _ := v.Float()
	return x
}

func FuzzWalkAgreesWithTheStandardLibrary(f *testing.F) {
	f.Add(`{"a": [1, 2.5e3, {"b\\": "c\"]"}, [], {}], "n": null, "t": true, "x": [NaN, -Infinity]}`)
	f.Fuzz(func(t *testing.T, document string) {
		v, err := Parse([]byte(document))
		if err != nil {
			require.False(t, json.Valid([]byte(document)))
			return
		}
		strict := Value(v.Strict())
		require.True(t, json.Valid([]byte(strict)), strict)
		var want any
		// The standard library refuses a number beyond a float64.
		if json.Unmarshal([]byte(strict), &want) == nil && len(document) < 1000 {
			require.Equal(t, want, rebuilt(strict))
		}
	})
}
