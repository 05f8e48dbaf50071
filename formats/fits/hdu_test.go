package fits

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestImages(t *testing.T) {
	for _, c := range []struct {
		cards  string
		stored any
		want   string
	}{
		{"BITPIX=8;BZERO=-128", []uint8{0, 255}, "-128 127"},
		{"BITPIX=16;BZERO=3.2768E4;BSCALE=1.0;BLANK=-32768", []int16{-32768, 32767}, "null 65535"},
		{"BITPIX=16;BZERO=32768;BLANK=65535", []int16{-1, 32767}, "32767 null"},
		{"BITPIX=16;BZERO=32768;BLANK=999999", []int16{16959, -15809}, "49727 16959"},
		{"BITPIX=16;BLANK=65535", []int16{-1, 32767}, "-1 32767"},
		{"BITPIX=8;BZERO=-128;BLANK=-128", []uint8{0, 128}, "null 0"},
		{"BITPIX=64;BZERO=9223372036854775808;BLANK=18446744073709551615", []int64{-1 << 63, 1<<63 - 1}, "0 null"},
		{"BITPIX=32;BZERO=2147483648", []int32{-1 << 31, 1<<31 - 1}, "0 4294967295"},
		{"BITPIX=64;BZERO=9.223372036854775808E18", []int64{-1<<63 + 1, 1<<63 - 1}, "1 18446744073709551615"},
		{"BITPIX=64;BLANK=9007199254740993", []int64{1<<53 + 1, 1 << 53}, "null 9007199254740992"},
		{"BITPIX=16;BZERO=32768;BSCALE=2", []int16{-1, 1}, "32766 32770"},
		{"BITPIX=16;BSCALE='0.5';BLANK=3.0", []int16{3, 5}, "null 2.5"},
		{"BITPIX=-32;BLANK=1;BZERO=1", []float32{1, 2.5}, "2 3.5"},
		{"BITPIX=-64;BSCALE=;GCOUNT=0", []float64{1, 2.5}, "1 2.5"},
	} {
		ds := mustOpen(t, hduOf("SIMPLE=T;NAXIS=1;NAXIS1=2;"+c.cards, c.stored), pixel("", 9))
		assert.Equal(t, c.want, formattest.Values(t, ds, "0"), c.cards)
		assert.Equal(t, "9", formattest.Values(t, ds, "1"), "an extension inherits nothing")
	}
}

func TestScalingCardsWithoutEffectAreNoted(t *testing.T) {
	for cards, want := range map[string][]string{
		"BZERO=0;BZERO=32768":       {`BZERO is given twice, and "32768" is ignored for the first, "0"`},
		"BZERO=32768;BZERO=32768.0": nil,
		"BSCALE    2":               {"a card BSCALE has no equals sign, so it is ignored"},
		"BLANK='none'":              {`BLANK is "none", which is not an integer, so it is ignored`},
	} {
		a, err := mustOpen(t, hduOf("SIMPLE=T;BITPIX=16;NAXIS=1;NAXIS1=1;"+cards, int16(1))).Array("0")
		require.NoError(t, err)
		require.Len(t, a.Notes(), len(want), cards)
		for i, note := range want {
			assert.Contains(t, a.Notes()[i], note)
		}
	}
}

func TestRefusedHDUsArePassedOver(t *testing.T) {
	const table = "XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS1=1;NAXIS2=1;PCOUNT=2999;TFIELDS=1;TFORM1='B';"
	for cards, cause := range map[string]string{
		"SIMPLE=T;BITPIX=16;NAXIS=2;NAXIS1=0;NAXIS2=3;GROUPS=T;PCOUNT=2;GCOUNT=300": "random groups",
		"SIMPLE=F;BITPIX=8;NAXIS=1;NAXIS1=3000":                                     "SIMPLE = F",
		"SIMPLE=T;BITPIX=8;NAXIS=1;NAXIS1=3000;BSCALE=1,5":                          "BSCALE",
		"XTENSION='FOREIGN';BITPIX=8;NAXIS=1;NAXIS1=0;PCOUNT=3000":                  "FOREIGN",
		"XTENSION='IMAGE';BITPIX=8;NAXIS=1;NAXIS1=1500;GCOUNT=2":                    "GCOUNT",
		table + "ZIMAGE=T;ZCMPTYPE='RICE_1'":                                        "ZBITPIX",
		table + "ZTABLE=T":                                                          "ZNAXIS1",
	} {
		file, name, next := hduOf(cards, make([]byte, 3000)), "0", "1"
		if cards[0] == 'X' {
			file, name, next = append(hduOf("SIMPLE=T;BITPIX=8;NAXIS=0"), file...), "1", "2"
		}
		ds := mustOpen(t, file, pixel("", 9))
		_, err := ds.Array(name)
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, "9", formattest.Values(t, ds, next), cause)
	}
}

func TestMalformedHeaders(t *testing.T) {
	for cards, cause := range map[string]string{
		"NAXIS=0":                       "BITPIX",
		"BITPIX=12;NAXIS=0":             "BITPIX is 12",
		"BITPIX=8;NAXIS=1000":           "limit",
		"BITPIX=8;NAXIS=2;NAXIS1=1":     "NAXIS2",
		"BITPIX=8;NAXIS=1;NAXIS1=-1":    "negative",
		"BITPIX=8;NAXIS=1;NAXIS1='all'": "integer",
		"BITPIX=64;NAXIS=2;NAXIS1=4294967296;NAXIS2=4294967296": "overflows",
	} {
		_, err := open(hduOf("SIMPLE=T;" + cards))
		assert.ErrorIs(t, err, formats.ErrMalformed, cards)
		assert.ErrorContains(t, err, cause)
	}
}
