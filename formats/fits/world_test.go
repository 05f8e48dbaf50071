package fits

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

// columnOf returns a column's number in each row.
func columnOf(t testing.TB, table *formats.Table, name string) []float64 {
	t.Helper()
	c, err := (*model.Table)(table).Column(name)
	require.NoError(t, err)
	var v value.Values
	require.NoError(t, c.Read(t.Context(), &v, 0, c.Rows()))
	return v.Float64s(c.Type, nil)
}

func TestPositionsFromAstropy(t *testing.T) {
	type position struct {
		File, Var     string
		RA, Dec, X, Y float64
	}
	files := map[string]*formats.Dataset{}
	for _, p := range shared.Cases[position](t, "files/fits-tiled/wcs.jsonl") {
		if files[p.File] == nil {
			files[p.File] = mustOpen(t, sharedFile(t, "fits-tiled/"+p.File))
		}
		a, err := formattest.Array(files[p.File], p.Var)
		require.NoError(t, err)
		x, y := a.World().Sky.Pixel(p.RA, p.Dec)
		assert.InDeltaSlice(t, []float64{p.X, p.Y}, []float64{x, y}, 1e-4, p)

		positions := append(make([]float64, len(a.Dims())-2), p.Y, p.X)
		for _, axis := range a.WorldAxes() {
			if want, isSky := map[string]float64{"ra": p.RA, "dec": p.Dec}[axis.Name]; isSky {
				assert.InDelta(t, 0, math.Remainder(axis.At(positions)-want, 360), 1e-9, p)
			}
		}

		table, err := files[p.File].Select(t.Context(), formats.WithVars(p.Var), formats.WithSel(fmt.Sprintf("ra=%v,dec=%v", p.RA, p.Dec)))
		require.NoError(t, err, p)
		assert.Equal(t, math.Round(p.X), columnOf(t, table, fmt.Sprint("dim_", len(positions)-1))[0], p)
		assert.Equal(t, math.Round(p.Y), columnOf(t, table, fmt.Sprint("dim_", len(positions)-2))[0], p)
	}
}

func TestSelectionOnACube(t *testing.T) {
	ds := mustOpen(t, sampleFile(t, "cube.fits"))
	for _, c := range []struct {
		opts []formats.Option
		want string // the first and the last index along each dimension
	}{
		{[]formats.Option{formats.WithSel("RA=150.06,Dec=20.13")}, "0-15 6-6 5-5"},
		{[]formats.Option{formats.WithSel("FREQ=1419.1")}, "4-4 0-9 0-11"},
		{[]formats.Option{formats.WithSel("freq=1419:1420,RA---TAN=150.2:149.9,dec=:20.01")}, "4-8 0-5 4-6"},
		{[]formats.Option{formats.WithAround(150, 20, 0.12)}, "0-15 3-6 4-7"},
		{[]formats.Option{formats.WithAround(150.7, 20, 0.12)}, "0-15 3-6 0-0"},
		{[]formats.Option{formats.WithAround(330, -20, 180)}, "0-15 0-9 0-11"},
		{[]formats.Option{formats.WithSlice("2,::-1,1::3"), formats.WithAround(150, 20, 0.12)}, "2-2 6-3 4-7"},
	} {
		table, err := ds.Select(t.Context(), c.opts...)
		require.NoError(t, err)
		require.Equal(t, []string{"dim_0", "dim_1", "dim_2", "LINE"}, table.Columns())
		var got []string
		for _, name := range table.Columns()[:3] {
			indices := columnOf(t, table, name)
			got = append(got, fmt.Sprintf("%v-%v", indices[0], indices[len(indices)-1]))
		}
		assert.Equal(t, c.want, strings.Join(got, " "))
	}
	for sel, cause := range map[string]string{
		"ra=150": "both ra and dec", "ra=150,dec=19:20": "both ra and dec", "ra=150,RA=150": "twice", "ra=10h,dec=20": "degrees",
		"ra=150,dec=95": "between -90 and 90", "ra=330,dec=-20": "centre is at ra=150, dec=20", "freq=1": "runs from 1418 to 1421.75 MHz",
		"wave=1": "ra, dec, freq",
	} {
		_, err := ds.Select(t.Context(), formats.WithSel(sel))
		assert.ErrorIs(t, err, formats.ErrSelection)
		assert.ErrorContains(t, err, cause)
	}
	_, err := ds.Select(t.Context(), formats.WithSlice(":,:2"), formats.WithSel("ra=150,dec=20.13"))
	assert.ErrorIs(t, err, errkind.ErrEmpty)
}

