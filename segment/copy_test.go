package segment_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/testkit/typetest"
	"github.com/dtio/dtio/segment"
)

// twin returns another layout of the same elements: with gaps or without, and
// with bytes in place of some share of them.
func twin(t *testing.T, r *rand.Rand, m model, rep datatype.Rep, bytesShare float64) (typed model, asGiven *datatype.Type) {
	var lens, ones, displs []int64
	var types, kinds []*datatype.Type
	at, gap := int64(0), r.Int64N(2)
	for _, e := range m.elements {
		kind, size := parse(t, e.Kind.String()), e.Kind.Size(basic.Rep(rep))
		if r.Float64() < bytesShare {
			lens, types = append(lens, size), append(types, datatype.Byte)
		} else {
			lens, types = append(lens, 1), append(types, kind)
		}
		ones, kinds, displs = append(ones, 1), append(kinds, kind), append(displs, at)
		at += size + gap*r.Int64N(3)
	}
	typ, err := datatype.Struct(ones, displs, kinds)
	require.NoError(t, err)
	asGiven, err = datatype.Struct(lens, displs, types)
	require.NoError(t, err)
	return newModel(typ, 1, rep), asGiven
}

func TestCopyMatchesTheModel(t *testing.T) {
	forRandomTypes(t, func(r *rand.Rand, typ *datatype.Type) {
		a := newModel(typ, 1+r.Int64N(2), anyRep(r))
		if typetest.Overlaps(a.offsets) || len(a.elements) > 1000 {
			return
		}
		b, asGiven := twin(t, r, a, anyRep(r), []float64{0, 0, 0.3, 1}[r.IntN(4)])
		src, want := &a, &b
		if r.IntN(2) == 0 {
			src, want = want, src
		}
		b.Type = asGiven
		src.unpack(src.randomStream(r, src.Rep), src.Rep)
		got := want.Buffer
		got.Data = slices.Clone(want.Data)
		stream, _ := src.pack(want.Rep)
		want.unpack(stream, want.Rep)
		require.NoError(t, segment.Copy(got, src.Buffer))
		require.True(t, bytes.Equal(want.Data, got.Data), "%v to %v, with %v", src.Rep, got.Rep, asGiven)
	})
}

func TestCopyRangeNeedsOnlyAWindow(t *testing.T) {
	forRandomTypes(t, func(r *rand.Rand, typ *datatype.Type) {
		src := newModel(typ, 3, anyRep(r))
		if typetest.Overlaps(src.offsets) || len(src.elements) == 0 {
			return
		}
		src.unpack(src.randomStream(r, src.Rep), src.Rep)
		from := r.Int64N(int64(len(src.elements)))
		to := from + 1 + r.Int64N(int64(len(src.elements))-from)
		first, _ := typ.BytesFor(from, src.Rep)
		end, _ := typ.BytesFor(to, src.Rep)
		src.elements = src.elements[from:to]
		rep := anyRep(r)
		want, _ := src.pack(rep)

		lo, hi, err := src.Span(first, end-first)
		require.NoError(t, err)
		window := segment.Buffer{Data: src.Data[lo:hi], Origin: src.Origin - lo, Type: typ, Count: 1 << 62, Rep: src.Rep}
		dst := segment.Buffer{Data: make([]byte, len(want)+1), Type: datatype.Byte, Count: int64(len(want) + 1), Rep: rep}
		n, err := segment.CopyRange(t.Context(), dst, 1, window, first, end-first)
		require.NoError(t, err)
		require.EqualValues(t, len(want), n)
		require.True(t, bytes.Equal(want, dst.Data[1:]))

		window.Data = window.Data[:hi-lo-1]
		_, err = segment.CopyRange(t.Context(), dst, 1, window, first, end-first)
		require.ErrorIs(t, err, segment.ErrShortBuffer)
	})
}

func TestCopyNamesTheFirstElementThatDiffers(t *testing.T) {
	for _, c := range []struct {
		dst, src string
		want     segment.SignatureError
	}{
		{"float32", "int32", segment.SignatureError{Index: 0, Dst: "float32", Src: "int32"}},
		{"contiguous(9,double_int)", "record{a: contiguous(4,double_int), b: float64, c: uint32}", segment.SignatureError{Index: 9, Dst: "int32", Src: "uint32"}},
		{"contiguous(3,int64)", "contiguous(3,long)", segment.SignatureError{Index: 0, Dst: "int64", Src: "long"}},
		{"contiguous(3,int16)", "contiguous(4,int16)", segment.SignatureError{Index: 3, Src: "int16"}},
		{"contiguous(4,int16)", "contiguous(3,int16)", segment.SignatureError{Index: 3, Dst: "int16"}},
		{"contiguous(0,int16)", "int16", segment.SignatureError{Index: 0, Src: "int16"}},
		{"int16", "contiguous(0,int16)", segment.SignatureError{Index: 0, Dst: "int16"}},
		{"contiguous(5,byte)", "contiguous(3,int16)", segment.SignatureError{Index: 2, Src: "int16"}},
		{"contiguous(3,int16)", "contiguous(7,byte)", segment.SignatureError{Index: 6, Src: "byte"}},
		{"record{a: contiguous(4,byte), b: int8}", "record{a: int32, b: uint8}", segment.SignatureError{Index: 1, Dst: "int8", Src: "uint8"}},
	} {
		dst, src := newModel(parse(t, c.dst), 1, native), newModel(parse(t, c.src), 1, external)
		clear(src.Data)
		assert.Equal(t, &c.want, segment.Copy(dst.Buffer, src.Buffer), "%s from %s", c.dst, c.src)
		assert.NotContains(t, dst.Data, byte(0), "nothing moves")
	}
}

