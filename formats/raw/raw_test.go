package raw

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/segment"
)

// counting returns the bytes 0, 1, 2 and so on.
func counting(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(i)
	}
	return b
}

func open(data []byte, opts ...Option) (*formats.Dataset, error) {
	return Open(context.Background(), "a.bin", bytes.NewReader(data), int64(len(data)), opts...)
}

func typed(text string) Option {
	t, err := datatype.Parse(text)
	if err != nil {
		panic(err)
	}
	return WithType(t)
}

func with(opts ...Option) []Option { return opts }

func TestLayouts(t *testing.T) {
	bigEndian := WithRep(datatype.External32)
	for _, c := range []struct {
		size int
		opts []Option
		want string
	}{
		{4, with(WithDType(">u2")), "[2] 1 515"},
		{4, with(WithDType("uint16"), WithRep(datatype.LittleEndian)), "[2] 256 770"},
		{1, with(WithDType("u1"), WithShape()), "[] 0"},
		{0, with(WithDType("u1"), WithShape(-1, 3)), "[0 3] "},
		{7, with(WithDType("u1"), WithShape(2, -1), WithOffset(1), WithOrder(datatype.OrderFortran)), "[2 3] 1 3 5 2 4 6"},
		{9, with(WithDType("u1"), WithShape(2), WithOffset(0)), "[2] 0 1"},
		{6, with(typed("record{a: uint8, b: uint16}"), bigEndian), "[2] {0 258} {3 1029}"},
		{8, with(typed("record{a: contiguous(2,uint8), b: uint8}"), WithOffset(2)), "[2] {2 3 4} {5 6 7}"},
		{4, with(typed("long"), bigEndian), "[1] 66051"},
		{4, with(typed("contiguous(2,uint8)")), "[2 2] 0 1 2 3"},
		{4, with(typed("contiguous(2,resized(uint8,0,2))")), "[1 2] 0 2"},
		{9, with(typed("resized(uint8,0,3)"), WithOffset(1)), "[3] 1 4 7"},
		{6, with(typed("vector(2,1,2,uint8)")), "[2 2] 0 2 3 5"},
		{6, with(typed("vector(2,1,-2,uint8)"), WithOffset(2)), "[2 2] 2 0 5 3"},
		{8, with(typed("indexed([1,1],[3,0],uint16)"), bigEndian), "[1 2] 1543 1"},
		{6, with(typed("resized(vector(2,1,3,uint8),0,1)")), "[3 2] 0 3 1 4 2 5"},
		{12, with(typed("subarray([3,4],[2,3],[1,1],c,uint8)")), "[1 2 3] 5 6 7 9 10 11"},
		{12, with(typed("subarray([4,3],[3,2],[1,1],fortran,uint8)")), "[1 2 3] 5 6 7 9 10 11"},
		{3, with(typed("struct([1,2],[2,0],[uint8,uint8])")), "[1] {2 0 1}"},
		{5, with(typed("struct([1,1],[1,2],[uint8,vector(2,1,2,uint8)])")), "[1] {1 2 4}"},
		{68, with(typed("record{s: contiguous(2,char), n: uint8}"), WithOffset(65)), "[1] {'AB' 67}"},
	} {
		ds, err := open(counting(c.size), c.opts...)
		require.NoError(t, err, c.want)
		a, err := ds.Array("data")
		require.NoError(t, err, c.want)
		assert.Equal(t, c.want, fmt.Sprint(a.Shape(), " ", formattest.Values(t, ds, "data")))
	}
}

func TestMisfits(t *testing.T) {
	f4 := WithDType("<f4")
	for cause, opts := range map[string][]Option{
		"need a type and a shape":                                     nil,
		"needs 32 bytes, but the file has 24 bytes":                   {f4, WithShape(2, 4)},
		"needs 16 bytes, but the file has 24 bytes":                   {f4, WithShape(4)},
		"needs a multiple of 16 bytes, but the file has 24 bytes":     {f4, WithShape(-1, 4)},
		"multiple of 4 bytes, but the file has 23 bytes after the of": {f4, WithOffset(1)},
		"the offset is 25":                                            {f4, WithOffset(25)},
		"is negative":                                                 {f4, WithOffset(-1)},
		"one -1":                                                      {f4, WithShape(-1, -1)},
		"no other negative":                                           {f4, WithShape(-2)},
		"any length":                                                  {f4, WithShape(-1, 0)},
		"overflows":                                                   {f4, WithShape(1<<40, 1<<40)},
		"give one of them":                                            {f4, typed("int8")},
		"different byte orders":                                       {f4, WithRep(datatype.External32)},
		"not a representation":                                        {typed("vector(2,1,2,int8)"), WithRep(3)},
		"neither OrderC":                                              {f4, WithOrder('F')},
		",0,0… has a size of 0":                                       {typed("indexed_block(0,[" + strings.Repeat("0,", 99) + "0],int8)")},
		"unknown dtype":                                               {WithDType("real")},
		"no fixed size":                                               {WithDType("O")},
		"must be positive":                                            {typed("resized(int8,0,0)")},
		"2 bytes back":                                                {typed("vector(2,1,-2,int8)")},
	} {
		_, err := open(counting(24), opts...)
		assert.ErrorIs(t, err, formats.ErrSelection, cause)
		assert.ErrorContains(t, err, cause)
	}
}

