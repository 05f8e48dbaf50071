package segment_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/testkit/typetest"
	"github.com/dtio/dtio/segment"
)

func randomCount(r *rand.Rand, typ *datatype.Type) int64 {
	if typ.Elements() < 40 && r.IntN(2) == 0 && typ.Bounds(native).Extent < 4096 {
		return r.Int64N(100)
	}
	return 1 + r.Int64N(3)
}

func TestPackInPiecesMatchesTheModel(t *testing.T) {
	forRandomTypes(t, func(r *rand.Rand, typ *datatype.Type) {
		src, rep := newModel(typ, randomCount(r, typ), anyRep(r)), anyRep(r)
		src.unpack(src.randomStream(r, src.Rep), src.Rep)
		want, fits := src.pack(rep) // overlapping elements may spoil each other
		if !fits {
			n, err := segment.Pack(make([]byte, len(want)+64), src.Buffer, 0, rep)
			require.ErrorAs(t, err, new(*external32.RangeError))
			require.Equal(t, len(want), n)
			return
		}
		got, at := make([]byte, len(want)), cuts(r, len(want))
		for i := len(at) - 1; i > 0; i-- { // backwards, so that a write past a piece's end shows
			n, err := segment.Pack(got[at[i-1]:at[i]], src.Buffer, int64(at[i-1]), rep)
			require.NoError(t, err)
			require.Equal(t, at[i]-at[i-1], n)
		}
		require.True(t, bytes.Equal(want, got), "%d items, %v to %v, cut at %v", src.Count, src.Rep, rep, at)
	})
}

func TestUnpackInPiecesMatchesTheModel(t *testing.T) {
	forRandomTypes(t, func(r *rand.Rand, typ *datatype.Type) {
		want, rep := newModel(typ, randomCount(r, typ), anyRep(r)), anyRep(r)
		if typetest.Overlaps(want.offsets) {
			return
		}
		got := want.Buffer
		got.Data = slices.Clone(want.Data)
		stream := want.randomStream(r, rep)
		want.unpack(stream, rep)
		at := cuts(r, len(stream))
		for i := 1; i < len(at); i++ {
			n, err := segment.Unpack(got, stream[at[i-1]:at[i]], int64(at[i-1]), rep)
			require.NoError(t, err)
			require.Equal(t, at[i]-at[i-1], n)
		}
		require.True(t, bytes.Equal(want.Data, got.Data), "%d items, %v from %v, cut at %v", got.Count, got.Rep, rep, at)
	})
}

func TestUnpackTakesBytesInAnyOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	want := newModel(parse(t, "record{a: long, b: float64, c: wchar, d: unsigned_long, e: complex64}"), 20, native)
	got := want.Buffer
	got.Data = slices.Clone(want.Data)
	stream := want.randomStream(r, external)
	want.unpack(stream, external)
	for _, i := range r.Perm(len(stream)) {
		_, err := segment.Unpack(got, stream[i:i+1], int64(i), external)
		require.NoError(t, err)
	}
	assert.Equal(t, want.Data, got.Data)
}

func longs(t *testing.T, values ...int64) segment.Buffer {
	b, err := segment.BufferOf(values)
	require.NoError(t, err)
	b.Type = datatype.Long
	return b
}

func TestAnIntegerThatDoesNotFitGivesItsIndex(t *testing.T) {
	values := make([]int64, 500_000) // enough for several tasks
	values[123_456], values[400_000] = math.MaxInt32+1, math.MinInt64
	n, err := segment.Pack(make([]byte, 4*len(values)), longs(t, values...), 0, external)
	assert.Equal(t, &external32.RangeError{Index: 123_456, Type: "long", Value: "2147483648"}, err)
	assert.Equal(t, 4*123_456, n)

	_, err = segment.Pack(make([]byte, 1), longs(t, 1, 2, -1<<40), 9, little)
	assert.ErrorContains(t, err, "element 2 (long -1099511627776)")
}

