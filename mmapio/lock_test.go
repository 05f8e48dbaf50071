//go:build linux

package mmapio

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLocks(t *testing.T) {
	f := fileOf(t, nil, WithWrite())
	other, err := Open(f.Name(), WithWrite())
	require.NoError(t, err)
	defer other.Close()
	// free reports whether g gets a range, or with n == 0 the shared lock.
	free := func(g *File, off, n int64) bool {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Millisecond)
		defer cancel()
		lock := g.LockShared
		if n > 0 {
			lock = func(ctx context.Context) (func(), error) { return g.LockRange(ctx, off, n) }
		}
		unlock, err := lock(ctx)
		if err != nil {
			require.ErrorIs(t, err, context.DeadlineExceeded)
			return false
		}
		unlock()
		return true
	}

	unlock, err := f.LockRange(t.Context(), 10, 10)
	require.NoError(t, err)
	assert.True(t, free(other, 20, 5))
	for _, g := range []*File{f, other} {
		assert.False(t, free(g, 19, 5))
		assert.False(t, free(g, 0, 0))
	}
	unlock()

	unlock, err = f.LockShared(t.Context())
	require.NoError(t, err)
	for _, g := range []*File{f, other} {
		assert.True(t, free(g, 0, 0))
		assert.False(t, free(g, 1<<40, 1))
	}
	unlock()
	assert.True(t, free(other, 0, 100))
}

func TestSharedRangesThatOverlapAreReleasedOneByOne(t *testing.T) {
	f := fileOf(t, nil, WithWrite())
	other, err := Open(f.Name(), WithWrite())
	require.NoError(t, err)
	defer other.Close()
	// With a context that has ended, a lock is tried once.
	once, cancel := context.WithCancel(t.Context())
	cancel()
	picture := func(g *File) (bytes string) {
		for off := range int64(10) {
			unlock, err := g.LockRange(once, off, 1)
			if err != nil {
				bytes += "x"
				continue
			}
			bytes += "."
			unlock()
		}
		return bytes
	}
	var unlocks []func()
	for _, r := range [][2]int64{{1, 8}, {2, 2}, {6, 1}} {
		unlock, err := f.LockRangeShared(t.Context(), r[0], r[1])
		require.NoError(t, err)
		unlocks = append(unlocks, unlock)
	}
	for i, want := range []string{".xxxxxxxx.", "..xx..x...", "......x..."} {
		assert.Equal(t, want, picture(f))
		assert.Equal(t, want, picture(other))
		unlocks[i]()
	}
	assert.Equal(t, "..........", picture(other))
}
