package datatype_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
)

func TestContents(t *testing.T) {
	one := []*datatype.Type{datatype.Int8}
	for text, want := range map[string]datatype.Contents{
		"two_int":                                       {Constructor: datatype.Named},
		"contiguous(3,int8)":                            {Constructor: datatype.ByContiguous, Ints: []int64{3}, Types: one},
		"hvector(3,2,-9,int8)":                          {Constructor: datatype.ByHVector, Ints: []int64{3, 2, -9}, Types: one},
		"indexed([1,0],[7,8],int8)":                     {Constructor: datatype.ByIndexed, Ints: []int64{1, 0, 7, 8}, Types: one},
		"hindexed_block(2,[7,8],int8)":                  {Constructor: datatype.ByHIndexedBlock, Ints: []int64{2, 7, 8}, Types: one},
		"struct([2],[5],[int8])":                        {Constructor: datatype.ByStruct, Ints: []int64{2, 5}, Types: one},
		"resized(int8,-1,4)":                            {Constructor: datatype.ByResized, Ints: []int64{-1, 4}, Types: one},
		"record{a: int8}":                               {Constructor: datatype.ByRecord, Types: one},
		"subarray([5,6],[2,3],[1,0],fortran,int8)":      {Constructor: datatype.BySubarray, Ints: []int64{5, 6, 2, 3, 1, 0, 1}, Types: one},
		"darray(2,1,[9],[cyclic],[default],[2],c,int8)": {Constructor: datatype.ByDarray, Ints: []int64{2, 1, 9, 1, 0, 2, 0}, Types: one},
	} {
		assert.Equal(t, want, parse(t, text).Contents(), text)
	}
}

func TestATypeKeepsItsOwnArguments(t *testing.T) {
	lens, displs := []int64{1, 2}, []int64{0, 1 << 40}
	typ, err := datatype.HIndexed(lens, displs, datatype.Byte)
	require.NoError(t, err)
	lens[0], displs[1] = 9, 9
	typ.Contents().Types[0] = nil
	assert.Equal(t, "hindexed([1,2],[0,1099511627776],byte)", typ.String())
}

func TestSameSignature(t *testing.T) {
	const n = "1099511627776"
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"vector(2,3,9,int32)", "contiguous(3,two_int)", true},
		{"contiguous(0,int32)", "record{}", true},
		{"int32", "contiguous(4,byte)", false},
		{"complex64", "contiguous(2,float32)", false},
		{"record{a: int32, b: contiguous(" + n + ",float_int)}", "record{a: contiguous(" + n + ",record{i: int32, f: float32}), b: int32}", true},
		{"record{a: int32, b: contiguous(" + n + ",float_int)}", "record{a: contiguous(" + n + ",record{i: int32, f: float32}), b: float32}", false},
		{"record{a: int8, b: int16}", "record{a: int16, b: int8}", false},
	} {
		assert.Equal(t, c.same, datatype.SameSignature(parse(t, c.a), parse(t, c.b)), "%s and %s", c.a, c.b)
	}
}

func TestSharedChildrenCostNoExponentialTime(t *testing.T) {
	tower := func(last *datatype.Type) *datatype.Type {
		typ := datatype.Char
		for level := range 60 {
			between := datatype.Int8
			if level == 59 {
				between = last
			}
			var err error
			typ, err = datatype.Record(datatype.Field{Name: "a", Type: typ}, datatype.Field{Name: "b", Type: between}, datatype.Field{Name: "c", Type: typ})
			require.NoError(t, err)
		}
		return typ
	}
	a, b := tower(datatype.Int8), tower(datatype.Int8)
	assert.True(t, datatype.SameSignature(a, b))
	assert.False(t, datatype.SameSignature(a, tower(datatype.Uint8)))
	assert.Contains(t, a.String(), "too long to write")
	both, err := datatype.Struct([]int64{1, 1}, []int64{0, 0}, []*datatype.Type{a, b})
	require.NoError(t, err)
	assert.Less(t, len(both.Loop(datatype.Native).String()), 10_000)
	assert.True(t, a.IsContiguous(datatype.External32))
	var dot strings.Builder
	require.NoError(t, both.WriteDot(&dot, datatype.Native))
	assert.Less(t, dot.Len(), 50_000)
}

func TestStringCountsLongNames(t *testing.T) {
	typ, err := datatype.Record(datatype.Field{Name: strings.Repeat("n", 1<<20), Type: datatype.Int8})
	require.NoError(t, err)
	for range 18 {
		typ, err = datatype.Struct([]int64{1, 1}, []int64{0, 0}, []*datatype.Type{typ, typ})
		require.NoError(t, err)
	}
	assert.Contains(t, typ.String(), "too long to write")
}
