package plot

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

const side = 30

// curvilinear returns a grid of side × side cells, each of which holds its number.
func curvilinear(t *testing.T, place func(i, j float64) (lon, lat float64), more ...*model.Variable) *model.Table {
	var numbers, lons, lats []float64
	for cell := range side * side {
		lon, lat := place(float64(cell%side), float64(cell/side))
		numbers, lons, lats = append(numbers, float64(cell)), append(lons, lon), append(lats, lat)
	}
	dims := []model.Dim{{Name: "j", Len: side}, {Name: "i", Len: side}}
	v := variable("v", dims, numbers, value.Attr{Name: "coordinates", Value: "lon lat"})
	return grid(t, "netcdf", "", append([]*model.Variable{v, variable("lon", dims, lons), variable("lat", dims, lats)}, more...)...)
}

func TestCellsLieAtTheirPlaces(t *testing.T) {
	for name, c := range map[string]struct {
		place func(i, j float64) (lon, lat float64)
		west  float64
	}{
		"turned":               {func(i, j float64) (float64, float64) { return 20 + i - j/2, 10 + j + i/2 }, 4.75},
		"across the date line": {func(i, j float64) (float64, float64) { return coord.Near(170+i+j/4, 0), j }, 169.375},
		"across Greenwich":     {func(i, j float64) (float64, float64) { return math.Mod(350+i+j/4, 360), -j }, -10.625},
		"with an undeclared fill": {func(i, j float64) (float64, float64) {
			if i == 7 && j == 9 {
				return -999, -999
			}
			return i, j
		}, -0.5},
	} {
		h := figureOf[HeatMap](t, curvilinear(t, c.place), Options{})
		assert.InDelta(t, c.west, h.x.Low, 1e-9, name)
		assert.Less(t, h.y.Low, h.y.High, name)
		for cell := range side * side {
			if lon, lat := c.place(float64(cell%side), float64(cell/side)); lat != -999 {
				require.Equal(t, cell, h.cellAt(coord.Near(lon, h.x.at(0.5)), lat), name)
			}
		}
	}
}

func TestAGlobalGridLeavesNoGaps(t *testing.T) {
	h := figureOf[HeatMap](t, curvilinear(t, func(i, j float64) (float64, float64) {
		return math.Mod(73+12*i+j, 360), -87 + 6*j
	}), Options{})
	assert.InDelta(t, 360, h.x.High-h.x.Low, 1e-9)
	assert.NotContains(t, h.cells, int32(noCell))
}

func TestUnusedCellsLeaveNoStreaks(t *testing.T) {
	const stray = 15*side + 15
	h := figureOf[HeatMap](t, curvilinear(t, func(i, j float64) (float64, float64) {
		if j*side+i == stray || i > 3 && i < 8 && j > 3 && j < 8 {
			return 0, 0
		}
		return 40 + i, 40 + j
	}), Options{})
	assert.Equal(t, stray+1, h.cellAt(56, 55))
	assert.Equal(t, noCell, h.cellAt(55, 55))
	assert.Equal(t, Range{39.5, 69.5}, h.x.Range)
}

func TestPositionsThatMakeNoSurface(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, place := range map[string]func(i, j float64) (float64, float64){
		"scattered": func(_, _ float64) (float64, float64) { return 100 * random.Float64(), 50 * random.Float64() },
		"a track":   func(i, _ float64) (float64, float64) { return i, i / 2 },
		"missing":   func(_, _ float64) (float64, float64) { return math.NaN(), math.NaN() },
	} {
		var notes []string
		h := figureOf[HeatMap](t, curvilinear(t, place), Options{Note: func(text string) { notes = append(notes, text) }})
		assert.Contains(t, h.x.Label, "(index)", name)
		assert.Len(t, notes, 1, name)
	}
}

func TestGridsThatKeepTheirOwnAxes(t *testing.T) {
	steps := make([]float64, side)
	for i := range steps {
		steps[i] = float64(i)
	}
	polar := func(i, j float64) (float64, float64) {
		return math.Atan2(j-14.5, i-14.5) * 180 / math.Pi, 90 - math.Hypot(i-14.5, j-14.5)
	}
	regional := func(i, j float64) (float64, float64) { return i + j/4, j }
	projected := []*model.Variable{coordinate("i", "km", steps...), coordinate("j", "km", steps...)}
	labels := func(table *model.Table) []string {
		h := figureOf[HeatMap](t, table, Options{})
		return slices.Sorted(slices.Values([]string{h.x.Label, h.y.Label}))
	}
	assert.Equal(t, []string{"i (km)", "j (km)"}, labels(curvilinear(t, polar, projected...)))
	assert.Equal(t, []string{"lat", "lon"}, labels(curvilinear(t, polar)))
	assert.Equal(t, []string{"lat", "lon"}, labels(curvilinear(t, regional, projected...)))
	assert.Equal(t, []string{"i (index)", "j (hPa)"}, labels(curvilinear(t, regional, coordinate("j", "hPa", steps...))))
}

func TestNeighboursShareTheirCornersAtACurvedEdge(t *testing.T) {
	m := mesh{columns: 3}
	for cell := range 9 {
		sin, cos := math.Sincos(float64(cell%3) / 3)
		radius := float64(5 + cell/3)
		m.lon.Values, m.lat.Values = append(m.lon.Values, radius*sin), append(m.lat.Values, radius*cos)
	}
	left, _ := m.corners(6)
	right, _ := m.corners(7)
	assert.InDelta(t, left[2].x, right[3].x, 1e-12)
	assert.InDelta(t, left[2].y, right[3].y, 1e-12)
}
