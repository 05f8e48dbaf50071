package compressed

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

func compress(t testing.TB, c Codec, plain []byte) []byte {
	var out bytes.Buffer
	w, err := NewWriter(&out, c)
	require.NoError(t, err)
	_, err = w.Write(plain)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func decompress(t testing.TB, b []byte, limit int64) ([]byte, error) {
	s, err := Open(t.Context(), bytes.NewReader(b), int64(len(b)), limit)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return io.ReadAll(io.NewSectionReader(s, 0, s.Size()))
}

func TestSharedFilesHoldTheSameBytes(t *testing.T) {
	read := func(name string) []byte {
		b, err := os.ReadFile(shared.Path(t, "files/awkward/"+name))
		require.NoError(t, err)
		return b
	}
	want := read("unpacked_by_browser.nc.gz")
	assert.Equal(t, None, Detect(want))
	for _, name := range []string{"packed.nc.gz", "two_members.nc.gz", "packed.nc.zst", "seekable.nc.zst"} {
		codec, _ := ByExtension(name)
		assert.Equal(t, codec, Detect(read(name)), name)
		got, err := decompress(t, read(name), 0)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestByExtension(t *testing.T) {
	for name, want := range map[string]Codec{"a.nc.GZ": Gzip, "a.nc.zst": Zstd, "a.nc.zstd": Zstd, "a.nc": None} {
		codec, rest := ByExtension(name)
		assert.Equal(t, want, codec)
		assert.Equal(t, "a.nc", rest)
	}
}

func TestJoinedFilesAreReadWhole(t *testing.T) {
	for _, c := range []Codec{Gzip, Zstd} {
		joined := append(compress(t, c, []byte("one, ")), compress(t, c, []byte("two"))...)
		got, err := decompress(t, joined, 0)
		require.NoError(t, err)
		assert.Equal(t, "one, two", string(got))
	}
}

func FuzzOpen(f *testing.F) {
	for _, c := range []Codec{Gzip, Zstd} {
		f.Add(compress(f, c, bytes.Repeat([]byte("some values"), 9)))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		const limit = 1 << 20
		s, err := Open(t.Context(), bytes.NewReader(b), int64(len(b)), limit)
		if err != nil {
			return
		}
		defer s.Close()
		got, err := io.ReadAll(io.NewSectionReader(s, 0, min(s.Size(), limit)))
		if err == nil {
			require.Len(t, got, int(min(s.Size(), limit)))
		} else {
			require.ErrorIs(t, err, ErrCorrupt)
		}
	})
}
