package npy

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// zipOf builds an archive from names and contents in turn.
func zipOf(t testing.TB, method uint16, members ...string) []byte {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for i := 0; i < len(members); i += 2 {
		w, err := z.CreateHeader(&zip.FileHeader{Name: members[i], Method: method})
		require.NoError(t, err)
		_, err = w.Write([]byte(members[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, z.Close())
	return b.Bytes()
}

func TestMembers(t *testing.T) {
	pair := func(data string) string { return string(fileOf("'|u1'", "(2,)", data)) }
	for _, method := range []uint16{zip.Store, zip.Deflate} {
		ds := mustOpen(t, zipOf(t, method, "a.npy", pair("\x00\x00"), "cut.npy", pair("\x01"), "notes.txt", "", "__MACOSX/._a.npy", "",
			"objects.npy", string(fileOf("'|O'", "(900,)", "")), "a.npy", pair("\x01\x02")))
		assert.Equal(t, []string{"a", "cut", "objects"}, ds.Names())
		assert.Equal(t, "1 2", formattest.Values(t, ds, "a.npy"))
		_, err := ds.Array("cut")
		assert.ErrorIs(t, err, formats.ErrTruncated)
		_, err = ds.Array("objects")
		assert.ErrorContains(t, err, "pickled")
	}
	assert.Empty(t, mustOpen(t, zipOf(t, zip.Store)).Names())
	_, err := open(zipOf(t, zip.Store, "sheet.xml", ""))
	assert.ErrorContains(t, err, "without .npy members")
}

func TestDamagedArchive(t *testing.T) {
	whole := zipOf(t, zip.Deflate, "a.npy", string(fileOf("'|S20'", "()", "abababababababababab")))
	for n := 2; n < len(whole); n++ {
		_, err := open(whole[:n])
		require.ErrorIs(t, err, formats.ErrTruncated, n)
	}
	for i := range whole {
		damaged := bytes.Clone(whole)
		damaged[i] ^= 0x10
		got, err := read(damaged, "a")
		if formattest.RequireKind(t, err); err == nil {
			require.Equal(t, "'abababababababababab'", got, i)
		}
	}
}

func TestLargeMemberIsSpooled(t *testing.T) {
	text := strings.Repeat("x", smallMember)
	file := zipOf(t, zip.Deflate, "a.npy", string(fileOf("'|S262144'", "()", text)))
	assert.Equal(t, "'"+text+"'", formattest.Values(t, mustOpen(t, file), "a"))

	ds, err := open(file, WithSpoolLimit(1000))
	require.NoError(t, err)
	_, err = formattest.Read(ds, "a")
	assert.ErrorContains(t, err, "limit of 1000 bytes")
}

func TestLimitOnHeaders(t *testing.T) {
	wide := string(withHeader(strings.Repeat(" ", maxHeaderBytes), ""))
	_, err := open(zipOf(t, zip.Deflate, slices.Repeat([]string{"a.npy", wide}, maxAllHeaderBytes/maxHeaderBytes)...))
	assert.ErrorContains(t, err, "limit of 16 MiB")
}