func TestWorldAxesFollowTheSlice(t *testing.T) {
	whole, err := formattest.Array(mustOpen(t, sampleFile(t, "cube.fits")), "0")
	require.NoError(t, err)
	slit, err := whole.Slice("::-2,3,4:")
	require.NoError(t, err)
	all, some := whole.WorldAxes(), slit.WorldAxes()
	assert.Equal(t, [][]int{{1}, {1}, {0}}, [][]int{some[0].Along, some[1].Along, some[2].Along})
	for i := range all {
		assert.Equal(t, all[i].At([]float64{12, 3, 3.5}), some[i].At([]float64{1.5, -0.5}), all[i].Name)
	}
	frequencies, err := slit.Coordinate("freq")
	require.NoError(t, err)
	words, err := formattest.Words(frequencies)
	require.NoError(t, err)
	assert.Equal(t, []string{"1421.75", "1421.25"}, words[:2])
}

func TestWhatCannotBeWorkedOutIsRefusedByName(t *testing.T) {
	for cards, cause := range map[string]string{
		"CTYPE1='RA---ZPN';CTYPE2='DEC--ZPN'":                   "ZPN",
		"CTYPE1='RA---TNX';CTYPE2='DEC--TNX'":                   "TNX",
		"CTYPE1='GLON-TAN';CTYPE2='GLAT-TAN'":                   "GLON",
		"CTYPE1='RA---SIN';CTYPE2='DEC--SIN';A_ORDER=1;A_1_0=1": "SIP",
		"RADESYS='GAPPT'":                                       "GAPPT",
		"CPDIS1='LOOKUP'":                                       "LOOKUP",
		"D2IMDIS2='LOOKUP'":                                     "D2IMDIS2",
		"AMDX1=67;PLTRAH=1":                                     "DSS",
		"CDELT1=0":                                              "varies along|singular",
		"CRVAL2='north'":                                        "CRVAL2",
	} {
		ds := mustOpen(t, hduOf("SIMPLE=T;BITPIX=8;NAXIS=2;NAXIS1=1;NAXIS2=1;"+cards+";CTYPE1='RA---TAN';CTYPE2='DEC--TAN';CRPIX1=1;CRPIX2=1", "a"))
		for _, opt := range []formats.Option{formats.WithSel("ra=0,dec=0"), formats.WithAround(0, 0, 1), formats.WithWorld()} {
			_, err := ds.Select(t.Context(), opt)
			require.Error(t, err, cards)
			assert.Regexp(t, cause, err.Error())
		}
		assert.Equal(t, "97", formattest.Values(t, ds, "0"), "the pixels can still be read")
	}
	ds := mustOpen(t, hduOf("SIMPLE=T;BITPIX=8;NAXIS=1;NAXIS1=1;CTYPE1='WAVE-LOG'", "a"))
	_, err := ds.Select(t.Context(), formats.WithSel("wave=1"))
	assert.ErrorContains(t, err, `"WAVE-LOG" is not linear`)
	_, err = mustOpen(t, emptyPrimary, pixel("", 1)).Select(t.Context(), formats.WithWorld())
	assert.ErrorContains(t, err, "no world coordinates")
}

// positionsTable has a column "id" that counts the rows, and then four of float64s.
func positionsTable(t *testing.T, cards string, rows ...[4]float64) *formats.Dataset {
	var values []any
	for i, row := range rows {
		values = append(values, uint8(i), row)
	}
	return mustOpen(t, emptyPrimary, hduOf(fmt.Sprintf("XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS1=33;NAXIS2=%d;TFIELDS=5;%s;"+
		"TTYPE1='id';TFORM1='B';TFORM2='D';TFORM3='D';TFORM4='D';TFORM5='D'", len(rows), cards), values...))
}

