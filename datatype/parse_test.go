package datatype_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/loop"
)

var canonical = []string{
	"long_double_int",
	"contiguous(3,hvector(2,1,-24,vector(2,2,3,dup(float16))))",
	"indexed([1,0],[4,-9],hindexed([2],[5000000000],byte))",
	"indexed_block(2,[],hindexed_block(1,[3,1],wchar))",
	"struct([1,2],[0,8],[resized(int32,-4,16),complex64])",
	"subarray([4,5],[2,0],[1,5],fortran,bool)",
	"darray(6,4,[9,8,7],[block,cyclic,none],[default,2,default],[2,3,1],c,aint)",
	`record{x: float64, 温度: int16, "a \"b\"\n": record{}}`,
	"record{a: int8 @0, b: int64 @4, @12}",
}

func TestStringIsWhatParseRead(t *testing.T) {
	for _, text := range canonical {
		assert.Equal(t, text, parse(t, text).String())
	}
}

func TestParseTakesTextAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF vector( 2 ,\r\n\t1,\u00a0+3, MPI_DOUBLE )\n": "vector(2,1,3,float64)",
		"Subarray([4,],[2],[1],C,FLOAT32)":                   "subarray([4],[2],[1],c,float32)",
		"record{a:MPI_UNSIGNED_LONG,b:MPI_2INT,}":            "record{a: unsigned_long, b: two_int}",
	} {
		assert.Equal(t, want, parse(t, text).String())
	}
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for text, want := range map[string]string{
		"":                                         "line 1, column 1: expected a type, such as float64, vector(…) or record{…}, found the end of the text",
		"double":                                   `line 1, column 1: expected a type, such as float64, found "double"`,
		"vector(2,1,\n  x,int32)":                  `line 2, column 3: expected an integer, found "x"`,
		"vector(2,1.5,3,int32)":                    `line 1, column 11: expected ",", found "."`,
		"dup(int32":                                `line 1, column 10: expected ")", found the end of the text`,
		"dup(int32,3)":                             `line 1, column 10: expected ")", found ","`,
		"int32 \x1b":                               `line 1, column 7: expected the end of the text, found "\x1b"`,
		"indexed([1 2],[0],int32)":                 `line 1, column 12: expected "," or "]", found "2"`,
		"record{é int8}":                           `line 1, column 10: expected ":", found "int8"`,
		"record{: int8}":                           `line 1, column 8: expected a field name, found ":"`,
		"subarray([1],[1],[0],f,int8)":             `line 1, column 22: expected c or fortran, found "f"`,
		"darray(1,0,[4],[block],[0],[1],c,int8)":   `line 1, column 25: expected a positive block length or default, found "0"`,
		"contiguous(9223372036854775808,byte)":     "line 1, column 12: 9223372036854775808 overflows int64",
		"dup(contiguous(-1,byte))":                 "line 1, column 5: contiguous: invalid argument: count -1 is negative",
		"indexed([1,2],[0],byte)":                  "line 1, column 1: indexed: invalid argument: 2 block lengths but 1 displacements",
		strings.Repeat("dup(", 1_000_000) + "byte": "line 1, column 257: dup: invalid argument: types nest deeper than the limit of 64",
		"darray(2,0,[9],[block],[4],[2],c,int8)":   "line 1, column 1: darray: invalid argument: dimension 0: 2 blocks of 4 do not cover its length, 9",
		"record{a: int8, a: int8}":                 `line 1, column 1: record: invalid argument: two fields are called "a"`,
	} {
		_, err := datatype.Parse(text)
		assert.EqualError(t, err, want)
		assert.ErrorAs(t, err, new(*datatype.SyntaxError))
	}
}

func TestConstructorsRefuseBadArguments(t *testing.T) {
	for _, text := range []string{
		"vector(1,-1,1,byte)", "hindexed([-1],[0],byte)", "indexed_block(-1,[],byte)", "struct([1],[0],[])",
		"subarray([],[],[],c,byte)", "subarray([4],[3],[2],c,byte)", "subarray([4],[1],[-1],c,byte)", "subarray([4,4],[1],[0],c,byte)",
		"darray(4,4,[8],[block],[default],[4],c,byte)", "darray(4,0,[8],[block],[default],[3],c,byte)",
		"darray(4,0,[8,8],[block,block],[default,default],[-2,-2],c,byte)", "darray(2,0,[8],[none],[default],[2],c,byte)",
		"darray(1,0,[-8],[block],[default],[1],c,byte)", "darray(1,0,[8],[],[default],[1],c,byte)",
		`record{"": byte}`, "record{a: byte @0}", "record{a: byte, @4}",
	} {
		_, err := datatype.Parse(text)
		assert.ErrorIs(t, err, datatype.ErrInvalid, text)
	}
	_, err := datatype.Dup(nil)
	assert.ErrorIs(t, err, datatype.ErrInvalid)
	_, err = datatype.Dup(parse(t, strings.Repeat("dup(", 64)+"double_int"+strings.Repeat(")", 64)))
	assert.ErrorContains(t, err, "limit of 64")
}

func FuzzParse(f *testing.F) {
	for _, text := range canonical {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		typ, err := datatype.Parse(text)
		if err != nil {
			require.ErrorAs(t, err, new(*datatype.SyntaxError))
			return
		}
		again := parse(t, typ.String())
		require.Equal(t, typ.String(), again.String())
		require.True(t, datatype.SameSignature(typ, again))
		for _, rep := range []datatype.Rep{datatype.Native, datatype.External32} {
			b := typ.Bounds(rep)
			require.Equal(t, b, again.Bounds(rep))
			if item := (*loop.Loop)(typ.Loop(rep)).Item(); b.Size > 0 {
				require.Equal(t, [3]int64{b.Size, b.TrueLB, b.TrueExtent}, [3]int64{item.Size, item.Offset + item.Lo, item.Hi - item.Lo})
			}
			require.NoError(t, typ.WriteDot(io.Discard, rep))
		}
	})
}
