package fits

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestBinaryColumns(t *testing.T) {
	for _, c := range []struct {
		cards string
		data  []any
		shape []int64
		want  string
	}{
		{"'3L'", []any{"T\x00F"}, []int64{1, 3}, "true null false"},
		{"'3X'", []any{"\xbf"}, []int64{1, 3}, "true false true"},
		{"'b';TZERO1=-128", []any{"\x01"}, []int64{1}, "-127"},
		{"'2I';TNULL1=4;TSCAL1=0.5;TZERO1=1", []any{[]int16{4, 5}}, []int64{1, 2}, "null 3.5"},
		{"'2I';TZERO1=32768;TNULL1=16959", []any{[]int16{16959 - 1<<15, 16959}}, []int64{1, 2}, "null 49727"},
		{"'3J';TZERO1=2147483648;TNULL1=999999", []any{[]int32{999999 - 1<<31, 999999, 0}}, []int64{1, 3}, "null null 2147483648"},
		{"'K';TZERO1=9223372036854775808;TNULL1=999999", []any{int64(999999 - 1<<63)}, []int64{1}, "null"},
		{"'2I';TZERO1=32768;TNULL1=7", []any{[]int16{7 - 1<<15, 7}}, []int64{1, 2}, "7 null"},
		{"'1J';TDIM1='(1)'", []any{int32(-5)}, []int64{1, 1}, "-5"},
		{"'8B';TDIM1='( 3, 2 )'", []any{"\x01\x02\x03\x04\x05\x06"}, []int64{1, 2, 3}, "1 2 3 4 5 6"},
		{"'2B';TDIM1='(3,2)'", []any{"\x01\x02"}, []int64{1, 2}, "1 2"},
		{"'6A';TDIM1='(3,2)'", []any{"a  b\x00x"}, []int64{1, 2}, "'a' 'b'"},
		{"'0A'", nil, []int64{1}, "''"},
		{"'0PE'", nil, []int64{1, 0}, ""},
		{"'E14.7'", []any{float32(1.5)}, []int64{1}, "1.5"},
		{"'C'", []any{[]float32{1, -2}}, []int64{1}, "1,-2"},
		{"'PI(2)';PCOUNT=6;TNULL1=8", []any{[]int32{2, 2, 0, 0}, []int16{7, 8, 9}}, []int64{1}, "[null 9]"},
		{"'QL';PCOUNT=4;THEAP=18", []any{[]int64{2, 0}, "..FT"}, []int64{1}, "[false true]"},
		{"'PX';PCOUNT=1;THEAP=0", []any{[]int32{2, 0, 0, 0}, "\x80"}, []int64{1}, "[true false]"},
		{"'PA';PCOUNT=4", []any{[]int32{4, 0, 0, 0}, "a b "}, []int64{1}, "'a b'"},
	} {
		ds := oneRow(t, "BINTABLE", 16, "TFIELDS=1;TFORM1="+c.cards, c.data...)
		assert.Equal(t, c.want, formattest.Values(t, ds, "1", "col1"), c.cards)
		a, err := formattest.Array(ds, "1", "col1")
		require.NoError(t, err)
		assert.Equal(t, c.shape, (*formats.Array)(a).Shape(), c.cards)
	}
}

func TestBadColumnLeavesTheOthers(t *testing.T) {
	for cards, descriptor := range map[string][]int32{
		"'PB';THEAP=3": {0, 0}, "'PB';THEAP=99": {0, 0}, "'PB'": {5, 0}, "'PI'": {1, -2}, "'C';TSCAL1=2": {0, 0}, "'D';TZERO1=x": {0, 0},
	} {
		ds := oneRow(t, "BINTABLE", 9, "PCOUNT=4;TFIELDS=2;TFORM2='B';TFORM1="+cards, descriptor, "\x07heap")
		_, err := formattest.Read(ds, "1", "col1")
		assert.Error(t, err, cards)
		assert.Equal(t, "7", formattest.Values(t, ds, "1", "col2"))
	}
}

func TestAnAmbiguousNullOfUnsignedIntegersIsNoted(t *testing.T) {
	for null, note := range map[string]string{
		"7": "so 32775 is missing; if astropy wrote the file, it meant 7", "16959": "so 16959 is missing; by the standard it would mean 49727",
		"-32768": "", "32767": "", "65535": "",
	} {
		a, err := formattest.Array(oneRow(t, "BINTABLE", 2, "TFIELDS=1;TFORM1='I';TZERO1=32768;TNULL1="+null, int16(0)), "1", "col1")
		require.NoError(t, err)
		if note != "" {
			require.Len(t, a.Notes(), 1)
			assert.Contains(t, a.Notes()[0], note)
		} else {
			assert.Empty(t, a.Notes(), null)
		}
	}
}

func TestSubstrings(t *testing.T) {
	for cards, want := range map[string]string{
		"TFORM1='6A2'": "'a' 'cd' 'e'", "TFORM1='6A:SSTR3'": "'a' 'de'", "TFORM1='6A2';TDIM1='(3,2)'": "'a' 'de'",
		"TFORM1='6A6'": "'a'", "TFORM1='6A0'": "'a'", "TFORM1='6A4'": "'a'", "TFORM1='6A:SSTR2/032'": "'a'",
	} {
		assert.Equal(t, want, formattest.Values(t, oneRow(t, "BINTABLE", 6, "TFIELDS=1;"+cards, "a\x00cde "), "1", "col1"), cards)
	}
}

func TestNotesOnColumns(t *testing.T) {
	for cards, want := range map[string]string{
		"TFORM1='K';TZERO1=1":                   "loses digits beyond 2^53",
		"TFORM1='K';TZERO1=9223372036854775808": "",
		"TFORM1='PB';TDIM1='(3,2)'":             "stay flat, though TDIM = (3,2) gives each the shape [2, 3]",
		"TFORM1='PL';TDIM1='(3,2)'":             "stay flat",
		"TFORM1='PB';TDIM1='(6)'":               "",
	} {
		table, err := oneRow(t, "BINTABLE", 8, "TFIELDS=1;"+cards, int64(0)).Select(t.Context())
		require.NoError(t, err)
		if want == "" {
			assert.Empty(t, table.Notes(), cards)
		} else if assert.Len(t, table.Notes(), 1, cards) {
			assert.Contains(t, table.Notes()[0], want)
		}
	}
}
