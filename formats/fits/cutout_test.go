package fits

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestWorldCoordinatesFollowTheSlice(t *testing.T) {
	ds := mustOpen(t, hduOf("SIMPLE=T;BITPIX=8;NAXIS=2;NAXIS1=4;NAXIS2=3;CRPIX1=10;CRPIX2=20.5;CNPIX1=100;CD1_1=2;OBJECT='M1'", make([]byte, 12)))
	for slice, want := range map[string][]float64{
		":": {10, 20.5, 100, 2}, "1:,2:": {8, 19.5, 102, 2}, "2": {10, 18.5, 100, 2},
		":,1": {20.5}, "::2": {10, 10.75, 2}, ":,::-1": {-5, 20.5, -2},
	} {
		a, err := formattest.Array(rewrite(t, ds, formats.WithSlice(slice)), "0")
		require.NoError(t, err)
		var got []float64
		for _, key := range []string{"CRPIX1", "CRPIX2", "CNPIX1", "CD1_1"} {
			if x, ok := a.Attrs().Float(key); ok {
				got = append(got, x)
			}
		}
		assert.Equal(t, want, got, slice)
		object, _ := a.Attrs().Text("OBJECT")
		assert.Equal(t, "M1", object)
	}
}

func TestOriginsLeftAtTheirDefaultMoveToo(t *testing.T) {
	ds := mustOpen(t, hduOf("SIMPLE=T;BITPIX=8;NAXIS=2;NAXIS1=4;NAXIS2=3;CRVAL1=4000;CDELT1=2;CTYPE2A='Y';LTM1_1=1", make([]byte, 12)))
	a, err := formattest.Array(rewrite(t, ds, formats.WithSlice("1:,2:")), "0")
	require.NoError(t, err)
	for key, want := range map[string]float64{"CRPIX1": -2, "CRPIX2A": -1, "LTV1": -2, "CRPIX2": 0} {
		got, _ := a.Attrs().Float(key)
		assert.Equal(t, want, got, key)
	}
}
