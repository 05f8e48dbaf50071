package fits

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/storage/filter"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

// tiledFile builds a file whose HDU 1 has tiles in its one column. Of two cards
// with one keyword the first counts, so cards overrule the others.
func tiledFile(cards string, tiles ...[]byte) []byte {
	var descriptors []int32
	var heap []byte
	for _, tile := range tiles {
		descriptors, heap = append(descriptors, int32(len(tile)), int32(len(heap))), append(heap, tile...)
	}
	return slices.Concat(emptyPrimary, hduOf(fmt.Sprintf(
		"XTENSION='BINTABLE';%s;BITPIX=8;NAXIS=2;NAXIS1=8;NAXIS2=%d;PCOUNT=%d;TFIELDS=1;TTYPE1='COMPRESSED_DATA';TFORM1='1PB'", cards, len(tiles), len(heap)),
		descriptors, heap))
}

func gzipped(values any) []byte {
	plain, err := binary.Append(nil, binary.BigEndian, values)
	if err != nil {
		panic(err)
	}
	packed, err := filter.Gzip{}.Encode(nil, plain)
	if err != nil {
		panic(err)
	}
	return packed
}

func sampleFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join(shared.Root(), "testdata", name))
	require.NoError(t, err)
	return data
}

func sharedFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(shared.Path(t, "files/"+name))
	require.NoError(t, err)
	return data
}

const twoByTwo = ";ZIMAGE=T;ZBITPIX=16;ZNAXIS=2;ZNAXIS1=2;ZNAXIS2=2;ZCMPTYPE='GZIP_1'"

func TestACompressedImageHasTheHeaderOfTheImage(t *testing.T) {
	ds := mustOpen(t, tiledFile("OBJECT='M1';ZBLANK=3;BZERO=32768;CHECKSUM='x'"+twoByTwo, gzipped([]int16{1, 2}), gzipped([]int16{3, 4})))
	assert.Equal(t, "32769 32770 null 32772", formattest.Values(t, ds, "1"))
	a, err := formattest.Array(ds, "1")
	require.NoError(t, err)
	assert.Equal(t, map[string]string{
		"XTENSION": "IMAGE", "BITPIX": "16", "NAXIS": "2", "NAXIS1": "2", "NAXIS2": "2", "OBJECT": "M1", "BZERO": "32768", "BLANK": "3",
	}, map[string]string(worldHeader(a.Attrs())))
}

func TestMalformedTiles(t *testing.T) {
	good := gzipped([]int16{1, 2})
	for _, c := range []struct {
		cards string
		tile  []byte
		cause string
	}{
		{"ZCMPTYPE='BZIP2_1'", good, `"BZIP2_1"`},
		{"ZTILE2=2", good, "make 1 tiles, but its table has 2 rows"},
		{"ZTILE1=0", good, "ZTILE1 is 0"},
		{"ZNAXIS1=1000000000", good, "more than the limit"},
		{"ZNAXIS1=100000000", good, "too few for its 100000000 pixels"},
		{"TTYPE1='DATA'", good, "no column COMPRESSED_DATA"},
		{"ZBITPIX=-32;ZCMPTYPE='RICE_1'", good, "no ZSCALE"},
		{"ZBITPIX=-32;ZSCALE=1;ZQUANTIZ='OTHER'", good, "ZQUANTIZ"},
		{"ZCMPTYPE='RICE_1';ZNAME1='BYTEPIX';ZVAL1=8", good, "of 8 bytes"},
		{"ZCMPTYPE='RICE_1';ZVAL2=2", []byte{0, 1, 0, 0, 0, 0, 0, 0}, "goes on for 5 bytes"},
		{"PCOUNT=4", good, "outside the heap"},
		{"OBJECT=''", nil, "no bytes in any column"},
		{"OBJECT=''", gzipped([]int16{1, 2, 3}), "not 2 pixels"},
		{"OBJECT=''", gzipped([]int32{1, 40000}), "beyond the range of int16"},
		{"OBJECT=''", good[:len(good)-1], "gzip"},
	} {
		_, err := formattest.Read(mustOpen(t, tiledFile(c.cards+twoByTwo, c.tile, c.tile)), "1")
		formattest.RequireKind(t, err)
		assert.ErrorContains(t, err, c.cause, c.cards)
	}
}

func TestTilesBeforeACutCanBeRead(t *testing.T) {
	whole := sampleFile(t, "sky.fits.fz")
	firstRow := func(file []byte) []float64 {
		table, err := mustOpen(t, file).Select(t.Context(), formats.WithSlice("0"))
		require.NoError(t, err)
		return columnOf(t, table, "SCI")
	}
	assert.Equal(t, firstRow(whole), firstRow(whole[:3*blockSize]))
	for _, end := range []int{2*blockSize + 100, 3 * blockSize} {
		_, err := formattest.Read(mustOpen(t, whole[:end]), "SCI")
		assert.ErrorIs(t, err, formats.ErrTruncated)
	}
}

// A distantFile counts the round trips and the bytes that are asked of it after its headers.
type distantFile struct {
	*bytes.Reader
	trips, bytes atomic.Int64
}

func (*distantFile) Remote() bool { return true }

func (f *distantFile) ReadRanges(ctx context.Context, ranges []blob.Range) error {
	f.trips.Add(1)
	for _, r := range ranges {
		f.bytes.Add(int64(len(r.Data)))
	}
	return blob.ReadRanges(ctx, f.Reader, ranges)
}