func TestAConeFindsItsColumns(t *testing.T) {
	// The first pair of columns has rows 0 and 2 in the cone, and the second has row 1.
	rows := [][4]float64{{359.9, 0, 9, 9}, {9, 9, 0.1, 0}, {0, 0.2, 9, 9}, {math.NaN(), 0, 0, 0.21}}
	for _, c := range []struct {
		cards  string
		coords []string
		want   []float64
		notes  int
	}{
		{"TTYPE2='Ra';TTYPE3='DEC'", nil, []float64{0, 2}, 0},
		{"TTYPE4='_RAJ2000';TTYPE5='_DEJ2000';TTYPE2='pm_ra';TTYPE3='pm_dec'", nil, []float64{1}, 0},
		{"TTYPE2='ra';TTYPE3='dec';TCTYP4='RA---TAN';TCTYP5='DEC--TAN'", nil, []float64{1}, 1},
		{"TUCD2='pos.eq.ra';TUCD3='pos.eq.dec';TUCD4='pos.eq.ra';TUCD5='pos.eq.dec'", nil, []float64{0, 2}, 0},
		{"TTYPE2='ra';TTYPE3='dec';TFORM2='8A';TTYPE4='RA_deg';TTYPE5='Dec_deg'", nil, []float64{1}, 0},
		{"TTYPE2='ra';TTYPE3='dec'", []string{"col4", "col5"}, []float64{1}, 0},
		{"TTYPE2='ra';TTYPE3='dec'", []string{"DEC", "RA"}, []float64{0, 2}, 0},
		{"TTYPE4='ra';TTYPE5='dec';TUNIT4='arcmin';TUNIT5='arcmin'", nil, []float64{1, 3}, 0},
	} {
		table, err := positionsTable(t, c.cards, rows...).Select(t.Context(),
			formats.WithAround(0, 0, 0.2), formats.WithCoords(c.coords...), formats.WithColumns("id"))
		require.NoError(t, err, c.cards)
		assert.Equal(t, []string{"id"}, table.Columns())
		assert.Equal(t, c.want, columnOf(t, table, "id"), c.cards)
		assert.Len(t, table.Notes(), c.notes, c.cards)
	}
	for cards, cause := range map[string]string{
		"TTYPE2='GLON';TTYPE3='GLAT'":                "marked or named",
		"TTYPE2='ra';TTYPE3='dec';TFORM2='8A'":       `"ra" does not hold one number`,
		"TTYPE2='ra';TTYPE3='dec';TUNIT2='km'":       `"km"`,
		"TTYPE2='ra';TTYPE3='dec';TZERO3=50":         "holds none of its 4 positions",
		"TCTYP2='RA';TCTYP3='DEC';TCRVL2=1;TCRVL3=1": "counts pixels",
	} {
		_, err := positionsTable(t, cards, rows...).Select(t.Context(), formats.WithAround(0, 0, 0.2))
		assert.ErrorContains(t, err, cause, cards)
	}
}

func TestEventsLieWhereThePixelsOfTheirImageDo(t *testing.T) {
	events := positionsTable(t, "TTYPE4='Y';TCTYP4='DEC--TAN';TCRVL4=20;TCRPX4=5.5;TCDLT4=0.1;TTYPE5='X';TCTYP5='RA---TAN';TCRVL5=150;TCRPX5=6.5;TCDLT5=-0.1",
		[4]float64{0, 0, 1, 1}, [4]float64{0, 0, 1, 2}, [4]float64{0, 0, 1, 3})
	image, err := mustOpen(t, sampleFile(t, "cube.fits")).Select(t.Context(), formats.WithSlice("0,0,:3"), formats.WithWorld())
	require.NoError(t, err)
	ra, dec := columnOf(t, image, "ra"), columnOf(t, image, "dec")
	table, err := events.Select(t.Context(), formats.WithWorld(), formats.WithSlice("::-1"))
	require.NoError(t, err)
	reversed := columnOf(t, table, "ra")
	slices.Reverse(reversed)
	assert.Equal(t, ra, reversed)
	for _, coords := range [][]string{nil, {"X", "Y"}} {
		table, err = events.Select(t.Context(), formats.WithAround(ra[2], dec[2], 0.15), formats.WithCoords(coords...))
		require.NoError(t, err)
		assert.Equal(t, []float64{1, 2}, columnOf(t, table, "id"))
	}
}

func FuzzWorld(f *testing.F) {
	f.Add("CTYPE1='RA---TAN-SIP';CTYPE2='DEC--TAN-SIP';A_ORDER=2;A_2_0=1E-3;CROTA2=4;CTYPE3='FREQ';CRPIX3=2", "ra=0,dec=1,freq=1", "::2")
	f.Add("CTYPE2='RA---CAR';CTYPE3='DEC--CAR';CRVAL3=5;LONPOLE=3;CD2_3=1;CD3_2=1;WCSAXES=4;CTYPE4='X'", "ra=0:3,dec=:", ":,1")
	f.Add("CTYPE1='RA---TPV';CTYPE2='DEC--TPV';PV1_4=0.1;PC001002=1;PC3_1A=2;CTYPE3A='WAVE-TAB'", "", "0,:,1")
	f.Fuzz(func(t *testing.T, cards, sel, slice string) {
		if slices.ContainsFunc(strings.Split(cards, ";"), func(c string) bool { return len(c) > cardSize-9 }) {
			return
		}
		ds, err := open(hduOf("SIMPLE=T;BITPIX=8;NAXIS=3;NAXIS1=3;NAXIS2=2;NAXIS3=4;"+cards, make([]byte, 24)))
		formattest.RequireKind(t, err)
		if err != nil {
			return
		}
		_, err = formattest.Convert(ds, Write, formats.WithSlice(slice))
		formattest.RequireKind(t, err)
		table, err := ds.Select(t.Context(), formats.WithSlice(slice), formats.WithSel(sel), formats.WithWorld())
		formattest.RequireKind(t, err)
		if err == nil {
			for _, name := range table.Columns() {
				require.Len(t, columnOf(t, table, name), int(table.Rows()))
			}
		}
	})
}
