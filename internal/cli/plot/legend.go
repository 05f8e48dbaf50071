package plot

import (
	"image"
	"image/color"
)

// seriesColours tell lines apart, also for most colour-blind readers. Their number
// bounds that of the series in a picture.
var seriesColours = []color.RGBA{
	rgb(0x31688e), rgb(0xe08214), rgb(0x1a9e77), rgb(0xc2334d), rgb(0x8e6bbf), rgb(0x5cb8e6), rgb(0x7a5230), rgb(0x404040),
}

const (
	legendOffset  = 16 // from the frame
	swatchWidth   = 22
	maxLegendText = 260
)

// legendWidth returns the room that the names of a picture's series need. One needs none.
func (c *canvas) legendWidth(series []Series) int {
	if len(series) < 2 {
		return 0
	}
	text := 0
	for _, s := range series {
		text = max(text, c.body.width(c.body.fit(s.Name, maxLegendText)))
	}
	return legendOffset + swatchWidth + gap + text
}

// drawLegend names series to the right of their area, where it hides none of them.
func (c *canvas) drawLegend(area image.Rectangle, series []Series) {
	left := area.Max.X + legendOffset
	for i, s := range series {
		y := area.Min.Y + lineHeight/2 + i*(lineHeight+2)
		c.fill(image.Rect(left, y-2, left+swatchWidth, y+2), s.Colour)
		c.write(c.body, c.body.fit(s.Name, maxLegendText), left+swatchWidth+gap, y, alignLeft)
	}
}
