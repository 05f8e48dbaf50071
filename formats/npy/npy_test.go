package npy

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// withHeader builds a file of version 2, whose text is Latin-1.
func withHeader(text, data string) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(magic+"\x02\x00"), uint32(len(text))), text+data...)
}

func fileOf(descr, shape, data string) []byte {
	return withHeader(fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s}\n", descr, shape), data)
}

func open(data []byte, opts ...Option) (*formats.Dataset, error) {
	return Open(context.Background(), "a.npy", bytes.NewReader(data), int64(len(data)), opts...)
}

func mustOpen(t testing.TB, data []byte) *formats.Dataset {
	t.Helper()
	ds, err := open(data)
	require.NoError(t, err)
	t.Cleanup(func() { ds.Close() })
	return ds
}

func read(data []byte, names ...string) (string, error) {
	ds, err := open(data)
	if err != nil {
		return "", err
	}
	defer ds.Close()
	return formattest.Read(ds, names...)
}

func TestEveryTruncation(t *testing.T) {
	whole := fileOf("'>i2'", "(2,)", "\x00\x01\x00\x02")
	for n := range whole {
		_, err := read(whole[:n], "data")
		require.ErrorIs(t, err, formats.ErrTruncated, n)
	}
}

func TestSecondArrayIsNoted(t *testing.T) {
	one := fileOf("'|u1'", "()", "\x07")
	ds := mustOpen(t, append(one, one...))
	assert.Equal(t, "7", formattest.Values(t, ds, "data"))
	table, err := ds.Select(t.Context())
	require.NoError(t, err)
	assert.Contains(t, strings.Join(table.Notes(), ""), fmt.Sprint(len(one), " bytes follow"))
}

func FuzzOpen(f *testing.F) {
	plain := fileOf("'<f4'", "(2L, 1,)", "abcdefgh")
	f.Add(plain)
	f.Add(withHeader(`{"descr": [(('t', 'a'), '>U1', (2,)), ('', '|V1'), (u'\xe9', [('b', '<M8[2D]'), ('c', '|b1')], 1)], `+
		`'fortran_order': True, 'shape': (1, 2)}`, string(make([]byte, 36))))
	f.Add(zipOf(f, zip.Store, "a.npy", string(plain)))
	f.Add(zipOf(f, zip.Deflate, "a.npy", string(plain), "b.npy", string(fileOf("'|S2'", "()", "ab"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		// A header's length would stop most changes to its text.
		text, values, _ := strings.Cut(string(data[min(len(data), 12):]), "\n")
		for _, file := range [][]byte{data, withHeader(text, values)} {
			ds, err := open(file)
			if formattest.RequireKind(t, err); err != nil {
				continue
			}
			for _, name := range formattest.Drain(t, ds) {
				out, err := formattest.Convert(ds, Write, formats.WithVars(name))
				if formattest.RequireKind(t, err); err == nil {
					require.NotEmpty(t, mustOpen(t, out).Names())
				}
			}
			require.NoError(t, ds.Close())
		}
	})
}

func TestNilArguments(t *testing.T) {
	_, err := Open(t.Context(), "a.npy", nil, 10)
	require.EqualError(t, err, "a.npy: the reader is nil")
	require.EqualError(t, Write(t.Context(), nil, nil), "the writer is nil")
	require.EqualError(t, Write(t.Context(), new(bytes.Buffer), nil), "the table is nil")
}
