package model

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// lists returns an array of (count, offset) descriptors into a heap.
func lists(item Variable, heap string, descriptors ...int64) *Array {
	v := stored("v", descriptors, Dim{Len: int64(len(descriptors) / 2)})
	item.Source, item.Rep = sourceOf([]byte(heap)), datatype.External32
	v.Kind, v.Item, v.HeapSize = value.List, &item, int64(len(heap))
	return arrayOf(v)
}

func TestLists(t *testing.T) {
	shorts := *coded(&Variable{Type: datatype.Int16}, value.Coding{Missing: []any{int64(2)}})
	a := lists(shorts, "-\x00\x01\x00\x02\x00\x03", 2, 1, 0, 999, 1, 5, 3, 1)
	assert.Equal(t, "list<int16>", a.Type().String())
	assert.Equal(t, []any{[]any{1., nil}, []any{}, []any{3.}, []any{1., nil, 3.}}, all(t, a))
	assert.Equal(t, []any{[]any{3.}, []any{1., 2.}}, all(t, sliced(t, a.Raw(), "2::-2")))

	assert.Equal(t, []any{"°", "", "ab"}, all(t, lists(Variable{Kind: value.Text, Type: datatype.Char}, "ab\xb0", 1, 2, 0, 0, 2, 0)))
	assert.Equal(t, []any{[]any{1., 0., 1.}, []any{}, []any{0., 1.}}, all(t, lists(Variable{Kind: value.Bits}, "\xA0\x40", 3, 0, 0, 0, 2, 1)))
	assert.Equal(t, []any{[]any{1., nil}}, all(t, lists(Variable{Kind: value.Logical}, "T\x00", 2, 0)))
}

func TestListsOutsideTheHeap(t *testing.T) {
	for _, d := range [][2]int64{{3, 0}, {1, 3}, {-1, 0}, {1, -2}, {math.MaxInt64, 0}, {1, math.MaxInt64}} {
		a := lists(Variable{Type: datatype.Int16}, "abcd", d[:]...)
		assert.ErrorIs(t, a.Read(t.Context(), new(value.Values), 0, 1), errkind.ErrMalformed, d)
	}
	cut := lists(Variable{Type: datatype.Int16}, "abcd", 1, 0, 1<<40, 0)
	cut.v.HeapSize = 1 << 50
	assert.NoError(t, cut.Read(t.Context(), new(value.Values), 0, 1))
	assert.ErrorIs(t, cut.Read(t.Context(), new(value.Values), 0, 2), errkind.ErrTruncated)
}
