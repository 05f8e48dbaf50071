package model

import (
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// World returns the world coordinates of a FITS image or list of events, or nil.
func (a *Array) World() *wcs.System {
	if a.v.World == nil || a.err != nil {
		return nil
	}
	return a.v.World(a.Attrs())
}

// Chosen returns the indices that the array has along each dimension of its
// variable, and which of those dimensions are dropped. One that is reduced has no index.
func (a *Array) Chosen() (region grid.Region, dropped []bool) {
	for _, x := range a.axes {
		if x.reduced {
			x.Indices = grid.Indices{}
		}
		region, dropped = append(region, x.Indices), append(dropped, x.dropped)
	}
	return region, dropped
}

// A WorldAxis is one world coordinate of the chosen pixels of an image.
type WorldAxis struct {
	// Name is "ra", "dec", or else the CTYPE in lower case, as "freq".
	Name, Unit string
	// Celestial says that it is a longitude or a latitude.
	Celestial bool
	// Along lists those of the array's Dims that it varies along, which ascend.
	Along []int
	// At returns its value at a position along each of the array's Dims, or NaN off
	// the sky. A position may have a fraction, and may lie beyond the ends.
	At func(positions []float64) float64
	// Refusal, if not nil, is why there are no Along and At.
	Refusal error
}

// WorldAxes returns the world coordinates of an image in the header's order, or nil.
func (a *Array) WorldAxes() []WorldAxis {
	system := a.World()
	if system == nil || system.Columns != nil || a.Len() == 0 {
		return nil
	}
	axes := make([]WorldAxis, len(system.Axes))
	for i, w := range system.Axes {
		axes[i] = WorldAxis{Name: w.Name, Unit: w.Unit, Celestial: w.Celestial, Refusal: w.Refusal}
		if w.Refusal != nil {
			continue
		}
		along := a.axesAlong(w.Along)
		for _, at := range slices.Backward(along) {
			if !a.axes[at].dropped {
				axes[i].Along = append(axes[i].Along, len(keptDims(a.axes[:at])))
			}
		}
		dims := axes[i].Along
		axes[i].At = func(positions []float64) float64 {
			pixel, next := make([]float64, len(w.Along)), len(dims)
			for j, at := range along {
				position := 0.0
				if !a.axes[at].dropped {
					next--
					position = positions[dims[next]]
				}
				pixel[j] = a.axes[at].indexAt(position)
			}
			return w.At(pixel)
		}
	}
	return axes
}

// indexAt interpolates between the chosen indices, which are not none.
func (x axis) indexAt(position float64) float64 {
	if x.N == 1 {
		return float64(x.At(0)) + position
	}
	before := int64(min(max(math.Floor(position), 0), float64(x.N-2)))
	return float64(x.At(before)) + (position-float64(before))*float64(x.At(before+1)-x.At(before))
}

// axesAlong returns where pixel axes, which ascend from 0 for NAXIS1, lie among
// a's axes. It leaves out the last ones if the image lacks them.
func (a *Array) axesAlong(pixelAxes []int) (positions []int) {
	for _, j := range pixelAxes {
		if j < len(a.axes) {
			positions = append(positions, len(a.axes)-1-j)
		}
	}
	return positions
}

// worldVariable returns a world coordinate as a variable along a's dimensions.
func (a *Array) worldVariable(system *wcs.System, w *wcs.Axis) *Variable {
	v := &Variable{Name: w.Name, Type: datatype.Float64, Refusal: w.Refusal, Notes: w.Notes}
	if w.Unit != "" {
		v.Attrs = value.Attrs{{Name: "units", Value: w.Unit}}
	}
	switch {
	case w.Refusal != nil:
	case system.Columns != nil:
		events := &eventPositions{at: w.At}
		records := a.with(func(s *selection) { s.raw, s.notes = false, nil })
		for i, column := range system.Columns {
			events.pixels[i] = records.field(a.v.Fields[column])
		}
		v.Dims, v.Storage = []Dim{a.axes[0].dim}, events
	default:
		for _, at := range slices.Backward(a.axesAlong(w.Along)) {
			v.Dims = append(v.Dims, a.axes[at].dim)
		}
		// Each plane of a cube has the same sky, which takes longer to work out than to keep.
		v.Storage = &pixelPositions{axis: w, cheap: !w.Celestial || len(a.axes) == len(v.Dims)}
	}
	return v
}

// worldVariables returns all the world coordinates, also those that are refused.
func (a *Array) worldVariables() (vars []*Variable) {
	if system := a.World(); system != nil {
		for _, w := range system.Axes {
			vars = append(vars, a.worldVariable(system, w))
		}
	}
	return vars
}

// addWorld makes the world coordinates of the lead array columns of the table.
func (t *Table) addWorld(lead *Array) error {
	vars := lead.worldVariables()
	if vars == nil {
		return lead.Fail(errkind.ErrSelection, "it has no world coordinates: those are the axes that the CTYPE cards of a FITS header name")
	}
	for _, v := range vars {
		if v.Refusal != nil {
			return lead.wrap(v.Refusal)
		}
	}
	t.extra = append(t.extra, vars...)
	return nil
}

// pixelPositions is the array of a world coordinate at each pixel.
type pixelPositions struct {
	axis  *wcs.Axis
	cheap bool
}

func (p *pixelPositions) Layout() storage.Layout { return storage.Layout{Cheap: p.cheap} }

func (p *pixelPositions) Read(_ context.Context, r storage.Request) error {
	pixel := make([]float64, len(p.axis.Along))
	for _, t := range r.Targets {
		p.fill(rawbytes.As[float64](t.Block.Data), t.Origin, t.Strides, r.Region, pixel)
	}
	return nil
}

// fill works out a region's values. Its last dimension is the first of pixel.
func (p *pixelPositions) fill(dst []float64, at int64, strides []int64, region grid.Region, pixel []float64) {
	if len(region) == 0 {
		dst[at] = p.axis.At(pixel)
		return
	}
	for _, run := range region[0].Runs {
		for i := range run.N {
			pixel[len(region)-1] = float64(run.Start + i*run.Step)
			p.fill(dst, at, strides[1:], region[1:], pixel)
			at += strides[0]
		}
	}
}

// eventPositions is the array of a world coordinate in each row of a table, two
// of whose columns count pixels from 1.
type eventPositions struct {
	pixels [2]*Array
	at     func(pixel []float64) float64
}

func (e *eventPositions) Layout() storage.Layout {
	l := e.pixels[0].place.array.Layout()
	return storage.Layout{Grid: l.Grid, Cheap: l.Cheap, Remote: l.Remote}
}

func (e *eventPositions) Read(ctx context.Context, r storage.Request) error {
	var columns [2][]float64
	for i, whole := range e.pixels {
		part := whole.with(func(s *selection) { s.axes = []axis{{Indices: r.Region[0], dim: s.axes[0].dim}} })
		var v value.Values
		if err := part.Read(ctx, &v, 0, part.Len()); err != nil {
			return err
		}
		columns[i] = v.Float64s(part.Type(), nil)
	}
	pixel := make([]float64, 2)
	for _, t := range r.Targets {
		dst := rawbytes.As[float64](t.Block.Data)
		for row, x := range columns[0] {
			pixel[0], pixel[1] = x-1, columns[1][row]-1
			dst[t.Origin+int64(row)*t.Strides[0]] = e.at(pixel)
		}
	}
	return nil
}
