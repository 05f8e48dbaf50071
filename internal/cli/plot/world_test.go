package plot

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestAnImageLiesInTheSky(t *testing.T) {
	for _, slice := range []string{"", "::-1,::-1", "10:90:2,40:"} {
		table := sampleFile(t, "sky.fits.fz", model.Selection{Slice: slice})
		world, columns := table.Values()[0].Array.WorldAxes(), int(table.Shape()[1])
		for _, table := range []*model.Table{table, filtered(t, table, "SCI > 100")} {
			h := figureOf[HeatMap](t, table, Options{})
			assert.Equal(t, "ra (deg, ICRS) | dec (deg, ICRS)", h.x.Label+" | "+h.y.Label)
			assert.Greater(t, h.x.Low, h.x.High, "right ascension grows to the left")
			assert.Less(t, h.y.Low, h.y.High)
			for cell := 0; cell < len(h.Values); cell += 37 {
				at := []float64{float64(cell / columns), float64(cell % columns)}
				require.Equal(t, cell, h.cellAt(world[0].At(at), world[1].At(at)), slice)
			}
		}
	}
}

func TestCutsThroughACube(t *testing.T) {
	plane := figureOf[HeatMap](t, sampleFile(t, "cube.fits", model.Selection{Slice: "8"}), Options{})
	assert.Equal(t, "dim_0 = 8,  freq = 1420 MHz", plane.Subtitle)

	cut := figureOf[HeatMap](t, sampleFile(t, "cube.fits", model.Selection{Slice: ":,4,:"}), Options{})
	assert.Equal(t, "ra (deg, ICRS) | freq (MHz)", cut.x.Label+" | "+cut.y.Label)
	assert.Greater(t, cut.x.Low, cut.x.High)
	assert.Equal(t, Range{1417.875, 1421.875}, cut.y.Range)

	spectrum := figureOf[Lines](t, sampleFile(t, "cube.fits", model.Selection{Slice: ":,4,5"}), Options{})
	assert.Equal(t, []float64{1418, 1418.25}, spectrum.X.Values[:2])
	assert.Contains(t, spectrum.Subtitle, "ra = 150.05")
}

func TestARefusedProjectionStaysInPixels(t *testing.T) {
	file, err := os.ReadFile(filepath.Join(shared.Root(), "testdata", "cube.fits"))
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "mollweide.fits")
	require.NoError(t, os.WriteFile(path, bytes.ReplaceAll(file, []byte("-TAN'"), []byte("-MOL'")), 0o666))

	var notes []string
	h := figureOf[HeatMap](t, opened(t, path, model.Selection{Slice: "8"}), Options{Note: func(text string) { notes = append(notes, text) }})
	assert.Equal(t, ruler{Range{-0.5, 11.5}, Quantity{Label: "dim_2 (index)", Scale: Index}}, h.x)
	assert.Regexp(t, `^\[the picture is in pixels: .*"MOL"`, fmt.Sprint(notes))
	assert.Equal(t, "freq (MHz)", figureOf[Lines](t, opened(t, path, model.Selection{Slice: ":,4,5"}), Options{}).X.Label)
}
