package fits

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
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

const cubeCards = "SIMPLE=T;BITPIX=8;NAXIS=4;NAXIS1=5;NAXIS2=4;NAXIS3=2;NAXIS4=6;CTYPE1='RA---SIN';CTYPE2='DEC--SIN';CTYPE3='STOKES';CTYPE4='FREQ';" +
	"CRVAL1=10;CRVAL2=-40;CRVAL3=1;CRVAL4=1.4E9;CRPIX1=2;CRPIX2='7.5';CRPIX4=3;CUNIT4='Hz';LONPOLE=170;"

func TestEveryPixelKeepsTheCoordinatesThatRemain(t *testing.T) {
	for _, form := range []string{
		"CDELT1=-0.1;CDELT2=0.2;CDELT4=1E6;CROTA2=30",
		"CDELT1=-0.1;CDELT2=0.2;PC1_2=0.3;PC2_1=-0.2;PC4_4=5;PC1_4=0",
		"CDELT1=-0.1;CDELT2=0.2;PC001002=0.3;PC002001=-0.2",
		"CD1_1=-0.1;CD1_2=0.02;CD2_1=0.01;CD2_2=0.2;CD3_3=1;CD4_4=1E6",
		"CD1_2=0.02;CD2_1=0.01;CDELT4=7",
	} {
		ds := mustOpen(t, hduOf(cubeCards+form, make([]byte, 240)))
		for slice, names := range map[string][]string{
			"1:,:,1:3,2:": {"ra", "dec", "stokes", "freq"}, "3,1": {"ra", "dec"}, ":,0": {"ra", "dec", "freq"},
			":,1,2,3": {"freq"}, "::-2,1,2,3": {"freq"}, "2:,0,:,3": {"freq"}, "1::2,:,::-1,1::3": {"ra", "dec", "stokes", "freq"},
		} {
			whole, err := ds.Select(t.Context(), formats.WithSlice(slice), formats.WithWorld())
			require.NoError(t, err)
			cut, err := rewrite(t, ds, formats.WithSlice(slice)).Select(t.Context(), formats.WithWorld())
			require.NoError(t, err, "%s of %s", slice, form)
			for _, name := range names {
				assert.InDeltaSlice(t, columnOf(t, whole, name), columnOf(t, cut, name), 1e-9, "%s in %s of %s", name, slice, form)
			}
			assert.Equal(t, slices.Contains(names, "ra"), slices.Contains(cut.Columns(), "ra"), slice)
		}
	}
}

func headerAfter(t *testing.T, ds *formats.Dataset, opts ...formats.Option) (value.Attrs, []string) {
	a, err := formattest.Array(rewrite(t, ds, opts...), "0")
	require.NoError(t, err)
	return a.Attrs(), (*model.Dataset)(ds).ReadNotes()
}

func TestASpectrumHasItsOwnAxisAlone(t *testing.T) {
	attrs, notes := headerAfter(t, mustOpen(t, hduOf(cubeCards+"CDELT4=2;CTYPE4A='VRAD';CDELT4A=-3", make([]byte, 240))), formats.WithSlice("2:,0,1,1"))
	assert.Empty(t, notes)
	for key, want := range map[string]string{
		"CTYPE1": "FREQ", "CUNIT1": "Hz", "CRPIX1": "1", "CDELT1": "2", "CTYPE1A": "VRAD", "CRPIX1A": "-2", "CTYPE2": "", "CTYPE4": "", "LONPOLE": "",
	} {
		assert.Equal(t, want, worldHeader(attrs)[key], key)
	}
}

func TestWhatAHeaderCannotSayIsLeftOutWithANote(t *testing.T) {
	for _, c := range []struct{ cards, slice, gone, note string }{
		{"", ":,0,:,1", "CRVAL3", `"DEC--SIN"`},
		{"A_ORDER=2;A_2_0=1E-3", "0,0,::2", "A_ORDER", `"RA---SIN", "DEC--SIN"`},
		{"CPDIS1='LOOKUP';DP1='EXTVER: 1';D2IMDIS2='LOOKUP';D2IM2='EXTVER: 1'", "", "DP1", "CPDIS1, D2IMDIS2 is left out"},
	} {
		attrs, notes := headerAfter(t, mustOpen(t, hduOf(cubeCards+c.cards, make([]byte, 240))), formats.WithSlice(c.slice))
		assert.NotContains(t, worldHeader(attrs), c.gone)
		require.Len(t, notes, 1)
		assert.Contains(t, notes[0], c.note)
	}
	attrs, notes := headerAfter(t, mustOpen(t, hduOf("SIMPLE=T;BITPIX=8;NAXIS=1;NAXIS1=2;CTYPE1='WAVE-TAB';PS1_0='WCS-TAB'", "ab")))
	assert.NotContains(t, worldHeader(attrs), "PS1_0")
	assert.Len(t, notes, 1)
}

func TestAPlaneSaysHowManyAxesItDescribes(t *testing.T) {
	attrs, _ := headerAfter(t, mustOpen(t, hduOf(cubeCards, make([]byte, 240))), formats.WithSlice("3,1"))
	assert.Equal(t, "4", worldHeader(attrs)["WCSAXES"])
}

func TestAScaledImageGrowsWithANote(t *testing.T) {
	file := hduOf("SIMPLE=T;BITPIX=16;NAXIS=1;NAXIS1=1;BSCALE=0.5", int16(3))
	_, notes := headerAfter(t, mustOpen(t, file))
	assert.Equal(t, []string{"BSCALE and BZERO turn its int16 into float64, which takes 4 times the bytes; --raw keeps the stored values and those cards"}, notes)
	_, notes = headerAfter(t, mustOpen(t, file), formats.WithRaw())
	assert.Empty(t, notes)
}
