package wcs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// headerOf builds a header from words such as CRVAL1=10.
func headerOf(words string) Header {
	h := Header{}
	for word := range strings.FieldsSeq(words) {
		key, value, _ := strings.Cut(word, "=")
		h[key] = value
	}
	return h
}

func TestDescriptions(t *testing.T) {
	const sky = "CTYPE1=RA---TAN CTYPE2=DEC--TAN "
	for words, want := range map[string]string{
		sky:                                           "ra, dec (ICRS, TAN)",
		sky + "EQUINOX=2000":                          "ra, dec (FK5 J2000, TAN)",
		sky + "EPOCH=1950":                            "ra, dec (FK4 B1950, TAN)",
		sky + "RADECSYS=FK4":                          "ra, dec (FK4 B1950, TAN)",
		sky + "RADESYS=ICRS EQUINOX=2000":             "ra, dec (ICRS, TAN)",
		sky + "PV1_1=1 PV2_1=1.1":                     "ra, dec (ICRS, TPV)",
		sky + "CTYPE3=VELO-LSR CUNIT3=m/s":            "ra, dec (ICRS, TAN); velo (m/s)",
		"CTYPE1=LINEAR CTYPE2=LINEAR":                 "linear1; linear2",
		"CTYPE1=GLON-CAR CTYPE2=GLAT-CAR CTYPE3=FREQ": "freq; GLON-CAR, GLAT-CAR (not supported)",
	} {
		assert.Equal(t, want, Read(headerOf(words), []int64{2, 2}).String(), words)
	}
	assert.Nil(t, Read(headerOf("CRVAL1=3"), []int64{2}))
}

// TestABoxHoldsItsRegion compares the box with the pixels whose centres lie within.
// It holds them all, and unless the image's edge cuts it, little more.
func TestABoxHoldsItsRegion(t *testing.T) {
	const width, height = 60, 40
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 40 {
		code, step := []string{"TAN", "SIN", "ZEA", "CAR", "AIT"}[i%5], []float64{0.01, 1, 6}[i%3]
		words := fmt.Sprintf("CTYPE1=RA---%s CTYPE2=DEC--%[1]s CRPIX1=30.5 CRPIX2=20.5 CDELT1=%v CDELT2=%v CRVAL1=%v CRVAL2=%v",
			code, -step, step, 360*random.Float64(), 180*random.Float64()-90)
		sky := Read(headerOf(words), []int64{width, height}).Sky
		ra, dec := sky.Position(25+10*random.Float64(), 15+10*random.Float64())
		cone := Cone{ra, dec, step * (2 + 15*random.Float64())}
		var place interface {
			Place
			region
		} = cone
		if i%4 == 0 {
			place = Patch{ra - cone.Radius, 2 * cone.Radius, max(dec-cone.Radius, -90), min(dec+cone.Radius, 90)}
		}
		want, within := emptyBox(), place.test()
		for quarter := range 16 * width * height {
			x, y := float64(quarter%(4*width))/4-0.375, float64(quarter/(4*width))/4-0.375
			if within(sky.direction(x, y)) {
				want.add(sky.nearest(x, y))
			}
		}
		got, meets := place.On(sky)
		require.True(t, meets)
		for axis := range 2 {
			assert.LessOrEqual(t, got.First[axis], want.First[axis], "%v in %s", place, words)
			assert.GreaterOrEqual(t, got.Last[axis], want.Last[axis], "%v in %s", place, words)
			if step < 6 && min(want.First[0], want.First[1]) > 0 && want.Last[0] < width-1 && want.Last[1] < height-1 {
				assert.InDelta(t, want.Last[axis]-want.First[axis], got.Last[axis]-got.First[axis], 2, "%v in %s", place, words)
			}
		}
	}
}

func TestParsing(t *testing.T) {
	for text, want := range map[string]Cone{"1,-2,3": {1, -2, 3}, "1, 2, 30arcmin": {1, 2, 0.5}, "-1,2,36 arcsec": {-1, 2, 0.01}} {
		var c Cone
		require.NoError(t, c.UnmarshalText([]byte(text)))
		assert.Equal(t, want, c)
	}
	for _, text := range []string{"", "1,2", "1,2,3,4", "1,91,1", "400,0,1", "1,2,0", "1,2,-1", "1,2,181", "1,2,nan", "1,2,3pc", "16:41:41,36,1"} {
		assert.Error(t, new(Cone).UnmarshalText([]byte(text)), text)
	}
	for ra, want := range map[string]Patch{"10:20": {10, 10, 1, 2}, "20:10": {10, 10, 1, 2}, "350:10": {350, 20, 1, 2}, "-10:10": {-10, 20, 1, 2}, ":": {0, 360, 1, 2}} {
		got, err := ParsePlace(ra, "2:1")
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestATinyConeKeepsItsDigits(t *testing.T) {
	const milliarcsec = 1.0 / 3600e3
	holds := Cone{200, 60, milliarcsec}.Holder()
	assert.True(t, holds(200+1.99*milliarcsec, 60))
	assert.False(t, holds(200+2.01*milliarcsec, 60))
	assert.False(t, holds(math.NaN(), 60))
}
