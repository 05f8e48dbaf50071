package fortran

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/raw"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func (f framing) marker(n int) []byte {
	b := binary.LittleEndian.AppendUint64(nil, uint64(n))[:f.width]
	if f.big {
		slices.Reverse(b)
	}
	return b
}

// file writes records as gfortran does, in subrecords where a "|" parts them.
func (f framing) file(records ...string) (b []byte) {
	for _, record := range records {
		pieces := strings.Split(record, "|")
		for i, piece := range pieces {
			head, tail := -len(piece), -len(piece)
			if i == len(pieces)-1 {
				head = -head
			}
			if i == 0 {
				tail = -tail
			}
			b = append(append(append(b, f.marker(head)...), piece...), f.marker(tail)...)
		}
	}
	return b
}

var usual = framings[0]

func open(data []byte, opts ...raw.Option) (*formats.Dataset, error) {
	return Open(context.Background(), "fort.1", bytes.NewReader(data), int64(len(data)), opts...)
}

func mustOpen(t testing.TB, data []byte, opts ...raw.Option) *formats.Dataset {
	t.Helper()
	ds, err := open(data, opts...)
	require.NoError(t, err)
	return ds
}

var letters = raw.WithDType("S1")

// spelled returns an array of letters as its shape and one word.
func spelled(ds *formats.Dataset, name string) (string, error) {
	a, err := ds.Array(name)
	if err != nil {
		return "", err
	}
	text, err := formattest.Read(ds, name)
	return fmt.Sprint(a.Shape(), strings.NewReplacer("'", "", " ", "").Replace(text)), err
}

func TestEveryFraming(t *testing.T) {
	for _, f := range framings {
		data := f.file("", "", "\x01\x02", "abc|def|g", "hij|klm|n", "op|qr", "st|uv|", "wx|yz|")
		require.True(t, Detect(bytes.NewReader(data), int64(len(data))), f)
		ds := mustOpen(t, data, letters)
		assert.Equal(t, []string{"record0:2", "record2", "record3:5", "record5", "record6:8"}, ds.Names())
		for name, want := range map[string]string{"record1": "[0]", "record4": "[7]hijklmn", "record3:5": "[2 7]abcdefghijklmn", "record5": "[4]opqr", "record6:": "[2 4]stuvwxyz"} {
			got, err := spelled(ds, name)
			require.NoError(t, err, f)
			assert.Equal(t, want, got, f)
		}
		want := map[bool]string{true: "258", false: "513"}[f.big]
		assert.Equal(t, want, formattest.Values(t, mustOpen(t, data, raw.WithDType("u2")), "record2"), "values have the markers' order")
	}
}

func TestValuesAcrossSubrecords(t *testing.T) {
	data := framing{4, true}.file("\x00\x01\x00|\x02\x00\x03", "\x00\x04\x00|\x05\x00\x06")
	pair, err := datatype.Parse("record{a: int16, b: contiguous(2,int16)}")
	require.NoError(t, err)
	assert.Equal(t, "{1 2 3} {4 5 6}", formattest.Values(t, mustOpen(t, data, raw.WithType(pair)), "data"))
	ends, err := datatype.Parse("vector(2,1,2,int16)")
	require.NoError(t, err)
	assert.Equal(t, "1 3 4 6", formattest.Values(t, mustOpen(t, data, raw.WithType(ends)), "data"))
	assert.Equal(t, "2 3 5 6", formattest.Values(t, mustOpen(t, data, raw.WithDType("i2"), raw.WithOffset(2)), "data"))
}

func TestAnEqualsSignMeansTheHostsByteOrder(t *testing.T) {
	for _, f := range framings {
		data := f.file(string(binary.NativeEndian.AppendUint16(nil, 258)))
		assert.Equal(t, "258", formattest.Values(t, mustOpen(t, data, raw.WithDType("=i2")), "record0"), f)
	}
}

func TestRecordsNeedADescription(t *testing.T) {
	_, err := mustOpen(t, usual.file("abcd")).Array("record0")
	assert.ErrorIs(t, err, formats.ErrSelection)
	assert.ErrorContains(t, err, "needs a type and a shape")

	_, err = mustOpen(t, usual.file("abcd"), raw.WithDType("i2"), raw.WithShape(3)).Array("record0")
	assert.ErrorContains(t, err, "needs 6 bytes, but the record has 4 bytes")
}

func TestMarkersThatFitBothOrders(t *testing.T) {
	data := framing{4, true}.file(strings.Repeat("\x00\x01", 0x10100/2))
	_, err := mustOpen(t, data, raw.WithDType("i2")).Array("record0")
	assert.ErrorContains(t, err, "both byte orders")
	assert.True(t, strings.HasPrefix(formattest.Values(t, mustOpen(t, data, raw.WithDType(">i2")), "record0"), "1 1 "))
}

func TestUnlistedRecordsCanBeRead(t *testing.T) {
	ds := mustOpen(t, usual.file(slices.Repeat([]string{"a", "bc"}, maxListed)...), letters)
	assert.Len(t, ds.Names(), maxListed)
	assert.Equal(t, "'b' 'c'", formattest.Values(t, ds, "record1999"))
}

func FuzzOpen(f *testing.F) {
	for _, framing := range framings {
		f.Add(framing.file("", "ab", "cd", "efg|hij|k", "lmn|opq|r"), "record3:")
	}
	f.Add(usual.file("a", "bc", "d", "ef")[:36], "record0:3:2")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		ds, err := open(data, raw.WithDType("u1"))
		formattest.RequireKind(t, err)
		if Detect(bytes.NewReader(data), int64(len(data))) {
			require.NoError(t, err)
		}
		if err != nil {
			return
		}
		require.Equal(t, ds.Names(), formattest.Drain(t, ds), "every listed record can be read")
		_, err = formattest.Read(ds, name)
		formattest.RequireKind(t, err)
	})
}

func TestNilReaderAndNegativeSize(t *testing.T) {
	_, err := Open(t.Context(), "a.dat", nil, 8)
	require.EqualError(t, err, "a.dat: the reader is nil")
	_, err = Open(t.Context(), "a.dat", bytes.NewReader(nil), -8)
	require.EqualError(t, err, "a.dat: the size -8 is negative")
	assert.False(t, Detect(nil, 8))
	assert.False(t, Detect(bytes.NewReader(make([]byte, 64)), -8))
}
