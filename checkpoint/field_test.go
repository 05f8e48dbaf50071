package checkpoint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/retype"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/segment"
)

func mustParse(t testing.TB, text string) *datatype.Type {
	parsed, err := datatype.Parse(text)
	require.NoError(t, err)
	return parsed
}

func listing(t testing.TB, path string) string {
	f, err := Open(t.Context(), path)
	require.NoError(t, err)
	defer f.Close()
	return strings.Trim(strings.ReplaceAll(fmt.Sprint(f.Variables()), `"`, ""), " ")
}

func TestEveryConstructorPicksStructsFromMemory(t *testing.T) {
	element, err := datatype.Of[particle]()
	require.NoError(t, err)
	_, size := element.Extent()
	all := particles(0, 12)
	for text, picked := range map[string][]int{
		"contiguous(2,T)":                                       {0, 1},
		"dup(vector(2,2,5,T))":                                  {0, 1, 5, 6},
		fmt.Sprintf("hvector(3,1,%d,T)", 4*size):                {0, 4, 8},
		"indexed([1,0,2],[7,3,1],T)":                            {7, 1, 2},
		fmt.Sprintf("hindexed([2],[%d],T)", 3*size):             {3, 4},
		"indexed_block(2,[9,4],T)":                              {9, 10, 4, 5},
		fmt.Sprintf("hindexed_block(1,[%d,0],T)", size):         {1, 0},
		fmt.Sprintf("contiguous(3,resized(T,0,%d))", 2*size):    {0, 2, 4},
		fmt.Sprintf("struct([1,1],[%d,0],[T,dup(T)])", 5*size):  {5, 0},
		"subarray([3,4],[1,2],[1,1],c,T)":                       {5, 6},
		"subarray([3,4],[1,2],[1,1],fortran,T)":                 {4, 7},
		"darray(2,1,[2,6],[none,cyclic],[default,2],[1,2],c,T)": {2, 3, 8, 9},
	} {
		memory, err := withElement(mustParse(t, strings.ReplaceAll(text, "T", "byte")), element)
		require.NoError(t, err, text)
		path, want, sparse := tempPath(t), []particle{}, make([]particle, len(all))
		for _, i := range picked {
			want, sparse[i] = append(want, all[i]), all[i]
		}
		require.NoError(t, Save(t.Context(), path, []Item{Slice("p", &all, WithMemory(memory))}), text)
		var dense []particle
		back := make([]particle, len(all))
		require.NoError(t, Load(t.Context(), path, []Item{Slice("p", &dense), Slice("p", &back, WithMemory(memory))}), text)
		assert.Equal(t, want, dense, text)
		assert.Equal(t, sparse, back, text)
	}
}

// withElement builds t again, from element in place of byte.
func withElement(t, element *datatype.Type) (*datatype.Type, error) {
	if t == datatype.Byte {
		return element, nil
	}
	c := t.Contents()
	for i, child := range c.Types {
		var err error
		c.Types[i], err = withElement(child, element)
		if err != nil {
			return nil, err
		}
	}
	switch c.Constructor {
	case datatype.ByResized:
		return datatype.Resized(c.Types[0], c.Ints[0], c.Ints[1])
	case datatype.ByDup:
		return datatype.Dup(c.Types[0])
	}
	return retype.Rebuild(c, c.Types)
}

func TestBuffersOfTypesThatGoLacks(t *testing.T) {
	for text, want := range map[string]string{
		"long":                                  "[b int64[2]]",
		"vector(2,1,2,unsigned_long)":           "[b uint64[4]]",
		"record{c: char, w: wchar, h: float16}": "[b.c char[2] b.w uint32[2] b.h float16[2]]",
		"double_int":                            "[b.value float64[2] b.index int32[2]]",
		"struct([1,3],[0,8],[byte,aint])":       "[b.0 uint8[2] b.1 int64[2 3]]",
		"record{v: vector(3,1,2,int16)}":        "[b.v int16[2 3]]",
	} {
		path, b := tempPath(t), segment.Buffer{Data: shared.Pattern(100), Origin: 8, Type: mustParse(t, text), Count: 2}
		require.NoError(t, Save(t.Context(), path, []Item{Buffer("b", b)}), text)
		assert.Equal(t, want, listing(t, path))

		got, picked := b, b
		got.Data, picked.Data = make([]byte, 100), make([]byte, 100)
		require.NoError(t, segment.Copy(picked, b))
		require.NoError(t, Load(t.Context(), path, []Item{Buffer("b", got)}), text)
		assert.Equal(t, picked.Data, got.Data, text)
	}
	b := segment.Buffer{Data: make([]byte, 16), Type: datatype.LongDouble, Count: 1}
	assert.ErrorContains(t, Save(t.Context(), tempPath(t), []Item{Buffer("b", b)}), "no type for long_double")
}

func TestSharedChildrenAreSplitOnce(t *testing.T) {
	alike, named := datatype.Int8, datatype.Int8
	for range 60 {
		var err error
		alike, err = datatype.Struct([]int64{1, 0}, []int64{0, 0}, []*datatype.Type{alike, alike})
		require.NoError(t, err)
		named, err = datatype.Record(datatype.Field{Name: "a", Type: named}, datatype.Field{Name: "b", Type: named})
		require.NoError(t, err)
	}
	item := Buffer("b", segment.Buffer{Data: []byte{7}, Type: alike, Count: 1})
	assert.NoError(t, Save(t.Context(), tempPath(t), []Item{item}))
	item = Buffer("b", segment.Buffer{Type: named})
	assert.ErrorContains(t, Save(t.Context(), tempPath(t), []Item{item}), "more fields than")
}
