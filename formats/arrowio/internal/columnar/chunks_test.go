package columnar

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage"
)

func TestChunksAreShortAndLieInOneGroup(t *testing.T) {
	c, err := newCutter(&Table{Rows: []int64{300_000, 0, 5}})
	require.NoError(t, err)
	cuts, err := c.cut(8, 0)
	require.NoError(t, err)
	require.Equal(t, []int64{0, 131072, 262144, 300_000, 300_005}, cuts.Edges)
	require.Equal(t, Part{Group: 2, N: 5}, c.part(cuts.Extent(3)))
}

func TestClaimsThatAreRefusedBeforeReading(t *testing.T) {
	_, err := newCutter(&Table{Rows: []int64{1 << 62, 1 << 62}})
	require.ErrorContains(t, err, "claims")
	for rows, rowBytes := range map[int64]int64{1<<63 - 1: 1, 1 << 45: 8, 1: MaxDecoded + 1} {
		c, err := newCutter(&Table{Rows: []int64{rows}})
		require.NoError(t, err)
		_, err = c.cut(rowBytes, 0)
		require.ErrorIs(t, err, ErrTooLarge, "%d rows", rows)
	}
}

// A nullReader gives a null in every row.
type nullReader struct{ Reader }

func (nullReader) Read(_ context.Context, part Part, _ Fetched, levels []*storage.Block) error {
	clear(Extend(&levels[0].Valid, int(part.N)))
	return nil
}

func TestNullsThatTheHeadersDenyAreAnError(t *testing.T) {
	c := &chunks{column: &Column{Path: []*Field{{Kind: Struct}}, Cell: 1}, reader: nullReader{}, nullable: []bool{false}}
	err := Guarded(func() error { return c.decode(t.Context(), Part{N: 2}, Fetched{}, new(storage.Chunk)) })
	require.ErrorIs(t, err, errkind.ErrMalformed)
	require.ErrorContains(t, err, "holds nulls")
}
