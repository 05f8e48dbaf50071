package fileview

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/disk"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// onMap calls a function between mapping a window and the copy.
type onMap struct {
	*mmapio.File
	after func()
}

func (f onMap) Map(off, n int64, access mmapio.Access) (mmapio.Window, error) {
	defer f.after()
	return f.File.Map(off, n, access)
}

func needLocalFiles(t *testing.T) {
	if !disk.Local(fileOf(t, nil)) {
		shared.Skip(t, "needs Linux, and a temporary folder on a local file system")
	}
}

func TestTruncationDuringAMappedRead(t *testing.T) {
	needLocalFiles(t)
	const size = 16 << 20
	data := shared.Pattern(size)
	for _, filetype := range []string{"float32", "resized(float32,0,8)", "resized(contiguous(64,float32),0,4096)"} {
		// The last cut raises no fault: it leaves zeros in the last page.
		for _, cut := range []int64{0, size / 2, size - 3900} {
			f := fileOf(t, data)
			storage := onMap{f, func() { require.NoError(t, os.Truncate(f.Name(), cut)) }}
			v := viewOf(t, storage, 0, "float32", filetype, datatype.External32, WithStrategy(Mapped))
			count, err := v.End()
			require.NoError(t, err)
			n, err := v.ReadAt(t.Context(), values(t, make([]float32, count)), 0)
			assert.ErrorIs(t, err, mmapio.ErrTruncated, "%s cut at %d", filetype, cut)
			assert.ErrorContains(t, err, f.Name())
			assert.Zero(t, n)
		}
	}
}

func TestTruncationDuringAMappedWrite(t *testing.T) {
	needLocalFiles(t)
	f := fileOf(t, nil)
	storage := onMap{f, func() { require.NoError(t, os.Truncate(f.Name(), 100)) }}
	_, err := byteView(t, storage, 0, "resized(byte,0,2)", WithStrategy(Mapped)).WriteAt(t.Context(), raw(make([]byte, 1<<20)), 0)
	assert.ErrorIs(t, err, mmapio.ErrTruncated)
}

// The caller's memory may itself be the mapping of another file.
func TestAFaultInMemoryIsAnError(t *testing.T) {
	needLocalFiles(t)
	const size = 1 << 20
	lost := fileOf(t, nil)
	w, err := lost.Map(0, size, mmapio.Write)
	require.NoError(t, err)
	defer w.Close()
	require.NoError(t, os.Truncate(lost.Name(), 0))
	for _, strategy := range []Strategy{Mapped, Vectored, Sieved, TwoPhase} {
		for _, filetype := range []string{"float32", "int32"} { // the second moves as bare bytes
			v := viewOf(t, fileOf(t, make([]byte, size)), 0, "byte", filetype, datatype.External32, WithStrategy(strategy))
			for _, count := range []int64{1, size / 4} {
				memory := segment.Buffer{Data: w.Data, Type: datatype.Float32, Count: count}
				for _, err := range onRanks(t, 2, func(ctx context.Context, c comm.Comm) error {
					_, err := v.ReadAll(ctx, c, memory, 0)
					assert.ErrorIs(t, err, segment.ErrFault, "%v reading %d from %s", strategy, count, filetype)
					_, err = v.WriteAll(ctx, c, memory, 0)
					return err
				}) {
					assert.ErrorIs(t, err, segment.ErrFault, "%v writing %d to %s", strategy, count, filetype)
				}
			}
		}
	}
}

func TestCloseDuringAMappedRead(t *testing.T) {
	needLocalFiles(t)
	f := fileOf(t, shared.Pattern(4<<20))
	v := byteView(t, onMap{f, func() { f.Close() }}, 0, "byte")
	for range 2 {
		_, err := v.ReadAt(t.Context(), raw(make([]byte, 4<<20)), 0)
		assert.ErrorIs(t, err, fs.ErrClosed)
	}
}

func TestReadersRacingWithTruncationNeverSeeZeros(t *testing.T) {
	needLocalFiles(t)
	data := bytes.Repeat([]byte{7}, 1<<20)
	for round := range int64(20) {
		f := fileOf(t, data)
		v := byteView(t, f, 0, "byte", WithStrategy(Mapped))
		var started, finished sync.WaitGroup
		for range 3 {
			started.Add(1)
			finished.Go(func() {
				got := make([]byte, 500_000)
				for first := true; ; first = false {
					n, err := v.ReadAt(t.Context(), raw(got), 0)
					assert.True(t, bytes.Equal(data[:n], got[:n]))
					if first {
						started.Done()
					}
					if err != nil {
						assert.True(t, err == io.EOF || assert.ErrorIs(t, err, mmapio.ErrTruncated)) //nolint:errorlint // EOF must be bare
						return
					}
					runtime.Gosched()
				}
			})
		}
		started.Wait()
		require.NoError(t, os.Truncate(f.Name(), 499_999-round*round*round))
		finished.Wait()
	}
}
