package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

func init() { children["fill"] = saveToFullDisk }

// saveToFullDisk has the kernel refuse writes past some size, with the short
// counts and errors of a full disk, and fails unless every rank learns of it.
func saveToFullDisk(args []string) error {
	room, err := strconv.ParseUint(args[1], 10, 64)
	if err != nil {
		return err
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: room}); err != nil {
		return err
	}
	for mode := range 8 {
		var opts []Option
		if mode&4 != 0 {
			opts = append(opts, WithCompression())
		}
		for rank, err := range onRanks(1+mode&1*2, func(ctx context.Context, c comm.Comm) error {
			return saveState(ctx, c, args[0], 1+int64(mode%3), mode&2 != 0, opts...)
		}) {
			if !errors.Is(err, syscall.EFBIG) {
				return errors.Join(fmt.Errorf("rank %d was not told that the disk is full", rank), err)
			}
		}
	}
	return nil
}

func TestAFullDiskLeavesThePreviousCheckpoint(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, saveState(t.Context(), comm.Self(), dir, 1, false))
	path := mustSeries(t, dir).Path(1)
	previous := readFile(t, path)
	for _, room := range []int{0, 100, len(previous) / 2, len(previous) - 1} {
		require.NoError(t, childCommand(t, "fill", dir, fmt.Sprint(room)).Run())
		require.Equal(t, []string{"run-000001.nc"}, listDir(t, dir))
		require.Equal(t, previous, readFile(t, path))
	}
}
