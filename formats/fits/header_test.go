package fits

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
)

func TestAttributes(t *testing.T) {
	a, err := mustOpen(t, emptyPrimary, pixel("LONG='one &';CONTINUE  'two&' / c;CONTINUE  '';AMP='a&';HISTORY x;;HISTORY y;"+
		"TEMP=1 / \xb0C;TEMP=2;BUNIT='Jy'", 0)).Array("1")
	require.NoError(t, err)
	assert.Equal(t, []formats.Attr{
		{Name: "LONG", Value: "one two"}, {Name: "AMP", Value: "a&"}, {Name: "HISTORY", Value: []string{"x", "y"}},
		{Name: "TEMP", Value: []int64{1}, Comment: "°C"}, {Name: "BUNIT", Value: "Jy"},
	}, a.Attrs()[6:])
	assert.Equal(t, "Jy", a.Units())
}

func TestHeaderWithoutEnd(t *testing.T) {
	endless := bytes.Replace(emptyPrimary, []byte("END"), []byte("   "), 1)
	_, err := open(endless, bytes.Repeat([]byte{1}, blockSize))
	assert.ErrorIs(t, err, formats.ErrMalformed)
	assert.ErrorContains(t, err, "no END card")

	_, err = open(endless, make([]byte, maxHeaderBytes+blockSize))
	assert.ErrorIs(t, err, formats.ErrUnsupported)
	assert.ErrorContains(t, err, "limit")
}