func TestRecordOfAFileWithoutMarkers(t *testing.T) {
	ds, err := open(counting(4), WithDType("u1"))
	require.NoError(t, err)
	_, err = ds.Array("record0")
	assert.ErrorContains(t, err, "no Fortran record markers")
}

// FuzzOpen checks that the values of any type are those that packing it gives.
func FuzzOpen(f *testing.F) {
	f.Add("record{a: int16, b: contiguous(2,record{c: uint8, d: float32})}", uint8(0), uint8(2))
	f.Add("resized(hvector(2,1,-3,struct([1,2],[4,0],[int16,byte])),-1,5)", uint8(3), uint8(3))
	f.Add("subarray([3,4],[2,3],[1,1],fortran,indexed([1,1],[1,0],dup(two_int)))", uint8(1), uint8(1))
	f.Add("darray(2,1,[5],[cyclic],[2],[2],c,uint16)", uint8(1), uint8(0))
	f.Add(">c8", uint8(1), uint8(4))
	data := counting(512)
	f.Fuzz(func(t *testing.T, text string, offset, count uint8) {
		opts := with(WithOffset(int64(offset)), WithShape(int64(count)), WithRep(datatype.External32))
		item, notType := datatype.Parse(text)
		ds, err := open(data, append(opts, WithType(item))...)
		if notType != nil {
			ds, err = open(data, append(opts, WithDType(text))...)
		}
		if formattest.RequireKind(t, err); err != nil || len(formattest.Drain(t, ds)) == 0 || notType != nil {
			return
		}
		// Decoding changes the size or the bits of these.
		if lower := strings.ToLower(text); strings.Contains(lower, "long") || strings.Contains(lower, "bool") || strings.Contains(lower, "wchar") {
			return
		}
		got, err := formattest.Convert(ds, func(ctx context.Context, w io.Writer, table *formats.Table) error {
			return formats.WriteBin(ctx, w, table, datatype.External32)
		})
		require.NoError(t, err)
		want := make([]byte, item.Size()*int64(count))
		_, err = segment.Pack(want, segment.Buffer{Data: data, Origin: int64(offset), Type: item, Count: int64(count), Rep: datatype.External32}, 0, datatype.External32)
		require.NoError(t, err)
		require.Equal(t, string(want), string(got))
	})
}

func TestEndlessValuesOfNoBytes(t *testing.T) {
	ds, err := open(counting(1), typed("record{b: int8, a: subarray([1000000000000,1],[1000000000000,0],[0,0],c,char)}"))
	require.NoError(t, err)
	_, err = formattest.Read(ds, "data", "a")
	assert.ErrorContains(t, err, "of no bytes")
}

func TestSpareBytesAfterAnOffsetGetANote(t *testing.T) {
	for _, item := range []Option{WithDType("<f4"), typed("record{a: int16, b: int16}")} {
		for size, want := range map[int]int{12: 0, 20: 1} {
			ds, err := open(counting(size), item, WithShape(2), WithOffset(4))
			require.NoError(t, err)
			table, err := ds.Select(t.Context())
			require.NoError(t, err)
			require.Len(t, table.Notes(), want)
			for _, note := range table.Notes() {
				assert.Contains(t, note, "needs 8 bytes, but the file has 16 bytes after the offset of 4")
			}
		}
	}
}

func TestNilReaderAndNegativeSize(t *testing.T) {
	_, err := Open(t.Context(), "a.bin", nil, 8, WithDType("f4"))
	require.EqualError(t, err, "a.bin: the reader is nil")
	_, err = Open(t.Context(), "a.bin", strings.NewReader(""), -8, WithDType("f4"))
	require.EqualError(t, err, "a.bin: the size -8 is negative")
}
