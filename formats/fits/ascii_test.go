package fits

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestASCIIColumns(t *testing.T) {
	for _, c := range [][3]string{
		{"'A5'", " ab  ", "' ab'"},
		{"'I5'", "  -12", "-12"},
		{"'I5';TNULL1='-99'", "  -99", "null"},
		{"'I5';TSCAL1=0.5;TZERO1=1", "    3", "2.5"},
		{"'F5.2'", "  125", "1.25"},
		{"'F5.2'", "     ", "null"},
		{"'D5.1'", "1.D+2", "100"},
	} {
		ds := oneRow(t, "TABLE", 7, "TFIELDS=1;TBCOL1=2;TFORM1="+c[0], "|"+c[1]+"|")
		assert.Equal(t, c[2], formattest.Values(t, ds, "1", "col1"), c[0])
	}
	for _, cards := range []string{"TBCOL1=0;TFORM1='I2'", "TBCOL1=2;TFORM1='I2'", "TFORM1='I2'", "TBCOL1=1;TFORM1='2J'"} {
		_, err := oneRow(t, "TABLE", 2, "TFIELDS=1;"+cards, "12").Array("1")
		assert.ErrorIs(t, err, formats.ErrMalformed, cards)
	}
}

func TestTNULLMarksText(t *testing.T) {
	ds := oneRow(t, "TABLE", 8, "TFIELDS=2;TFORM1='A4';TBCOL1=1;TNULL1='N/A';TFORM2='A4';TBCOL2=5;TNULL2='N/A'", "N/A N/Ax")
	assert.Equal(t, "{null 'N/Ax'}", formattest.Values(t, ds, "1"))
}
