package dataloop_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/dataloop"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
)

func compile(t *testing.T, text string) *dataloop.Loop {
	typ, err := datatype.Parse(text)
	require.NoError(t, err)
	return typ.Loop(datatype.Native)
}

func TestRewrites(t *testing.T) {
	for _, c := range [][3]string{
		{"empty blocks go", "indexed([0,2,0],[9,1,4],int32)", "4: run(2 int32)"},
		{"nothing is left", "vector(3,0,2,int32)", "empty"},
		{"a count of one goes", "vector(1,1,7,dup(int16))", "run(1 int16)"},
		{"a dense repeat is a run", "vector(3,2,2,int32)", "run(6 int32)"},
		{"repeats chain", "hvector(2,1,24,vector(3,1,2,int32))", "repeat(6, stride 8, run(1 int32))"},
		{"blocks merge", "indexed([1,2,1],[0,1,5],int8)", "index(2, at [0 5], lengths [3 1], stride 1, run(1 int8))"},
		{"equal blocks merge into equal ones", "indexed_block(1,[0,1,5,6],int8)", "repeat(2, stride 5, run(2 int8))"},
		{"but not into a few unequal ones", "indexed_block(1,[0,1,5,9],int8)", "index(4, at [0 1 5 9], run(1 int8))"},
		{"equal steps are a repeat", "indexed([2,2,2],[7,4,1],int8)", "7: repeat(3, stride -3, run(2 int8))"},
		{"even if the first batch has one block", "indexed([1,1," + strings.Repeat("0,", 300) + "1],[0,3," + strings.Repeat("0,", 300) + "6],int8)", "repeat(3, stride 3, run(1 int8))"},
		{"like members are an index", "struct([1,1,1],[0,20,50],[two_int,contiguous(2,int32),two_int])", "index(3, at [0 20 50], run(2 int32))"},
		{"like records too", "struct([1,1],[0,32],[record{a: char, b: int16},record{x: char, y: int16}])", "repeat(2, stride 32, seq(2, 0: run(1 char), 2: run(1 int16)))"},
		{"long lists are cut short", "indexed_block(1,[0,2,5,7,9,11,13,15,17],byte)", "index(9, at [0 2 5 7 9 11 13 15 …], run(1 byte))"},
	} {
		assert.Equal(t, c[2], compile(t, c[1]).String(), c[0])
	}
}

func TestErasingKindsMergesMore(t *testing.T) {
	erased := func(text string) string {
		return (*dataloop.Loop)((*loop.Loop)(compile(t, text)).Erased(basic.Native)).String()
	}
	assert.Equal(t, "run(80 byte)", erased("contiguous(5,record{x: float64, a: int32, b: float32})"))
	assert.Equal(t, "index(2, at [0 8], lengths [1 10], stride 1, run(1 byte))", erased("record{a: uint8, x: float64, n: int16}"))
}

func TestDotKeepsCaptionsText(t *testing.T) {
	var dot strings.Builder
	require.NoError(t, compile(t, "double_int").WriteDot(&dot, "a\"]; b -> c \\N &lt;\x1b\xff\n"))
	assert.Contains(t, dot.String(), `"a\"]; b -> c \\N &amp;lt;\\x1b`+"\uFFFD"+`\\n\l"`)
	assert.Contains(t, dot.String(), `n0 -> n2 [label="+8"]`)
}