func TestCopyRangeSplitsOnlyUnconvertedElements(t *testing.T) {
	src := segment.Buffer{Data: []byte{1, 2, 3, 4, 5, 6, 7, 8}, Type: datatype.Int32, Count: 2}
	dst := segment.Buffer{Data: make([]byte, 8), Type: datatype.Int32, Count: 2}
	_, err := segment.CopyRange(t.Context(), dst, 1, src, 1, 5)
	require.NoError(t, err)
	assert.Equal(t, []byte{0, 2, 3, 4, 5, 6, 0, 0}, dst.Data)
	dst.Rep = external
	_, err = segment.CopyRange(t.Context(), dst, 0, src, 0, 5)
	assert.ErrorContains(t, err, "inside element 1")
}

func TestCopyReportsAnIntegerThatDoesNotFit(t *testing.T) {
	for _, text := range []string{"long", "resized(long,0,16)"} {
		err := segment.Copy(newModel(parse(t, text), 3, external).Buffer, longs(t, 1, 2, 1<<40))
		assert.Equal(t, &external32.RangeError{Index: 2, Type: "long", Value: "1099511627776"}, err)
	}
}

func TestCopyDeliversTheElementsBeforeARangeError(t *testing.T) {
	src, dst := longs(t, 1, 0, 2, 0, 1<<40), newModel(parse(t, "vector(3,1,2,long)"), 1, external)
	src.Type, src.Count = dst.Type, 1
	assert.Equal(t, &external32.RangeError{Index: 2, Type: "long", Value: "1099511627776"}, segment.Copy(dst.Buffer, src))
	assert.Equal(t, []byte{0, 0, 0, 1, hole, hole, hole, hole, 0, 0, 0, 2}, dst.Data[:12])
}

// Large copies are split over the cores and tiled, which small pieces are not.
func TestLargeCopiesEqualSmallPieces(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, text := range []string{
		"contiguous(8500011,float32)",
		"vector(300003,1,-17,float32)",
		"hvector(603,1,40000,vector(501,3,18,int32))",
		"vector(300001,1,3,int16)",
		"vector(40001,5,-7,float64)",
		"contiguous(50001,record{a: uint8, b: float64, c: int16, d: float32})",
		"hvector(515,1,8,vector(301,1,515,float64))",
		"hvector(70,1,4,hvector(33,1,280,hvector(67,1,9240,float32)))",
		"hvector(3,1,4,vector(100003,1,3,float32))",
		"indexed_block(1,[5,1,2],vector(40001,1,2,complex64))",
	} {
		typ := parse(t, text)
		lb, extent := typ.TrueExtent()
		src := segment.Buffer{Data: shared.Pattern(extent), Origin: -lb, Type: typ, Count: 1}
		want := make([]byte, typ.Size())
		for at := 0; at < len(want); at += 1001 {
			_, err := segment.Pack(want[at:min(at+1001, len(want))], src, int64(at), external)
			require.NoError(t, err)
		}
		require.True(t, bytes.Equal(want, packAll(t, src, external)), text)

		unpacked, copied := src, src
		unpacked.Data, copied.Data, copied.Rep = make([]byte, extent), make([]byte, extent), native
		_, err := segment.Unpack(unpacked, want[3:], 3, external)
		require.NoError(t, err)
		_, err = segment.Unpack(unpacked, want[:3], 0, external)
		require.NoError(t, err)
		require.NoError(t, segment.Copy(copied, src))
		require.True(t, bytes.Equal(unpacked.Data, copied.Data), text)
		require.True(t, bytes.Equal(want, packAll(t, copied, external)), text)
	}
}

func TestCopyRangeHonoursItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	src, dst := longs(t, 1), longs(t, 0)
	_, err := segment.CopyRange(ctx, dst, 0, src, 0, 8)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, make([]byte, 8), dst.Data)
}

// A type that doubles at each of 60 levels has 2^60 elements in 60 nodes.
func TestSharedChildrenCostNoExponentialTime(t *testing.T) {
	typ := datatype.Char
	for level := range 60 {
		var err error
		typ, err = datatype.Struct([]int64{1, 1, 1}, []int64{0, int64(level % 2), 0}, []*datatype.Type{typ, datatype.Int8, typ})
		require.NoError(t, err)
	}
	b := segment.Buffer{Data: []byte{7, 9}, Type: typ, Count: 1}
	got := make([]byte, 7)
	_, err := segment.Pack(got, b, typ.Size()-7, external)
	require.NoError(t, err)
	assert.Equal(t, []byte{7, 7, 7, 9, 7, 7, 7}, got)
	lo, hi, err := b.Span(3, typ.Size()-9)
	require.NoError(t, err)
	assert.Equal(t, [2]int64{0, 2}, [2]int64{lo, hi})
	assert.ErrorContains(t, segment.Copy(segment.Buffer{Data: got, Type: datatype.Char, Count: 7}, b), "element 1 is int8")
}
