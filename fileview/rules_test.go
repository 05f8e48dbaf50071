package fileview

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

func TestForbiddenViews(t *testing.T) {
	f := fileOf(t, nil)
	for _, c := range []struct {
		etype, filetype string
		rep             datatype.Rep
		reason          string
	}{
		{"int32", "hindexed([1],[-4],int32)", datatype.Native, "negative displacement"},
		{"int32", "indexed([1,1],[2,0],int32)", datatype.Native, "decrease"},
		{"int32", "resized(vector(2,1,4,int32),0,4)", datatype.Native, "from one copy of the filetype to the next"},
		{"int32", "resized(int32,0,0)", datatype.Native, "do not advance"},
		{"int32", "resized(int32,0,-4)", datatype.Native, "do not advance"},
		{"int32", "float32", datatype.Native, "not built of etypes"},
		{"two_int", "contiguous(3,int32)", datatype.Native, "not built of etypes"},
		{"float_int", "struct([1,1],[0,4],[int32,float32])", datatype.Native, "not built of etypes"},
		{"contiguous(0,int32)", "int32", datatype.Native, "etype holds no data"},
		{"indexed([1,1],[1,0],int32)", "two_int", datatype.Native, "etype decrease"},
		// Ten bytes back and two longs on: forwards in memory, backwards in a file.
		{"long", "hindexed([1,1],[10,0],hindexed([1],[0],long))", datatype.External32, "decrease"},
		{"long", "hindexed([1],[-10],indexed([1],[2],long))", datatype.External32, "negative displacement"},
	} {
		_, err := New(f, 0, parse(t, c.etype), parse(t, c.filetype), c.rep)
		assert.ErrorIs(t, err, ErrInvalid, c.filetype)
		assert.ErrorContains(t, err, c.reason, c.filetype)
		assert.ErrorContains(t, err, f.Name(), c.filetype)
	}
	viewOf(t, f, 0, "long", "hindexed([1],[-10],indexed([1],[2],long))", datatype.Native)
}

func TestBadArguments(t *testing.T) {
	f, b := bytes.NewReader(nil), datatype.Byte
	for reason, call := range map[string]func() (*View, error){
		"may not be nil":   func() (*View, error) { return New(nil, 0, b, b, 0) },
		"the etype and":    func() (*View, error) { return New(f, 0, nil, b, 0) },
		"is negative":      func() (*View, error) { return New(f, -1, b, b, 0) },
		"representation 9": func() (*View, error) { return New(f, 0, b, b, 9) },
		"strategy 9":       func() (*View, error) { return New(f, 0, b, b, 0, WithStrategy(9)) },
		"0 aggregators":    func() (*View, error) { return New(f, 0, b, b, 0, WithAggregators(0)) },
		"a stripe of 0":    func() (*View, error) { return New(f, 0, b, b, 0, WithStripeSize(0)) },
	} {
		_, err := call()
		assert.ErrorIs(t, err, ErrInvalid)
		assert.ErrorContains(t, err, reason)
	}
	_, err := byteView(t, f, 0, "byte").WriteAt(t.Context(), raw([]byte{1}), 0)
	assert.ErrorContains(t, err, "no WriteAt")
}

func TestOverlapIsJudgedInTheFilesSizes(t *testing.T) {
	const filetype = "hvector(2,1,4,long)"
	src := zeroed(datatype.Long, 2)
	_, err := viewOf(t, fileOf(t, nil), 0, "long", filetype, datatype.External32).WriteAt(t.Context(), src, 0)
	require.NoError(t, err)
	_, err = viewOf(t, fileOf(t, nil), 0, "long", filetype, datatype.Native).WriteAt(t.Context(), src, 0)
	assert.ErrorContains(t, err, "overlaps")
	_, err = viewOf(t, fileOf(t, nil), 0, "long", "resized(long,0,4)", datatype.Native).WriteAt(t.Context(), src, 0)
	assert.ErrorContains(t, err, "overlaps")
}

func TestBadMemoryWritesNothing(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		f := fileOf(t, nil)
		v := viewOf(t, f, 0, "int32", "vector(2,1,2,int32)", datatype.External32, WithStrategy(s))
		for want, src := range map[error]segment.Buffer{
			ErrMismatch:            values(t, []float32{1, 2}),
			segment.ErrShortBuffer: {Data: make([]byte, 7), Type: datatype.Int32, Count: 2},
			datatype.ErrInvalid:    {Count: 1},
		} {
			_, err := v.WriteAt(t.Context(), src, 0)
			assert.ErrorIs(t, err, want)
			_, err = v.ReadAt(t.Context(), src, 0)
			assert.ErrorIs(t, err, want)
		}
		assert.Empty(t, contents(t, f))
	})
}

func TestByteEtypeGoesWithAnything(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		for _, filetype := range []string{"resized(float64,0,10)", "resized(contiguous(8,byte),0,10)", "resized(two_int,0,10)"} {
			f := fileOf(t, nil)
			v := viewOf(t, f, 0, "byte", filetype, datatype.External32, WithStrategy(s))
			_, err := v.WriteAt(t.Context(), values(t, []int32{1, 2, 3}), 2)
			require.NoError(t, err, filetype)
			assert.Equal(t, []byte{0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3}, contents(t, f), filetype)

			typed, untyped := make([]int32, 3), make([]byte, 7)
			_, err = v.ReadAt(t.Context(), values(t, typed), 2)
			require.NoError(t, err, filetype)
			assert.Equal(t, []int32{1, 2, 3}, typed, filetype)
			_, err = v.ReadAt(t.Context(), raw(untyped), 3)
			require.NoError(t, err, filetype)
			assert.Equal(t, []byte{0, 0, 1, 0, 0, 0, 2}, untyped, filetype)
		}
	})
}

func TestBytesAreNeverConverted(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		for _, c := range [][2]string{{"int16", "byte"}, {"byte", "byte"}, {"byte", "struct([2,2],[0,2],[byte,uint8])"}, {"byte", "struct([2,1],[0,2],[byte,int16])"}} {
			f := fileOf(t, nil)
			v := viewOf(t, f, 0, c[0], "resized(int16,0,4)", datatype.External32, WithStrategy(s))
			src := segment.Buffer{Data: []byte{1, 2, 3, 3}, Type: parse(t, c[1])}
			src.Count = 4 / src.Type.Size()
			_, err := v.WriteAt(t.Context(), src, 0)
			require.NoError(t, err, c)
			assert.Equal(t, []byte{1, 2, 0, 0, 3, 3}, contents(t, f), c)
			dst := zeroed(src.Type, src.Count)
			_, err = v.ReadAt(t.Context(), dst, 0)
			require.NoError(t, err, c)
			assert.Equal(t, src.Data, dst.Data, c)
		}
	})
}
