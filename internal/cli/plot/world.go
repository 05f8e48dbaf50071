package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/model"
)

// varyingAlong returns those of the long dimensions that a world axis varies along.
func varyingAlong(w model.WorldAxis, long []int) []int {
	return slices.DeleteFunc(slices.Clone(w.Along), func(dim int) bool { return !slices.Contains(long, dim) })
}

// worldAxis returns the axis for the values of a world coordinate. Right ascension
// grows to the left, as it does for someone who looks up.
func (s *sample) worldAxis(w model.WorldAxis, values []float64) Axis {
	unit := w.Unit
	if w.Celestial {
		unit += ", " + s.frame
	}
	x := Axis{Quantity: Quantity{Label: withUnit(w.Name, unit)}, Values: values}
	if w.Celestial && w.Name == "ra" {
		x.Scale, x.Reversed = RightAscension, true
	}
	return x
}

// inSky returns the mesh of an image whose two dimensions are both celestial, or nil.
func (s *sample) inSky() *mesh {
	var sky []model.WorldAxis
	for _, name := range []string{"ra", "dec"} {
		at := slices.IndexFunc(s.world, func(w model.WorldAxis) bool { return w.Celestial && w.Name == name })
		if at < 0 || len(varyingAlong(s.world[at], s.long)) != 2 {
			return nil
		}
		sky = append(sky, s.world[at])
	}
	shape := s.array.Shape()
	m := &mesh{columns: int(shape[s.long[1]])}
	positions := make([]float64, len(shape))
	for i, axis := range []*Axis{&m.lon, &m.lat} {
		values := make([]float64, s.array.Len())
		for cell := range values {
			positions[s.long[0]], positions[s.long[1]] = float64(cell/m.columns), float64(cell%m.columns)
			values[cell] = sky[i].At(positions)
		}
		*axis = s.worldAxis(sky[i], values)
	}
	// A map of the whole sky keeps its own middle, and so its own seam.
	if middle := m.lon.Values[int(shape[s.long[0]]/2)*m.columns+m.columns/2]; isFinite(middle) {
		for cell, ra := range m.lon.Values {
			m.lon.Values[cell] = coord.Near(ra, middle)
		}
	}
	return m
}

// inWorld returns the world coordinate that varies along one dimension alone, or
// else the given axis. Along a cut through the sky, it is the one that changes more.
func (s *sample) inWorld(x sampledAxis, dim int) sampledAxis {
	longest := 0.0
	for _, w := range s.world {
		if !slices.Equal(varyingAlong(w, s.long), []int{dim}) {
			continue
		}
		positions, values := make([]float64, len(s.steps)), make([]float64, x.dim.Len)
		for i := range values {
			positions[dim] = float64(i)
			values[i] = w.At(positions)
		}
		axis := s.worldAxis(w, values)
		if axis.Scale == RightAscension && !monotonic(values) {
			coord.Unwrap(values)
		}
		if length := math.Abs(values[len(values)-1] - values[0]); monotonic(values) && length > longest {
			x, longest = sampledAxis{Axis: axis, dim: x.dim, world: &w}, length
		}
	}
	return x
}

// noteRefusedWorld says why an image that has world coordinates is drawn in pixels.
func (p *plan) noteRefusedWorld(s *sample, axes []sampledAxis) {
	refused := slices.IndexFunc(s.world, func(w model.WorldAxis) bool { return w.Refusal != nil })
	if refused >= 0 && slices.ContainsFunc(axes, func(x sampledAxis) bool { return x.world == nil }) {
		p.Note("the picture is in pixels: " + s.world[refused].Refusal.Error())
	}
}

// fixedInWorld names the world coordinates that all the chosen pixels share, unless
// they are columns of the table.
func (p *plan) fixedInWorld() (parts []string) {
	image := p.table.Values()[0].Array
	dims := image.Dims()
	for _, w := range image.WorldAxes() {
		if w.Refusal != nil || len(varyingAlong(w, longAmong(dims))) > 0 || slices.Contains(namesOf(p.table.Columns()), w.Name) {
			continue
		}
		number := strconv.FormatFloat(w.At(make([]float64, len(dims))), 'g', captionDigits+1, 64)
		parts = append(parts, strings.TrimSpace(w.Name+" = "+number+" "+w.Unit))
	}
	return parts
}
