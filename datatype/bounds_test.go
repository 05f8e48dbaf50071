package datatype_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/dataloop"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/testkit/typetest"
)

func parse(t testing.TB, text string) *datatype.Type {
	t.Helper()
	typ, err := datatype.Parse(text)
	require.NoError(t, err)
	return typ
}

func TestConformanceOfBounds(t *testing.T) {
	type bounds struct {
		ID, Type                   string
		Error                      bool
		Size, LB, Extent, Elements int64
		TrueLB                     int64 `json:"true_lb"`
		TrueExtent                 int64 `json:"true_extent"`
		External                   int64 `json:"external32_size"`
	}
	for _, file := range []string{"types", "large"} {
		for _, want := range shared.Cases[bounds](t, "conformance/"+file+".jsonl") {
			typ, err := datatype.Parse(want.Type)
			if want.Error {
				assert.ErrorIs(t, err, datatype.ErrOverflow, want.ID)
				continue
			}
			require.NoError(t, err, want.ID)
			for _, typ := range []*datatype.Type{typ, parse(t, typ.String())} {
				got := bounds{ID: want.ID, Type: want.Type, Size: typ.Size(), Elements: typ.Elements(), External: typ.Bounds(datatype.External32).Size}
				got.LB, got.Extent = typ.Extent()
				got.TrueLB, got.TrueExtent = typ.TrueExtent()
				assert.Equal(t, want, got)
				n, whole := typ.ElementsIn(want.Size, datatype.Native)
				assert.True(t, whole && n == want.Elements, want.ID)
			}
		}
	}
}

func TestConformanceOfElements(t *testing.T) {
	for _, c := range shared.Cases[struct {
		ID, Type string
		Bytes    int64
		Elements *int64
	}](t, "conformance/elements.jsonl") {
		typ := parse(t, c.Type)
		n, whole := typ.ElementsIn(c.Bytes, datatype.Native)
		if assert.Equal(t, c.Elements != nil, whole, c.ID) && whole {
			assert.Equal(t, *c.Elements, n, c.ID)
			bytes, err := typ.BytesFor(n, datatype.Native)
			require.NoError(t, err)
			assert.Equal(t, c.Bytes, bytes, c.ID)
		}
	}
}

func TestSummariesMatchTheTypeMap(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 1500 {
		typ, rep := typetest.Random(r, 1+i%3), typetest.Reps[i/3%3]
		ordering, size, end := dataloop.Ascending, int64(0), int64(0)
		elements := typetest.Map(typ, 1, rep)
		for k, e := range elements {
			if k > 0 && e.Disp < elements[k-1].Disp {
				ordering = dataloop.Unordered
			} else if k > 0 && e.Disp < end {
				ordering = min(ordering, dataloop.Nondecreasing)
			}
			if bytes, _ := typ.BytesFor(int64(k), rep); bytes != size {
				require.Fail(t, "wrong bytes", "%v: %d elements take %d, not %d", typ, k, size, bytes)
			}
			size, end = size+e.Kind.Size(basic.Rep(rep)), e.Disp+e.Kind.Size(basic.Rep(rep))
		}
		require.Equal(t, size, typ.Bounds(rep).Size, typ)
		require.Equal(t, ordering, typ.Loop(rep).Ordering(), typ)

		offsets, contiguous := typetest.Offsets(typetest.Map(typ, 2, rep), rep), true
		for k, offset := range offsets {
			contiguous = contiguous && offset == offsets[0]+int64(k)
		}
		require.Equal(t, contiguous, typ.IsContiguous(rep), typ)
	}
}

func TestBoundsScaleOnlyDisplacementsInElements(t *testing.T) {
	for text, want := range map[string]int64{
		"vector(2,1,3,long)": 16, "hvector(2,1,24,long)": 28, "resized(long,0,16)": 16,
		"subarray([4,4],[2,2],[1,1],c,long)": 64, "record{a: char, b: float64, c: wchar}": 11, "double_int": 12,
	} {
		assert.Equal(t, want, parse(t, text).Bounds(datatype.External32).Extent, text)
	}
}

func TestArgumentsThatPlaceNothingCannotOverflow(t *testing.T) {
	const huge = "4611686018427387904"
	for text, want := range map[string]int64{
		"vector(1,1," + huge + ",int64)":                                 8,
		"vector(" + huge + "," + huge + ",1,contiguous(0,int64))":        0,
		"indexed([0,1],[" + huge + ",0],int64)":                          8,
		"darray(4,0,[5],[cyclic],[" + huge + "],[4],c,int64)":            40,
		"darray(4,3,[5],[block],[" + huge + "],[4],c,int64)":             0,
		"subarray([" + huge + "," + huge + ",0],[0,0,0],[0,0,0],c,int8)": 0,
	} {
		typ := parse(t, text)
		assert.Equal(t, want, typ.Size(), text)
		assert.Equal(t, min(want, 1), typ.Loop(datatype.Native).Blocks(), text)
	}
}

func TestShortListsOfAWideChildCanOverflow(t *testing.T) {
	// The last copy lies at 2^24 × 2^40 bytes, which would wrap to 0.
	_, err := datatype.HIndexed([]int64{1<<24 + 1}, []int64{0}, parse(t, "resized(byte,0,1099511627776)"))
	assert.ErrorIs(t, err, datatype.ErrOverflow)
}

func TestBytesForRefusesWhatCannotBe(t *testing.T) {
	_, err := datatype.Int64.BytesFor(1<<62, datatype.Native)
	assert.ErrorIs(t, err, datatype.ErrOverflow)
	_, err = datatype.Int64.BytesFor(-1, datatype.Native)
	assert.ErrorIs(t, err, datatype.ErrInvalid)
	_, err = parse(t, "record{}").BytesFor(1, datatype.Native)
	assert.ErrorIs(t, err, datatype.ErrInvalid)
}
