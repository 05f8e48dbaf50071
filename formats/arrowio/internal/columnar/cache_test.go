package columnar

import (
	"slices"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/model"
)

// decoded returns the groups that are decoded when they are asked for in this
// order, each holding so many bytes.
func decoded(t *testing.T, size int64, order ...int) (groups []int) {
	data := make([]byte, size)
	c, err := newCache(&table{rows: slices.Repeat([]int64{size}, 5), group: func(i int) (func(*leaf) (*chunk, error), error) {
		groups = append(groups, i)
		return func(*leaf) (*chunk, error) { return &chunk{data: data}, nil }, nil
	}})
	require.NoError(t, err)
	l := &leaf{size: 1, cell: 1}
	for _, i := range order {
		_, err := c.chunk(i, l)
		require.NoError(t, err)
	}
	return groups
}

func TestWhichGroupsStayDecoded(t *testing.T) {
	order := []int{0, 1, 0, 2, 0, 1}
	require.Equal(t, []int{0, 1, 2}, decoded(t, 100, order...))
	require.Equal(t, []int{0, 1, 2, 1}, decoded(t, cacheBytes, order...))
}

func TestClaimsThatAreRefusedBeforeReading(t *testing.T) {
	_, err := newCache(&table{rows: []int64{1 << 62, 1 << 62}})
	require.ErrorIs(t, err, model.ErrMalformed)
	wide := arrow.Field{Name: "x", Type: arrow.FixedSizeListOf(1<<26, arrow.PrimitiveTypes.Int64)}
	header, err := describe(&table{rows: []int64{1, 3}, schema: arrow.NewSchema([]arrow.Field{wide}, nil)})
	require.NoError(t, err)
	require.ErrorIs(t, header.Vars[0].Fields[0].Refusal, errTooLarge)
	require.ErrorIs(t, guarded(func() error {
		allocatorFor(1000).Allocate(1 << 30)
		return nil
	}), model.ErrMalformed)
}

func TestNullsThatTheHeadersDenyAreAnError(t *testing.T) {
	read := func(*leaf) (*chunk, error) { return &chunk{data: []byte{7, 0}, valid: []byte{1, 0}}, nil }
	_, err := decode(read, &leaf{size: 1, cell: 1}, 0, 2)
	require.ErrorContains(t, err, "holds nulls")
}
