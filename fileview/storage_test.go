package fileview

import (
	"bytes"
	"errors"
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/mmapio"
)

// grudging moves at most seven bytes a call, and every third call is interrupted.
type grudging struct {
	file  *mmapio.File
	calls int
}

func (g *grudging) move(call func([]byte, int64) (int, error), p []byte, off int64) (int, error) {
	if g.calls++; g.calls%3 == 0 {
		return -1, syscall.EINTR
	}
	return call(p[:min(len(p), 7)], off)
}

func (g *grudging) ReadAt(p []byte, off int64) (int, error)  { return g.move(g.file.ReadAt, p, off) }
func (g *grudging) WriteAt(p []byte, off int64) (int, error) { return g.move(g.file.WriteAt, p, off) }

func TestShortCountsAndInterruptions(t *testing.T) {
	want := shared.Pattern(20_000)
	for _, s := range []Strategy{Vectored, Sieved} {
		v := byteView(t, &grudging{file: fileOf(t, nil)}, 3, "resized(contiguous(50,byte),0,60)", WithStrategy(s), WithSoleWriter())
		_, err := v.WriteAt(t.Context(), raw(want), 0)
		require.NoError(t, err)
		got := make([]byte, len(want))
		_, err = v.ReadAt(t.Context(), raw(got), 0)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, got), s)
	}
}

func TestStorageErrorsAreNotTheEnd(t *testing.T) {
	broken := errors.New("bad sector")
	storage := hooked{fileOf(t, make([]byte, 2<<20)), func(off int64) error {
		if off >= 1<<20 {
			return broken
		}
		return nil
	}}
	for _, s := range []Strategy{Vectored, Sieved} {
		v := byteView(t, storage, 0, "resized(contiguous(512,byte),0,1024)", WithStrategy(s), WithSoleWriter())
		for _, call := range []func() (int64, error){
			func() (int64, error) { return v.ReadAt(t.Context(), raw(make([]byte, 1<<20)), 0) },
			func() (int64, error) { return v.WriteAt(t.Context(), raw(make([]byte, 1<<20)), 0) },
		} {
			n, err := call()
			assert.ErrorIs(t, err, broken)
			assert.NotErrorIs(t, err, io.EOF)
			assert.EqualValues(t, 1<<19, n, s)
		}
	}
}

func TestOSFile(t *testing.T) {
	f, err := os.OpenFile(fileOf(t, []byte("a.b.c")).Name(), os.O_RDWR, 0)
	require.NoError(t, err)
	defer f.Close()
	v := byteView(t, f, 0, "resized(byte,0,2)")
	end, err := v.End()
	require.NoError(t, err)
	_, err = v.WriteAt(t.Context(), raw([]byte("d")), end)
	require.NoError(t, err)
	got, err := io.ReadAll(v.Cursor(t.Context()))
	require.NoError(t, err)
	assert.Equal(t, "abcd", string(got))

	_, err = byteView(t, f, 0, "resized(byte,0,2)", WithStrategy(Sieved)).WriteAt(t.Context(), raw(got), 0)
	assert.ErrorContains(t, err, "needs byte-range locks")
}

func TestScatteredMemoryGoesAsVectors(t *testing.T) {
	var report Report
	f := fileOf(t, nil)
	v := byteView(t, f, 0, "byte", WithStrategy(Vectored), WithReport(func(r Report) { report = r }))
	src := zeroed(parse(t, "resized(contiguous(2048,byte),0,2049)"), 3000)
	copy(src.Data, shared.Pattern(int64(len(src.Data))))
	_, err := v.WriteAt(t.Context(), src, 0)
	require.NoError(t, err)
	assert.Equal(t, Report{Vectored, 3, 3000 * 2048}, report)
	assert.Equal(t, src.Data[2999*2049:], contents(t, f)[2999*2048:])
}
