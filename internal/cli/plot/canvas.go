package plot

import (
	"image"
	"image/color"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// Sizes in pixels.
const (
	textSize   = 15
	titleSize  = 19
	lineHeight = 20
	tickLength = 5
	gap        = 8
	margin     = 20
)

var (
	paper    = rgb(0xffffff)
	ink      = rgb(0x262626)
	gridGrey = rgb(0xe8e8e8)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// A typeface measures and draws text.
type typeface struct{ font.Face }

func newTypeface(ttf []byte, size float64) (typeface, error) {
	parsed, err := opentype.Parse(ttf)
	if err != nil {
		return typeface{}, err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72, Hinting: font.HintingVertical})
	return typeface{face}, err
}

// width returns that of the longest line of text.
func (f typeface) width(text string) int {
	widest := 0
	for line := range strings.SplitSeq(text, "\n") {
		widest = max(widest, font.MeasureString(f, line).Ceil())
	}
	return widest
}

// fit shortens text to a width.
func (f typeface) fit(text string, width int) string {
	runes := []rune(text)
	if len(runes) <= width && f.width(text) <= width {
		return text
	}
	runes = runes[:min(len(runes), width/3)]
	for len(runes) > 0 && f.width(string(runes)+"…") > width {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

// A canvas is a picture and the means to draw on it. The picture is made by
// begin, once the text has been measured.
type canvas struct {
	*image.RGBA
	body, heading typeface
}

func newCanvas() (*canvas, error) {
	body, err := newTypeface(goregular.TTF, textSize)
	if err != nil {
		return nil, err
	}
	heading, err := newTypeface(gomedium.TTF, titleSize)
	return &canvas{body: body, heading: heading}, err
}

func (c *canvas) begin(width, height int) {
	c.RGBA = image.NewRGBA(image.Rect(0, 0, width, height))
	c.fill(c.Rect, paper)
}

func (c *canvas) fill(r image.Rectangle, colour color.Color) {
	draw.Draw(c.RGBA, r, image.NewUniform(colour), image.Point{}, draw.Src)
}

// outline draws a line just outside r.
func (c *canvas) outline(r image.Rectangle) {
	o := r.Inset(-1)
	c.fill(image.Rect(o.Min.X, o.Min.Y, o.Max.X, r.Min.Y), ink)
	c.fill(image.Rect(o.Min.X, r.Max.Y, o.Max.X, o.Max.Y), ink)
	c.fill(image.Rect(o.Min.X, o.Min.Y, r.Min.X, o.Max.Y), ink)
	c.fill(image.Rect(r.Max.X, o.Min.Y, o.Max.X, o.Max.Y), ink)
}

// An alignment is the fraction of a text's width that lies left of its anchor.
type alignment float64

const (
	alignLeft   alignment = 0
	alignCentre alignment = 0.5
	alignRight  alignment = 1
)

// write draws text with the middle of its first line at height y.
func (c *canvas) write(face typeface, text string, x, y int, align alignment) {
	y += face.Metrics().CapHeight.Round() / 2
	for line := range strings.SplitSeq(text, "\n") {
		left := x - int(float64(face.width(line))*float64(align))
		pen := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(left, y)}
		pen.DrawString(line)
		y += lineHeight
	}
}

// writeUpwards draws one line that reads from below, centred on (x, y).
func (c *canvas) writeUpwards(text string, x, y int) {
	width := c.body.width(text)
	var flat canvas
	flat.begin(width, lineHeight)
	flat.write(c.body, text, 0, lineHeight/2-1, alignLeft)
	for i := range width {
		for j := range lineHeight {
			c.SetRGBA(x-lineHeight/2+j, y+width/2-i, flat.RGBAAt(i, j))
		}
	}
}

type point struct{ x, y float64 }

// A stencil collects smooth-edged shapes within an area, to be painted at once.
type stencil struct {
	area   image.Rectangle
	raster *vector.Rasterizer
}

func newStencil(area image.Rectangle) stencil {
	return stencil{area, vector.NewRasterizer(area.Dx(), area.Dy())}
}

// polygon adds a shape. Overlapping ones must run the same way round, or they cancel.
func (s stencil) polygon(corners ...point) {
	for i, p := range corners {
		x, y := float32(p.x-float64(s.area.Min.X)), float32(p.y-float64(s.area.Min.Y))
		if i == 0 {
			s.raster.MoveTo(x, y)
		} else {
			s.raster.LineTo(x, y)
		}
	}
	s.raster.ClosePath()
}

func (c *canvas) paint(s stencil, colour color.Color) {
	s.raster.Draw(c.RGBA, s.area, image.NewUniform(colour), image.Point{})
}
