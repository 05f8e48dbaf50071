package listing

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

func describe(t *testing.T, h model.Header) *Info {
	info, err := Describe(model.NewDataset(h), Scope{})
	require.NoError(t, err)
	return info
}

func many(n int, prefix string) []*model.Variable {
	vars := make([]*model.Variable, n)
	for i := range vars {
		vars[i] = &model.Variable{Name: fmt.Sprint(prefix, i), Type: datatype.Float32, Attrs: value.Attrs{{Name: "note", Value: "kept"}}}
	}
	return vars
}

func TestLongListingsFitAFewScreens(t *testing.T) {
	table := &model.Variable{Name: "table", Kind: value.Struct, Width: 800, Dims: []model.Dim{{Len: 1}}, Fields: many(200, "column")}
	for _, c := range []struct {
		vars  []*model.Variable
		lines int
		shows string
	}{
		{[]*model.Variable{table}, 60, "column199 float32"},
		{many(200, "v"), 210, "v199 "},
		{many(10_000, "record"), 70, "… 9,940 more variables"},
	} {
		info := describe(t, model.Header{Vars: c.vars})
		lines := info.Lines(false)
		assert.LessOrEqual(t, len(lines), c.lines)
		assert.Contains(t, strings.Join(lines, "\n"), c.shows)
		assert.Contains(t, lines[len(lines)-1], "--all")
		assert.GreaterOrEqual(t, strings.Count(strings.Join(info.Lines(true), "\n"), `note = "kept"`), 200)
	}
}

func TestAFilesTextIsEscaped(t *testing.T) {
	const odd = "a\x1b[2J\n"
	attrs := value.Attrs{{Name: odd, Value: odd, Comment: odd}, {Name: "units", Value: odd}}
	dims := []model.Dim{{Name: odd, Len: 1}}
	v := &model.Variable{Name: odd, Detail: odd, Dims: dims, Type: datatype.Int8, Attrs: attrs}
	text := strings.Join(describe(t, model.Header{Name: odd, Dims: dims, Attrs: attrs, Vars: []*model.Variable{v}}).Lines(false), "")
	assert.False(t, strings.ContainsAny(text, "\x1b\n"), "%q", text)
	assert.Contains(t, text, `a\x1b[2J\n`)
}

func TestAttributesAsJSON(t *testing.T) {
	text, err := attributes{
		{Name: "z", Value: []float32{0.1, float32(math.NaN())}}, {Name: "bytes", Value: []uint8{1, 2}},
		{Name: "twice", Value: "a"}, {Name: "big", Value: []uint64{math.MaxUint64}}, {Name: "twice", Value: "b"},
		{Name: "none"}, {Name: "empty", Value: []int16{}},
	}.MarshalJSON()
	require.NoError(t, err)
	assert.Equal(t, `{"z":[0.1,"NaN"],"bytes":[1,2],"twice":["a","b"],"big":18446744073709551615,"none":null,"empty":[]}`,
		strings.ReplaceAll(string(text), "\n", ""))
}
