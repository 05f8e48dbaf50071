package fileview

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestTwoPhaseCallsReuseTheirMemory(t *testing.T) {
	shared.NeedPools(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	f, src := fileOf(t, nil), raw(make([]byte, 256<<10))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 40 {
		require.NoError(t, errors.Join(onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
			_, err := cyclicView(t, f, c, 64, WithStrategy(TwoPhase), WithStripeSize(256<<10)).WriteAll(ctx, c, src, 0)
			return err
		})...))
	}
	runtime.ReadMemStats(&after)
	// One call needs about 2 MiB.
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(16<<20))
}
