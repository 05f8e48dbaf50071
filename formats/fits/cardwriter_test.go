package fits

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/dtio/dtio/internal/value"
)

func readBack(t require.TestingT, list ...value.Attr) value.Attrs {
	var w cardWriter
	w.addAttrs(list)
	text := w.finish()
	require.False(t, bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }))
	h, end, err := readHeader(bytes.NewReader(text), int64(len(text)), 0, maxHeaderBytes)
	require.NoError(t, err)
	require.EqualValues(t, len(text), end)
	return attrs(h.cards)
}

func TestAnyStringReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := value.Attr{
			Name:  rapid.SampledFrom([]string{"KEY", "a longer keyword"}).Draw(t, "name"),
			Value: strings.TrimRight(rapid.StringMatching(`[a'&/= ]{60,200}|[a'&/= ]{0,9}`).Draw(t, "text"), " "),
		}
		require.Equal(t, value.Attrs{a}, readBack(t, a))
	})
}

func TestAttributesStayText(t *testing.T) {
	got := readBack(t,
		value.Attr{Name: "end"}, value.Attr{Name: "naxis1 ", Value: []int32{5}}, value.Attr{Name: "bzero", Value: []int8{1}},
		value.Attr{Name: "BSCALE = 2 /", Value: "é\n"}, value.Attr{Name: "history", Value: "a\nEND"},
		value.Attr{Name: "x", Value: []float32{0.1}}, value.Attr{Name: "X", Value: "again"}, value.Attr{Name: "y", Value: []float64{1e300}},
		value.Attr{Name: "fill", Value: []float64{math.NaN()}}, value.Attr{Name: "range", Value: []int16{1, 2}},
		value.Attr{Name: strings.Repeat("k", 70), Value: []bool{true}})
	assert.Equal(t, value.Attrs{
		{Name: "BSCALE _ 2 /", Value: `\u00e9\n`}, {Name: "HISTORY", Value: []string{"a", "END"}},
		{Name: "X", Value: []float64{0.1}}, {Name: "Y", Value: []float64{1e300}}, {Name: "FILL", Value: "NaN"}, {Name: "RANGE", Value: "1 2"},
		{Name: "COMMENT", Value: []string{strings.Repeat("k", 70) + " =", " T"}},
	}, got)
}
