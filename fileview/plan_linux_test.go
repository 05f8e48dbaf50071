package fileview

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/dtio/dtio/internal/testkit/pagecache"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/mmapio"
)

// needAdvice skips a test under qemu-user, which accepts any advice and drops it.
func needAdvice(t *testing.T) {
	page, err := unix.Mmap(-1, 0, 1, unix.PROT_READ, unix.MAP_PRIVATE|unix.MAP_ANON)
	require.NoError(t, err)
	defer func() { assert.NoError(t, unix.Munmap(page)) }()
	if unix.Madvise(page, 12345) == nil {
		t.Skip("madvise is emulated")
	}
}

func TestSparseColdReadFetchesLittle(t *testing.T) {
	needAdvice(t)
	const size = 32 << 20
	path := fileOf(t, shared.Pattern(size)).Name()
	for _, filetype := range []string{"vector(128,4,262144,byte)", "hvector(32,1,1048576,vector(64,4,1024,byte))"} {
		require.NoError(t, pagecache.Evict(path))
		if cached, err := pagecache.Cached(path); err != nil || cached > 0 {
			t.Skip("the temporary folder's file system has no cache to empty")
		}
		f, err := mmapio.Open(path)
		require.NoError(t, err)
		v := byteView(t, f, 5000, filetype)
		_, err = v.ReadAt(t.Context(), raw(make([]byte, v.tileSize)), 0)
		require.NoError(t, err)
		require.NoError(t, f.Close())
		cached, err := pagecache.Cached(path)
		require.NoError(t, err)
		assert.Less(t, cached, int64(size/8), filetype)
	}
}

func TestScansReleaseWhatTheyPass(t *testing.T) {
	needAdvice(t)
	const size = 48 << 20
	f, dst := fileOf(t, make([]byte, size)), raw(make([]byte, size/1024))
	resident := func(opts ...Option) int64 {
		v := byteView(t, f, 0, "resized(byte,0,1024)", opts...)
		_, err := v.ReadAt(t.Context(), dst, 0)
		require.NoError(t, err)
		n, err := pagecache.Mapped(f.Name())
		require.NoError(t, err)
		return n
	}
	assert.Zero(t, resident(WithStreaming()))
	assert.Greater(t, resident(), int64(size/2), "a plain read keeps its pages")
	f.Release(0, size)
	n, err := pagecache.Mapped(f.Name())
	require.NoError(t, err)
	assert.Zero(t, n)
}
