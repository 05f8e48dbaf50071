package blob

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
)

// archiveOf returns a zip of members that are given as name=content.
func archiveOf(t *testing.T, method uint16, members ...string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, member := range members {
		name, content, _ := strings.Cut(member, "=")
		file, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		require.NoError(t, err)
		_, err = file.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return archive.Bytes()
}

func openArchive(t *testing.T, archive []byte, spoolLimit int64) *Zip {
	z, err := OpenZip(bytes.NewReader(archive), int64(len(archive)), spoolLimit)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, z.Close()) })
	return z
}

func TestZipMembers(t *testing.T) {
	for _, method := range []uint16{zip.Store, zip.Deflate} {
		z := openArchive(t, archiveOf(t, method, "a/x=old", "a/=", "a.b=1", "a/d/y=2", "a/d/z=3", "a/x=0123456789", "../up=4", "/root=5", "a/../b=6"), 0)
		names, err := z.List(t.Context(), "")
		require.NoError(t, err)
		require.Equal(t, []string{"a.b", "a/"}, names)
		a := z.Within("a/")
		names, err = a.List(t.Context(), "")
		require.NoError(t, err)
		require.Equal(t, []string{"d/", "x"}, names)

		data, err := a.Get(t.Context(), "x", nil, 10)
		require.NoError(t, err)
		require.Equal(t, "0123456789", string(data))
		_, err = a.Get(t.Context(), "x", nil, 9)
		require.ErrorIs(t, err, errkind.ErrMalformed)
		_, err = a.Get(t.Context(), "../a.b", nil, 10)
		require.ErrorIs(t, err, fs.ErrNotExist)

		object, err := a.Open(t.Context(), "x")
		require.NoError(t, err)
		require.NoError(t, object.ReadTail(t.Context(), data[:3]))
		require.Equal(t, "789", string(data[:3]))
		require.ErrorIs(t, ReadRanges(t.Context(), object, []Range{{8, data[:3]}}), errkind.ErrTruncated)
	}
}

func TestZipDamageIsNotAbsence(t *testing.T) {
	archive := bytes.Replace(archiveOf(t, zip.Store, "x=content"), []byte("content"), []byte("contest"), 1)
	_, err := openArchive(t, archive, 0).Get(t.Context(), "x", nil, 100)
	require.ErrorIs(t, err, errkind.ErrMalformed)
	_, err = OpenZip(bytes.NewReader(archive), int64(len(archive)-30), 0)
	require.ErrorIs(t, err, errkind.ErrTruncated)
}

func TestZipInflatesWithinTheSpoolLimit(t *testing.T) {
	z := openArchive(t, archiveOf(t, zip.Deflate, "x=123456", "y=123456"), 10)
	for range 2 {
		_, err := z.Open(t.Context(), "x")
		require.NoError(t, err)
	}
	_, err := z.Open(t.Context(), "y")
	require.ErrorAs(t, err, new(*compressed.LimitError))
}
