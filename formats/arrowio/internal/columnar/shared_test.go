package columnar

import (
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSharedValuesStayUntilTheyAreUsedUp(t *testing.T) {
	var s Shared[int]
	loads := 0
	get := func(key int64) {
		_, err := s.Get(key, func() (*int, int64, error) {
			loads++
			return new(int), 1 << 40, nil
		})
		require.NoError(t, err)
	}
	_, err := s.Get(0, func() (*int, int64, error) { return nil, 0, errors.ErrUnsupported })
	require.ErrorIs(t, err, errors.ErrUnsupported)
	get(0)
	s.Done(0, 6, 10)
	get(0)
	require.Equal(t, 1, loads)
	s.Done(0, 4, 10)
	require.Empty(t, s.entries)

	most := entriesPerCore * runtime.GOMAXPROCS(0)
	for key := range int64(2 * most) {
		get(key)
	}
	require.Len(t, s.entries, most, "values that are never used up give way")
}
