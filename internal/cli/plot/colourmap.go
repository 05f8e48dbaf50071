package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
)

// A ColourMap gives a colour to each fraction of a range. The zero ColourMap means
// "choose one".
type ColourMap struct {
	name string
	// stops are colours at equal steps, as 0xRRGGBB.
	stops []uint32
	// missing is a colour that is unlike all the others.
	missing color.RGBA
	// diverging says that the middle is the lightest, and stands for zero.
	diverging bool
}

var blankGrey = rgb(0xd4d4d4)

// The names are those of matplotlib. The first four maps are by Nathaniel Smith and
// Stéfan van der Walt, and RdBu is from Cynthia Brewer's ColorBrewer.
var (
	// The lightness of viridis rises evenly, so it survives grey print and colour blindness.
	viridis = ColourMap{name: "viridis", missing: blankGrey, stops: []uint32{
		0x440154, 0x482878, 0x3e4989, 0x31688e, 0x26828e, 0x1f9e89, 0x35b779, 0x6ece58, 0xb5de2b, 0xfde725}}
	magma = ColourMap{name: "magma", missing: blankGrey, stops: []uint32{
		0x000004, 0x180f3d, 0x440f76, 0x721f81, 0x9e2f7f, 0xcd4071, 0xf1605d, 0xfd9668, 0xfeca8d, 0xfcfdbf}}
	inferno = ColourMap{name: "inferno", missing: blankGrey, stops: []uint32{
		0x000004, 0x1b0c41, 0x4a0c6b, 0x781c6d, 0xa52c60, 0xcf4446, 0xed6925, 0xfb9b06, 0xf7d13d, 0xfcffa4}}
	plasma = ColourMap{name: "plasma", missing: blankGrey, stops: []uint32{
		0x0d0887, 0x46039f, 0x7201a8, 0x9c179e, 0xbd3786, 0xd8576b, 0xed7953, 0xfb9f3a, 0xfdca26, 0xf0f921}}
	grey    = ColourMap{name: "gray", missing: rgb(0x9ec5e8), stops: []uint32{0x000000, 0xffffff}}
	redBlue = ColourMap{name: "RdBu", missing: rgb(0xa0a0a0), diverging: true, stops: []uint32{
		0x67001f, 0xb2182b, 0xd6604d, 0xf4a582, 0xfddbc7, 0xf7f7f7, 0xd1e5f0, 0x92c5de, 0x4393c3, 0x2166ac, 0x053061}}

	colourMaps = []ColourMap{viridis, magma, inferno, plasma, grey, redBlue}
)

// UnmarshalText reads the name of a map, in any case. With "_r" it is reversed.
func (m *ColourMap) UnmarshalText(text []byte) error {
	name, reverse := strings.CutSuffix(strings.ToLower(string(text)), "_r")
	if name == "grey" {
		name = grey.name
	}
	var names []string
	for _, known := range colourMaps {
		if strings.EqualFold(name, known.name) {
			*m = known
			if reverse {
				*m = known.reversed()
			}
			return nil
		}
		names = append(names, known.name)
	}
	return fmt.Errorf("there is no colour map %q: choose among %s, and add _r to reverse one", text, strings.Join(names, ", "))
}

func (m ColourMap) isZero() bool { return m.stops == nil }

func (m ColourMap) reversed() ColourMap {
	m.name, m.stops = m.name+"_r", slices.Clone(m.stops)
	slices.Reverse(m.stops)
	return m
}

// at returns the colour at fraction f of the map, or of its nearer end.
func (m ColourMap) at(f float64) color.RGBA {
	if math.IsNaN(f) {
		return m.missing
	}
	at := min(max(f, 0), 1) * float64(len(m.stops)-1)
	i := min(int(at), len(m.stops)-2)
	from, to := rgb(m.stops[i]), rgb(m.stops[i+1])
	mix := func(a, b uint8) uint8 {
		return uint8(math.Round(float64(a) + (at-float64(i))*(float64(b)-float64(a))))
	}
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}
