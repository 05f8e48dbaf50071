package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/ranks"
)

func TestTheBackgroundCommitsASnapshotWhileTheRanksTalk(t *testing.T) {
	const each = 50_000
	path := tempPath(t)
	require.NoError(t, comm.Run(t.Context(), 3, func(ctx context.Context, c comm.Comm) error {
		u := ramp(each*c.Rank(), each)
		pending, err := Start(ctx, path, []Item{Slice("u", &u, WithRows())}, WithComm(c), WithCompression())
		if err != nil {
			return err
		}
		clear(u)
		deadline := time.Now().Add(time.Minute)
		for missing := os.ErrNotExist; missing != nil; missing = ranks.Agree(ctx, c, missing) {
			if time.Now().After(deadline) {
				return missing
			}
			time.Sleep(time.Millisecond)
			_, missing = os.Stat(path)
		}
		assert.NoError(t, pending.Wait())
		return pending.Wait()
	}))
	var got []float64
	require.NoError(t, Load(t.Context(), path, []Item{Slice("u", &got)}))
	assert.True(t, assert.ObjectsAreEqual(ramp(0, 3*each), got))
	assert.Equal(t, []string{"run.nc"}, listDir(t, filepath.Dir(path)))
}

func TestTheBackgroundStaysInItsDirectory(t *testing.T) {
	here, there := t.TempDir(), t.TempDir()
	s := mustSeries(t, ".", WithKeep(1), WithCompression())
	for _, dir := range []string{there, here} {
		t.Chdir(dir)
		require.NoError(t, s.Save(t.Context(), 1, nil))
	}
	u := ramp(0, 500_000)
	require.NoError(t, s.Start(t.Context(), 2, []Item{Slice("u", &u)}))
	t.Chdir(there)
	require.NoError(t, s.Wait())
	assert.Equal(t, []string{"run-000002.nc.zst"}, listDir(t, here))
	assert.Equal(t, []string{"run-000001.nc.zst"}, listDir(t, there))
}
