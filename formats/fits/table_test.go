package fits

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// oneRow opens a table whose HDU is "1".
func oneRow(t *testing.T, extension string, width int, cards string, values ...any) *formats.Dataset {
	return mustOpen(t, emptyPrimary, hduOf(fmt.Sprintf("XTENSION='%s';BITPIX=8;NAXIS=2;NAXIS1=%d;NAXIS2=1;%s", extension, width, cards), values...))
}

func TestColumnNamesAndAttributes(t *testing.T) {
	ds := oneRow(t, "BINTABLE", 4, "TFIELDS=4;TFORM1='B';TFORM2='B';TFORM3='B';TFORM4='B';TTYPE2='x';TTYPE3='x';TTYPE4='col1';TUNIT2='m';TEMP2=5", "\x01\x02\x03\x04")
	table, err := ds.Array("1")
	require.NoError(t, err)
	assert.Equal(t, []string{"col1_1", "x", "x_3", "col1"}, table.Columns())
	assert.Contains(t, table.Attrs(), formats.Attr{Name: "TEMP2", Value: []int64{5}})
	x, err := table.Column("X")
	require.NoError(t, err)
	assert.Equal(t, "m", x.Units())
	assert.Contains(t, x.Attrs(), formats.Attr{Name: "TFORM", Value: "B"})
	assert.Equal(t, "{1 2 3 4}", formattest.Values(t, ds, "1"))
}

func TestMalformedTables(t *testing.T) {
	for cards, cause := range map[string]string{
		"TFORM1='J'":                               "TFIELDS",
		"TFIELDS=1000":                             "limit",
		"TFIELDS=1":                                "column 1",
		"TFIELDS=1;TFORM1='Z'":                     `"Z"`,
		"TFIELDS=1;TFORM1='2PE'":                   "more than one",
		"TFIELDS=2;TFORM1='J';TFORM2='D'":          "NAXIS1 = 8",
		"TFIELDS=1;TFORM1='9223372036854775807D'":  "overflows",
		"TFIELDS=1;TFORM1='99999999999999999999X'": "overflows",
	} {
		_, err := oneRow(t, "BINTABLE", 8, cards, int64(0)).Array("1")
		assert.ErrorIs(t, err, formats.ErrMalformed, cards)
		assert.ErrorContains(t, err, cause)
	}
}

func TestEndlessValuesOfNoBytes(t *testing.T) {
	for _, cards := range []string{
		"NAXIS1=4;NAXIS2=1;TFORM1='4A';TDIM1='(0,1000000000000)'",
		"NAXIS1=4;NAXIS2=1000000000000;TFORM1='0J'",
		"NAXIS1=0;NAXIS2=1000000000000;TFORM1='0A'",
	} {
		ds := mustOpen(t, emptyPrimary, hduOf("XTENSION='BINTABLE';BITPIX=8;NAXIS=2;TFIELDS=1;"+cards, "abcd"))
		_, err := formattest.Read(ds, "1", "col1")
		assert.ErrorContains(t, err, "of no bytes", cards)
	}
}

func TestColumnsThatDoNotFillTheRowGetANote(t *testing.T) {
	for form, want := range map[string][]string{"D": nil, "E": {"the table's columns take 4 bytes, but NAXIS1 is 8: a TFORM may be wrong"}} {
		table, err := oneRow(t, "BINTABLE", 8, "TFIELDS=1;TFORM1='"+form+"'", 1.5).Select(t.Context())
		require.NoError(t, err)
		assert.ElementsMatch(t, want, table.Notes())
	}
}
