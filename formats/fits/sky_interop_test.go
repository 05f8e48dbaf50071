//go:build interop

package fits

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/netcdf"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/value"
)

// askAstropy runs testdata/sky.py, and decodes what it prints.
func askAstropy[T any](t *testing.T, args ...string) (answer T) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), os.Getenv("DTIO_PYTHON"), append([]string{"testdata/sky.py"}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	require.NoError(t, json.Unmarshal(out, &answer))
	require.NotEmpty(t, answer)
	return answer
}

func TestInteropCompressedFilesEqualTheirTwins(t *testing.T) {
	for _, path := range askAstropy[[]string](t, "tiles", t.TempDir()) {
		plain, packed := openPath(t, path), openPath(t, path+".fz")
		for i := 1; i < len(plain.Names()); i++ {
			for _, slice := range []string{"", "...,31:2:-3"} {
				sights := [2]formattest.Sights{{}, {}}
				for j, ds := range []*formats.Dataset{plain, packed} {
					a, err := formattest.Array(ds, strconv.Itoa(i))
					require.NoError(t, err)
					require.Equal(t, j == 1, strings.HasPrefix(a.Variable().Detail, "tile-compressed"))
					a, err = a.Slice(slice)
					require.NoError(t, err)
					sights[j].Add(t, "", a)
				}
				for name, want := range sights[0] {
					require.True(t, assert.ObjectsAreEqual(want, sights[1][name]), "HDU %d%s of %s", i, name, filepath.Base(path))
				}
			}
		}
	}
}

func TestInteropAstropyFindsTheSameSky(t *testing.T) {
	type image struct {
		Path            string
		RA, Dec, Radius float64
		Box             []float64
	}
	var paths []string
	var tables []*formats.Table
	for _, c := range askAstropy[[]image](t, "images", t.TempDir()) {
		ds, around := openPath(t, c.Path), formats.WithAround(c.RA, c.Dec, c.Radius)
		whole, err := ds.Select(t.Context(), formats.WithWorld())
		require.NoError(t, err)
		paths, tables = append(paths, c.Path), append(tables, whole)

		cutout, err := ds.Select(t.Context(), around)
		require.NoError(t, err)
		dims := cutout.Columns()[len(cutout.Columns())-3:]
		y, x := columnOf(t, cutout, dims[0]), columnOf(t, cutout, dims[1])
		assert.Equal(t, c.Box, []float64{y[0], y[len(y)-1], x[0], x[len(x)-1]}, c)

		cuts := []formats.Option{around}
		if slices.Contains(whole.Columns(), "freq") {
			cuts = append(cuts, formats.WithSlice("1,3:9,4:8"), formats.WithSlice("::-1,5,6"), formats.WithSlice("::2,20::-3,1::4"))
		} else if a, _ := formattest.Array(ds, "0"); a.World().Sky.Projection == "TPV" {
			cuts = append(cuts, formats.WithSlice("20::-3,1::4"))
		}
		for _, cut := range cuts {
			table, err := ds.Select(t.Context(), cut, formats.WithWorld())
			require.NoError(t, err)
			paths, tables = append(paths, writePath(t, ds, cut)), append(tables, table)
		}
	}
	for i, axes := range askAstropy[[]map[string][]float64](t, append([]string{"world"}, paths...)...) {
		require.NotEmpty(t, axes, paths[i])
		for name, want := range axes {
			got := columnOf(t, tables[i], name)
			require.Len(t, got, len(want))
			require.InDeltaSlice(t, want, got, 1e-8, "%s of output %d", name, i)
		}
	}
}

func TestInteropFitsverifyFindsNothing(t *testing.T) {
	reserved := sharedFile(t, "awkward/reserved_attrs.nc")
	foreign, err := netcdf.Open(t.Context(), "reserved_attrs.nc", bytes.NewReader(reserved), int64(len(reserved)))
	require.NoError(t, err)
	odd := formattest.Numbers("v", datatype.Int16, []int16{1, 2}, 1)
	odd.Attrs = value.Attrs{{Name: "summary", Value: strings.Repeat("long ", 40)}}
	for _, key := range strings.Fields("date-end origin extver equinox radesys specsys mjd-obs blocked ptype1 tctyp1 bunit datamax blank") {
		odd.Attrs = append(odd.Attrs, value.Attr{Name: key, Value: []int32{1, 2}})
	}
	cube, lookup := mustOpen(t, sampleFile(t, "cube.fits")), openPath(t, shared.Path(t, "files/awkward/lookup_wcs.fits"))
	outputs := map[string]string{
		"reserved attributes": writePath(t, foreign),
		"odd attributes":      writePath(t, formattest.Dataset(odd)),
		"lookup distortion":   writePath(t, lookup, formats.WithSlice("1:,1:")),
		"cutout":              writePath(t, mustOpen(t, sampleFile(t, "sky.fits.fz")), formats.WithAround(150, 20, 0.1)),
		"plane":               writePath(t, cube, formats.WithSlice("3")),
		"slit":                writePath(t, cube, formats.WithSlice(":,3")),
		"spectrum":            writePath(t, cube, formats.WithSlice(":,3,3")),
		"cone":                writePath(t, mustOpen(t, sampleFile(t, "catalogue.fits")), formats.WithAround(150, 20, 0.3)),
		"unpacked table":      writePath(t, mustOpen(t, sharedFile(t, "fits-tiled/made_fpack_table.fits.fz"))),
	}
	for name, path := range outputs {
		report, err := exec.CommandContext(t.Context(), "fitsverify", path).CombinedOutput()
		assert.NoError(t, err, "%s\n%s", name, report)
		assert.Contains(t, string(report), "0 warning(s) and 0 error(s)", name)
	}
	axes := askAstropy[[]map[string][]float64](t, "world", outputs["lookup distortion"])
	assert.Len(t, axes[0]["ra"], 9)
}