func TestACutoutFetchesItsRowsOfTheTableAndThenItsTiles(t *testing.T) {
	file := &distantFile{Reader: bytes.NewReader(sampleFile(t, "sky.fits.fz"))}
	ds, err := Open(t.Context(), "sky.fits.fz", file, file.Size())
	require.NoError(t, err)
	table, err := ds.Select(t.Context(), formats.WithAround(150, 20, 0.045))
	require.NoError(t, err)
	assert.Len(t, columnOf(t, table, "SCI"), 100)
	assert.EqualValues(t, 2, file.trips.Load())
	assert.Less(t, file.bytes.Load(), file.Size()/8)
}

const oneColumn = ";ZTABLE=T;ZTILELEN=2;ZNAXIS2=3;ZCTYP1='GZIP_1';TTYPE1='c'"

func TestCompressedColumns(t *testing.T) {
	for _, c := range []struct {
		cards string
		tiles [2]any
		want  string
	}{
		{"ZNAXIS1=2;ZFORM1='I';TZERO1=0.5", [2]any{[]int16{1, 2}, []int16{3}}, "1.5 2.5 3.5"},
		{"ZNAXIS1=2;ZFORM1='I';ZCTYP1='GZIP_2'", [2]any{[]byte{1, 0, 0, 2}, []byte{0, 3}}, "256 2 3"},
		{"ZNAXIS1=3;ZFORM1='3B';TDIM1='(2)'", [2]any{[]byte{1, 2, 9, 3, 4, 9}, []byte{5, 6, 9}}, "1 2 3 4 5 6"},
		{"ZNAXIS1=4;ZFORM1='4A2'", [2]any{[]byte("a bcd e "), []byte("fghi")}, "'a' 'bc' 'd' 'e' 'fg' 'hi'"},
		{"ZNAXIS1=0;ZFORM1='0A'", [2]any{[]byte{}, []byte{}}, "'' '' ''"},
	} {
		ds := mustOpen(t, tiledFile(c.cards+oneColumn, gzipped(c.tiles[0]), gzipped(c.tiles[1])))
		assert.Equal(t, c.want, formattest.Values(t, ds, "1", "c"), c.cards)
	}
	for cards, cause := range map[string]string{
		"ZTILELEN=3": "do not hold", "ZTILELEN=0": "do not hold", "ZCTYP1='PLIO_1'": "PLIO_1", "ZFORM1='E';ZCTYP1='RICE_1'": "only B, I and J",
		"ZFORM1='J'": "where its values take 8", "ZFORM1='D'": "does not fit", "ZFORM1='400000000B';ZNAXIS1=400000000": "limit",
	} {
		ds := mustOpen(t, tiledFile(cards+";ZNAXIS1=4;ZFORM1='I'"+oneColumn, gzipped([]int16{1, 2}), gzipped([]int16{3})))
		_, err := formattest.Read(ds, "1", "c")
		assert.ErrorContains(t, err, cause, cards)
	}
}

func TestACompressedTableHasTheHeaderOfTheTable(t *testing.T) {
	a, err := formattest.Array(mustOpen(t, sharedFile(t, "fits-tiled/made_fpack_table.fits.fz")), "CAT")
	require.NoError(t, err)
	header := worldHeader(a.Attrs())
	assert.Equal(t, []string{"65", "500", "38888"}, []string{header["NAXIS1"], header["NAXIS2"], header["PCOUNT"]})
	for key := range header {
		assert.False(t, strings.HasPrefix(key, "Z"), key)
	}
	assert.Contains(t, a.Fields()[2].Attrs(), value.Attr{Name: "TFORM", Value: "3E"})
}

func FuzzTiles(f *testing.F) {
	image := ";ZIMAGE=T;ZBITPIX=16;ZNAXIS=2;ZNAXIS1=4;ZNAXIS2=4;ZTILE2=4"
	f.Add("ZCMPTYPE='GZIP_2'"+image, gzipped(make([]int16, 16)))
	f.Add("ZCMPTYPE='RICE_1';ZBITPIX=-32;ZSCALE=2;ZQUANTIZ='SUBTRACTIVE_DITHER_2';ZDITHER0=9;ZBLANK=1"+image, []byte{0, 0, 0, 1, 0})
	f.Add("ZCMPTYPE='PLIO_1'"+image, []byte{0, 0, 0, 0, 0, 4, 0x40, 9})
	f.Add("ZCMPTYPE='HCOMPRESS_1';ZVAL2=1"+image, []byte("\xdd\x99\x00\x00\x00\x04\x00\x00\x00\x04\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00"))
	f.Add("ZCMPTYPE='NOCOMPRESS'"+image, make([]byte, 32))
	f.Add("ZNAXIS2=2;ZNAXIS1=4;ZFORM1='2I';ZCTYP1='RICE_1'"+oneColumn, []byte{0, 1, 0})
	f.Add("ZNAXIS2=1;ZNAXIS1=8;ZFORM1='PI'"+oneColumn, gzipped([]int32{2, 0, 0, 4, 0, 0}))
	f.Fuzz(func(t *testing.T, cards string, tile []byte) {
		// A few bytes of PLIO or HCOMPRESS may rightly stand for a tile too large to fuzz.
		if slices.ContainsFunc(strings.Split(cards, ";"), func(c string) bool { return len(c) > cardSize-9 || strings.HasPrefix(c, "ZN") && len(c) > 11 }) {
			return
		}
		ds, err := open(tiledFile(cards, tile))
		formattest.RequireKind(t, err)
		if err == nil {
			formattest.Drain(t, ds)
		}
	})
}
