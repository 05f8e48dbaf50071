package input

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func compress(t *testing.T, data []byte, codecs ...compressed.Codec) []byte {
	for _, codec := range codecs {
		var out bytes.Buffer
		w, err := compressed.NewWriter(&out, codec)
		require.NoError(t, err)
		_, err = w.Write(data)
		require.NoError(t, err)
		require.NoError(t, w.Close())
		data = out.Bytes()
	}
	return data
}

func TestEveryWayInGivesThePlainBytes(t *testing.T) {
	plain, path := shared.Pattern(10_000), filepath.Join(t.TempDir(), "in")
	for want, codecs := range map[string][]compressed.Codec{"": nil, "zstd": {compressed.Zstd}, "gzip": {compressed.Gzip, compressed.Gzip}} {
		data := compress(t, plain, codecs...)
		require.NoError(t, os.WriteFile(path, data, 0o600))
		for name, shown := range map[string]string{path: path, "-": "standard input"} {
			f, err := Open(t.Context(), name, Options{Stdin: bytes.NewReader(data)})
			require.NoError(t, err)
			got, err := io.ReadAll(io.NewSectionReader(f.Reader, 0, f.Size))
			require.NoError(t, err)
			assert.True(t, bytes.Equal(plain, got))
			assert.Equal(t, [2]string{shown, want}, [2]string{f.Name, f.Compression})
			require.NoError(t, f.Close())
			_, err = f.Reader.ReadAt(got[:1], 0)
			assert.Error(t, err, "the file is still open")
		}
	}
}

func TestStreamsThatFail(t *testing.T) {
	whole := compress(t, shared.Pattern(10_000), compressed.Gzip)
	damaged := bytes.Clone(whole)
	damaged[len(damaged)-6]++ // the checksum
	for _, c := range []struct {
		data  []byte
		limit int64
		kind  error
	}{{whole[:len(whole)/2], 0, errkind.ErrTruncated}, {damaged, 0, errkind.ErrMalformed}, {whole, 9_999, errkind.ErrUnsupported}} {
		_, err := FromReader(t.Context(), "in.gz", bytes.NewReader(c.data), int64(len(c.data)), Options{SpoolLimit: c.limit})
		assert.ErrorIs(t, err, c.kind)
		assert.ErrorContains(t, err, "in.gz: ")
	}
}

// abcInBzip2 is what the bzip2 command makes of "abc".
const abcInBzip2 = "BZh91AY&SY\x64\x8c\xbb\x73\x00\x00\x00\x01\x00\x38\x00\x20\x00\x21\x98\x19\x84\x61\x77\x24\x53\x85\x09\x06\x48\xcb\xb7\x30"

func TestBzip2ComesOffAFileOrAPipe(t *testing.T) {
	twice := []byte(abcInBzip2 + abcInBzip2) // as pbzip2 joins its streams
	path := filepath.Join(t.TempDir(), "a.bz2")
	require.NoError(t, os.WriteFile(path, twice, 0o666))
	for _, name := range []string{path, "-"} {
		f, err := Open(t.Context(), name, Options{Stdin: bytes.NewReader(twice)})
		require.NoError(t, err)
		assert.Equal(t, "abcabc", string(f.Start))
		assert.Equal(t, "bzip2", f.Compression)
		require.NoError(t, f.Close())
	}
	_, err := FromReader(t.Context(), "cut", bytes.NewReader(twice), 30, Options{})
	assert.ErrorIs(t, err, errkind.ErrTruncated)
}

func TestANegativeSizeOrANilReaderIsAnError(t *testing.T) {
	_, err := FromReader(t.Context(), "in", bytes.NewReader(nil), -1, Options{})
	assert.ErrorContains(t, err, "in: the size -1 is negative")
	_, err = FromReader(t.Context(), "in", nil, 0, Options{})
	assert.ErrorContains(t, err, "in: the reader is nil")
}
