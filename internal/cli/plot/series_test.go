package plot

import (
	"image"
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

func series(name, units string, values ...float64) *model.Variable {
	return variable(name, []model.Dim{{Name: "i", Len: int64(len(values))}}, values, value.Attr{Name: "units", Value: units})
}

// inked returns the box around all the pixels of a colour within an area.
func inked(picture *image.RGBA, area image.Rectangle, want color.RGBA) (box image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if picture.RGBAAt(x, y) == want {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestVariablesAreLinesWithAPanelForEachUnit(t *testing.T) {
	table := selected(t, model.Selection{Vars: []string{"low", "rain", "high"}},
		series("low", "K", 270, 271), series("rain", "mm", 1, 5), series("high", "K", 290, 291))
	l := figureOf[Lines](t, table, Options{})
	require.Len(t, l.Panels, 2)
	assert.Equal(t, "value (K) | rain (mm)", l.Panels[0].Label+" | "+l.Panels[1].Label)
	assert.Equal(t, []Series{{"low", seriesColours[0], []float64{270, 271}}, {"high", seriesColours[2], []float64{290, 291}}}, l.Panels[0].Series)

	picture, err := l.Draw()
	require.NoError(t, err)
	data := image.Rect(0, 0, maxWidth, picture.Rect.Dy())
	low, rain, high := inked(picture, data, seriesColours[0]), inked(picture, data, seriesColours[1]), inked(picture, data, seriesColours[2])
	assert.True(t, 0 < high.Max.Y && high.Max.Y < low.Min.Y && low.Max.Y < rain.Min.Y, "%v %v %v", high, low, rain)
	legend := picture.Rect
	legend.Min.X = inked(picture, picture.Rect, gridGrey).Intersect(image.Rect(0, 0, maxWidth+100, 1000)).Max.X
	for _, colour := range seriesColours[:3] {
		assert.Equal(t, image.Pt(swatchWidth, 4), inked(picture, legend, colour).Size())
	}
}

func TestWhichColumnsOfATableAreDrawn(t *testing.T) {
	catalogue := func(s model.Selection, o Options) Lines {
		o.Named, o.Paired = len(s.Columns) > 0, len(s.Columns) == 2
		return figureOf[Lines](t, sampleFile(t, "catalogue.fits", s), o)
	}
	assert.Equal(t, "mag, parallax against id", catalogue(model.Selection{Columns: []string{"id", "mag", "parallax"}}, Options{}).Title)
	assert.Equal(t, "ra, mag, parallax", catalogue(model.Selection{Columns: []string{"ra", "mag", "parallax"}}, Options{}).Title)
	assert.Equal(t, "mag against dec", catalogue(model.Selection{Columns: []string{"mag"}, Coords: []string{"dec"}}, Options{}).Title)
	assert.Equal(t, "id", catalogue(model.Selection{}, Options{Note: func(string) {}}).Title)

	sky := catalogue(model.Selection{Columns: []string{"ra", "dec"}}, Options{})
	assert.True(t, sky.Scatter && sky.X.Reversed)
	assert.False(t, catalogue(model.Selection{Columns: []string{"dec", "ra"}}, Options{}).X.Reversed)
}

func TestValuesAgainstANamedCoordinate(t *testing.T) {
	vars := []*model.Variable{series("flux", "", 5, 6, 7), series("wave", "nm", 400, 500, 700), series("colour", "", 2, 1, 3), series("i", "s", 1, 2, 3)}
	against := func(name string) Lines {
		return figureOf[Lines](t, selected(t, model.Selection{Vars: []string{"flux"}, Coords: []string{name}}, vars...), Options{})
	}
	spectrum := against("wave")
	assert.Equal(t, Axis{Quantity: Quantity{Label: "wave (nm)"}, Values: []float64{400, 500, 700}}, spectrum.X)
	assert.False(t, spectrum.Scatter)
	assert.True(t, against("colour").Scatter)

	spectra := sampleFile(t, "spectra.nc", model.Selection{Vars: []string{"flux"}, Coords: []string{"wavelength"}})
	assert.Equal(t, Range{397.5, 702.5}, figureOf[HeatMap](t, spectra, Options{}).x.Range)
}

func TestAModelsDatesInEveryFormOfTime(t *testing.T) {
	for _, form := range []value.TimeForm{value.TimesUTC, value.TimesNaive, value.TimesText} {
		l := figureOf[Lines](t, sampleFile(t, "model.nc", model.Selection{Vars: []string{"tas"}, Slice: ":,0,0", Times: form}), Options{})
		assert.Equal(t, Quantity{"time (360_day calendar)", Time, calendar.Days360}, l.X.Quantity)
		assert.Equal(t, "2002-12-16", dayOf(dateAt(l.X.Values[23], l.X.Calendar)))
		h := figureOf[HeatMap](t, sampleFile(t, "model.nc", model.Selection{Vars: []string{"tas"}, Slice: "1", Times: form}), Options{})
		assert.Equal(t, "time = 2001-02-16", h.Subtitle)
	}
}

func TestRowsThatAConditionDrops(t *testing.T) {
	table := func(column string) *model.Table {
		return filtered(t, sampleFile(t, "catalogue.fits", model.Selection{Columns: []string{column}}), "id in (2, 3, 7)")
	}
	assert.Equal(t, []float64{1, 2, 6}, figureOf[Lines](t, table("mag"), Options{}).X.Values)
	cells := tallyOf(figureOf[HeatMap](t, table("flux"), Options{}).Values, Range{})
	assert.Equal(t, [2]int64{3 * 3, 397 * 3}, [2]int64{cells.shown, cells.missing})
}
