package model

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

func TestLargeReadsInEveryOrder(t *testing.T) {
	r, large := rand.New(rand.NewPCG(5, 6)), 0
	for round := 0; large < rounds(12); round++ {
		a, want := randomArray(r, 100+int64(round%2))
		if 4*len(want) < 2*partBytes {
			continue
		}
		large++
		for range 2 { // the second read finds its plan
			same, err := numbers[int32](a)
			require.NoError(t, err)
			require.True(t, slices.Equal(want, same), "round %d", round)
		}
		wider, err := numbers[float64](a)
		require.NoError(t, err)
		require.True(t, slices.EqualFunc(want, wider, func(x int32, y float64) bool { return float64(x) == y }), "round %d", round)
	}
}

func TestNullsInALargeRead(t *testing.T) {
	const n, at = 300_000, 200_001
	floats := make([]float32, n)
	floats[at] = -999
	fill := value.Coding{Missing: []any{int64(-999)}}
	for text, want := range map[string]int{":": at, "::-1": n - 1 - at} {
		a := sliced(t, arrayOf(coded(stored("v", floats), fill)), text)
		got, err := numbers[float32](a)
		require.NoError(t, err)
		assert.Equal(t, want, slices.IndexFunc(got, func(x float32) bool { return x != 0 }))
		assert.True(t, math.IsNaN(float64(got[want])))

		pairs, err := numbers[complex128](a)
		require.NoError(t, err)
		assert.True(t, math.IsNaN(real(pairs[want])))

		_, err = numbers[int32](a)
		assert.ErrorIs(t, err, errkind.ErrValue)
		assert.ErrorContains(t, err, fmt.Sprintf("value %d is missing", want))
	}
}

func TestNullThatTheTargetCouldNotHoldIsStillNaN(t *testing.T) {
	got, err := numbers[float32](arrayOf(coded(stored("v", []int32{1, -2147483647}), value.Coding{Missing: []any{int64(-2147483647)}})))
	require.NoError(t, err)
	assert.Equal(t, "[1 NaN]", fmt.Sprint(got))
}

func TestReadsOfTheWrongKind(t *testing.T) {
	_, err := numbers[float32](arrayOf(texts("v", "ab", 2)))
	assert.EqualError(t, err, `test.nc: variable "v": values of type string cannot be read as float32`)
	assert.ErrorIs(t, cube().ReadObjects(t.Context(), Objects{Strings: make([]string, 24)}, nil), errkind.ErrValue)
}

func TestCancelledRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, n := range []int{0, 1, 1 << 18} {
		assert.ErrorIs(t, arrayOf(stored("v", counting(n))).ReadNumbers(ctx, make([]byte, 4*n), datatype.Int32, nil), context.Canceled)
	}
}

func TestResultLargerThanTheCache(t *testing.T) {
	const n = minUncached/4 + 77
	want := counting(n)
	v := &Variable{Dims: []Dim{{Len: n}}, Type: datatype.Int32, Source: sourceOf(rawbytes.Of(want))}
	got, err := numbers[int32](arrayOf(v))
	require.NoError(t, err)
	assert.True(t, slices.Equal(want, got))
	_, err = numbers[int32](arrayOf(coded(v, value.Coding{Missing: []any{int64(n - 1)}})))
	assert.ErrorIs(t, err, errkind.ErrValue)
}