func TestNarrowingByteByByteChecksTheRange(t *testing.T) {
	for _, v := range []int64{0, -1, math.MaxInt32, math.MinInt32, math.MaxInt32 + 1, math.MinInt32 - 1, 1 << 32, 1 << 40, -1 << 56, 0x7f << 56} {
		src, dst := longs(t, v), segment.Buffer{Data: make([]byte, 4), Type: datatype.Long, Count: 1, Rep: external}
		var err error
		for i := 0; i < 8 && err == nil; i++ {
			_, err = segment.Unpack(dst, src.Data[i:i+1], int64(i), native)
		}
		if v != int64(int32(v)) {
			assert.ErrorAs(t, err, new(*external32.RangeError), "%#x", v)
		} else if assert.NoError(t, err, "%#x", v) {
			assert.Equal(t, external32.Append(nil, []int32{int32(v)}), dst.Data)
		}
	}
}

func TestBadBuffersAreRefusedBeforeAnyByteMoves(t *testing.T) {
	typ := parse(t, "vector(3,1,-2,int32)")
	for name, c := range map[string]struct {
		change func(*segment.Buffer)
		first  int64
		want   error
	}{
		"short":          {func(b *segment.Buffer) { b.Data = b.Data[:19] }, 0, segment.ErrShortBuffer},
		"low origin":     {func(b *segment.Buffer) { b.Origin = 15 }, 0, segment.ErrShortBuffer},
		"second item":    {func(b *segment.Buffer) { b.Count = 2 }, 0, segment.ErrShortBuffer},
		"huge count":     {func(b *segment.Buffer) { b.Count = math.MaxInt64 }, 0, datatype.ErrOverflow},
		"huge origin":    {func(b *segment.Buffer) { b.Origin = math.MaxInt64 }, 0, datatype.ErrOverflow},
		"negative count": {func(b *segment.Buffer) { b.Count = -1 }, 0, datatype.ErrInvalid},
		"no type":        {func(b *segment.Buffer) { b.Type = nil }, 0, datatype.ErrInvalid},
		"zero type":      {func(b *segment.Buffer) { b.Type = new(datatype.Type) }, 1, datatype.ErrInvalid},
		"unknown rep":    {func(b *segment.Buffer) { b.Rep = 7 }, 0, datatype.ErrInvalid},
		"before start":   {func(*segment.Buffer) {}, -1, datatype.ErrInvalid},
		"past end":       {func(*segment.Buffer) {}, 13, datatype.ErrInvalid},
	} {
		data := make([]byte, 20)
		b := segment.Buffer{Data: data, Origin: 16, Type: typ, Count: 1}
		require.NoError(t, b.Check())
		c.change(&b)
		n, err := segment.Unpack(b, bytes.Repeat([]byte{1}, 4), c.first, native)
		assert.ErrorIs(t, err, c.want, name)
		assert.Zero(t, n, name)
		assert.Equal(t, make([]byte, 20), data, name)
	}
}

func TestSeekingFollowsTheDescription(t *testing.T) {
	b := segment.Buffer{Data: []byte{1, 2, 3, 4}, Type: parse(t, "vector(1099511627776,2,0,int16)"), Count: 1, Rep: little}
	got := make([]byte, 8)
	n, err := segment.Pack(got, b, 4<<40-5, external)
	require.NoError(t, err)
	assert.Equal(t, []byte{3, 2, 1, 4, 3}, got[:n])
}

func TestASmallPackAllocatesNothing(t *testing.T) {
	b := newModel(parse(t, "vector(8,1,4,float64)"), 1, native).Buffer
	stream := make([]byte, 64)
	dense := segment.Buffer{Data: stream, Type: datatype.Float64, Count: 8, Rep: external}
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, _ = segment.Pack(stream, b, 0, external)
		_, _ = segment.Unpack(b, stream, 0, native)
		_, _ = segment.CopyRange(t.Context(), dense, 0, b, 0, 64)
	}))
}

func TestSlicesRoundTrip(t *testing.T) {
	type point struct {
		ID uint8
		_  [9]byte
		X  [2]int16
	}
	values := []point{{ID: 1, X: [2]int16{2, -2}}, {ID: 3}}
	stream, err := segment.PackSlice(values, external)
	require.NoError(t, err)
	assert.Equal(t, []byte{1, 0, 2, 0xff, 0xfe, 3, 0, 0, 0, 0}, stream)
	back := make([]point, 2)
	require.NoError(t, segment.UnpackSlice(back, stream, external))
	assert.Equal(t, values, back)
	assert.ErrorContains(t, segment.UnpackSlice(back, stream[1:], external), "take 10 bytes, but the stream has 9")
	_, err = segment.PackSlice([]string{"a"}, native)
	assert.ErrorIs(t, err, datatype.ErrInvalid)
}
