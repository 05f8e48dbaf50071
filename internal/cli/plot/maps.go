package plot

import (
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/model"
)

// heatMap shows a column that has two long dimensions.
func (p *plan) heatMap(ctx context.Context, c *model.Column) (figure, error) {
	columns := []*model.Column{c}
	p.noteLeftOut(columns, 1)
	quantity, wanted, err := p.valueAxis(columns)
	if err != nil {
		return nil, err
	}
	s, err := p.sample(ctx, c)
	if err != nil {
		return nil, err
	}
	values, err := readReals(ctx, s.array)
	if err != nil {
		return nil, err
	}
	values = p.scaled(values)
	if err := p.checkValues(tallyOf(values, Range{})); err != nil {
		return nil, err
	}
	h := HeatMap{Colours: Colours{Quantity: quantity, Range: wanted, Map: p.ColourMap}}
	switch {
	case isAnomaly(c.Array):
		h.Sign = Signed
	case slices.ContainsFunc(s.world, func(w model.WorldAxis) bool { return w.Celestial }):
		h.Sign = Unsigned
	}
	h.raster, h.Values, err = p.place(ctx, s, values)
	if err != nil {
		return nil, err
	}
	h.Titles, err = p.titles(ctx, titleOf(columns), s.remarks()...)
	return h, err
}

// place lays a sample's cells out on Earth or in the sky, or else along its
// dimensions. It returns the values in the order of the raster's cells.
func (p *plan) place(ctx context.Context, s *sample, values []float64) (raster, []float64, error) {
	m, err := s.onEarth(ctx)
	if err != nil {
		return raster{}, nil, err
	}
	if m == nil {
		m = s.inSky()
	}
	if m != nil {
		r, ok := m.raster()
		if !ok {
			p.Note("the positions of the cells do not make a surface, so the axes are the array's dimensions")
		} else if !r.circlesPole() || !s.isProjected() {
			return r, values, nil
		}
	}
	axes, err := s.axes(ctx)
	if err != nil {
		return raster{}, nil, err
	}
	p.noteRefusedWorld(s, axes)
	return s.upright(ctx, axes, values)
}

// circlesPole reports whether a mesh's raster goes all round a pole, within its hemisphere.
// Longitudes and latitudes distort such a region far more than a projection of its own.
func (r raster) circlesPole() bool {
	return math.Abs(r.x.High-r.x.Low) > turn-1 && r.y.Low*r.y.High > 0
}

// isProjected reports whether both dimensions have coordinates in one unit, such as metres.
func (s *sample) isProjected() bool {
	y, x := s.table.Axis(s.long[0]), s.table.Axis(s.long[1])
	return x.Units == y.Units && x.Units != "" && x.Units != "1"
}

// onEarth returns the mesh of a curvilinear grid, or nil if the sample is none.
func (s *sample) onEarth(ctx context.Context) (*mesh, error) {
	lon, lat := s.table.Marked(cf.Longitude), s.table.Marked(cf.Latitude)
	isPlace := func(c *model.Column) bool {
		return c != nil && c.Role != model.RoleValue && isSeries(c) && c.Array.Len() > 1 && !cf.IsRotated(c.Attrs)
	}
	cells := s.array.Len()
	if !isPlace(lon) || !isPlace(lat) || s.table.Rows() != cells || max(lon.Array.Len(), lat.Array.Len()) != cells {
		return nil, nil
	}
	for _, i := range s.long {
		// A section through time or depth is no map, wherever its cells lie.
		if measures := s.table.Axis(i).Array.Measures(); measures == cf.Time || measures == cf.Vertical {
			return nil, nil
		}
	}
	places, err := readRows(ctx, model.NewScan([]*model.Column{lon, lat}, model.ScanOptions{}), cells, cells)
	if err != nil {
		return nil, err
	}
	return &mesh{
		lon:     Axis{Quantity: quantityOf(lon.Array), Values: places[0]},
		lat:     Axis{Quantity: quantityOf(lat.Array), Values: places[1]},
		columns: int(s.array.Dims()[s.long[1]].Len),
	}, nil
}
