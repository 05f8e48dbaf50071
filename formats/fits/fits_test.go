package fits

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

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// hduOf builds an HDU from cards between semicolons, and big-endian values.
func hduOf(cards string, values ...any) []byte {
	var b []byte
	for c := range strings.SplitSeq(cards+";END", ";") {
		if key, value, ok := strings.Cut(c, "="); ok && len(key) <= 8 {
			c = fmt.Sprintf("%-8s= %s", key, value)
		}
		b = append(b, c+strings.Repeat(" ", cardSize-len(c))...)
	}
	b = append(b, strings.Repeat(" ", int(padded(int64(len(b))))-len(b))...)
	for _, v := range values {
		if text, ok := v.(string); ok {
			v = []byte(text)
		}
		var err error
		if b, err = binary.Append(b, binary.BigEndian, v); err != nil {
			panic(err)
		}
	}
	return append(b, make([]byte, int(padded(int64(len(b))))-len(b))...)
}

var emptyPrimary = hduOf("SIMPLE=T;BITPIX=8;NAXIS=0")

// pixel builds an image extension of one byte.
func pixel(cards string, value byte) []byte {
	return hduOf("XTENSION='IMAGE';BITPIX=8;NAXIS=1;NAXIS1=1;PCOUNT=0;GCOUNT=1;"+cards, value)
}

func open(hdus ...[]byte) (*formats.Dataset, error) {
	data := slices.Concat(hdus...)
	return Open(context.Background(), "a.fits", bytes.NewReader(data), int64(len(data)))
}

func mustOpen(t testing.TB, hdus ...[]byte) *formats.Dataset {
	t.Helper()
	ds, err := open(hdus...)
	require.NoError(t, err)
	return ds
}

func TestNames(t *testing.T) {
	ds := mustOpen(t, emptyPrimary,
		pixel("EXTNAME='SCI';EXTVER=1", 1), pixel("EXTNAME='SCI';EXTVER=2", 2), pixel("EXTNAME='4'", 3),
		pixel("", 4), pixel("EXTNAME='DQ'", 5), pixel("EXTNAME='DQ'", 6), pixel("EXTNAME='err'", 7), pixel("EXTNAME='99'", 8))
	assert.Equal(t, []string{"PRIMARY", "SCI,1", "SCI,2", "4,1", "HDU4", "HDU5", "HDU6", "err", "99"}, ds.Names())
	for word, want := range map[string]string{"sci": "1", "SCI,2": "2", "4,1": "3", "4": "4", "DQ": "5", "6": "6", "ERR": "7", "99": "8"} {
		assert.Equal(t, want, formattest.Values(t, ds, word), word)
	}
	table, err := ds.Select(t.Context())
	require.NoError(t, err)
	assert.Contains(t, table.Columns(), "SCI,1", "the default is the first HDU with data")
	_, err = ds.Array("9")
	assert.ErrorIs(t, err, formats.ErrNotFound)
}

func TestEveryTruncation(t *testing.T) {
	whole := slices.Concat(hduOf("SIMPLE=T;BITPIX=16;NAXIS=1;NAXIS1=2", []int16{7, 8}), pixel("", 9))
	ends := map[string]int{"0": blockSize + 4, "1": 3*blockSize + 1}
	for n := range whole {
		if testing.Short() && n%cardSize > 8 {
			continue
		}
		ds, openErr := open(whole[:n])
		for name, want := range map[string]string{"0": "7 8", "1": "9"} {
			got, err := "", openErr
			if err == nil {
				got, err = formattest.Read(ds, name)
			}
			switch {
			case n >= ends[name]:
				require.NoError(t, err, n)
				require.Equal(t, want, got)
			case name == "1" && n >= ends["0"] && n <= 2*blockSize: // a whole file of one HDU
				require.ErrorIs(t, err, formats.ErrNotFound, n)
			default:
				require.ErrorIs(t, err, formats.ErrTruncated, n)
			}
		}
	}
}

func TestBytesAfterTheLastHDU(t *testing.T) {
	for tail, notes := range map[string]int{"\n": 0, string(make([]byte, 3000)): 0, "<html>": 1, string(emptyPrimary): 1} {
		table, err := mustOpen(t, emptyPrimary, pixel("", 1), []byte(tail)).Select(t.Context())
		require.NoError(t, err)
		assert.Len(t, table.Notes(), notes)
	}
}

func FuzzOpen(f *testing.F) {
	// The target pads short lines, so that the fuzzer spends nothing on blanks.
	f.Add("BITPIX=16;NAXIS=2;NAXIS1=2;NAXIS2=2;BZERO=32768;BLANK=1;XTENSION='IMAGE';A='b&';CONTINUE  'c';HIERARCH x y=(1,2)", []byte("\x00\x01abcdef"))
	f.Add("XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS1=16;NAXIS2=1;PCOUNT=4;TFIELDS=4;TFORM1='PI';TZERO1=2;TFORM2='4A';TDIM2='(2,2)';"+
		"TFORM3='9X';TFORM4='2L';THEAP=16;TNULL1=3", []byte("\x00\x00\x00\x02\x00\x00\x00\x00abcdefTFwxyz"))
	f.Add("XTENSION='TABLE';BITPIX=8;NAXIS=2;NAXIS1=6;NAXIS2=1;TFIELDS=2;TFORM1='I2';TBCOL1=1;TFORM2='E4.1';TBCOL2=3;TNULL2='*'", []byte("121D-2"))
	f.Add("XTENSION='BINTABLE';BITPIX=8;NAXIS=1;NAXIS1=0;ZIMAGE=T;ZBITPIX=8;ZNAXIS=1;ZNAXIS1=2;EXTNAME='1';EXTVER=2;GCOUNT=1;GROUPS=T", []byte{})
	f.Fuzz(func(t *testing.T, cards string, data []byte) {
		if slices.ContainsFunc(strings.Split(cards, ";"), func(c string) bool { return len(c) > cardSize-9 }) {
			return
		}
		extension := append(hduOf(cards), data...)
		for _, file := range [][]byte{slices.Concat(emptyPrimary, extension), append(hduOf("SIMPLE=T;"+cards), data...), data} {
			ds, err := open(file)
			if formattest.RequireKind(t, err); err != nil {
				continue
			}
			for _, name := range formattest.Drain(t, ds) {
				out, err := formattest.Convert(ds, Write, formats.WithVars(name))
				if formattest.RequireKind(t, err); err == nil {
					copied, err := mustOpen(t, out).Select(t.Context())
					require.NoError(t, err)
					require.Empty(t, copied.Notes())
				}
			}
		}
	})
}
