package plot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
)

// The most points that are read along each axis.
const (
	mapSamples  = maxWidth
	lineSamples = 20_000
)

// A sample is the part of a column that a picture shows.
type sample struct {
	table  *model.Table
	array  *model.Array
	values []float64
	// axes are the one or two dimensions that are longer than 1.
	axes    []sampledAxis
	caption string
}

type sampledAxis struct {
	Axis
	dim model.Dim
	// coordinate gives the Values, unless it is unfit and they are positions.
	coordinate *model.Array
}

// takeSample reads one of a table's value columns, with strides if it is large.
func takeSample(ctx context.Context, t *model.Table, column int) (*sample, error) {
	dims := t.Values()[column].Array.Dims()
	long, err := longDims(t, t.Values()[column].Name, dims)
	if err != nil {
		return nil, err
	}
	limit := int64(lineSamples)
	if len(long) == 2 {
		limit = mapSamples
	}
	steps, terms := make([]int64, len(dims)), make([]string, len(dims))
	for i, d := range dims {
		steps[i] = (d.Len-1)/limit + 1
		terms[i] = fmt.Sprintf("::%d", steps[i])
	}
	// The dimensions after the table's own are those of a vector column's cell.
	rank := len(t.Dims())
	s := new(sample)
	if s.table, err = t.Slice(strings.Join(terms[:rank], ",")); err != nil {
		return nil, err
	}
	if s.array, err = s.table.Values()[column].Array.Slice(strings.Join(append([]string{"..."}, terms[rank:]...), ",")); err != nil {
		return nil, err
	}
	if s.values, err = readReals(ctx, s.array); err != nil {
		return nil, err
	}
	for _, i := range long {
		axis, err := s.readAxis(ctx, i, steps[i])
		if err != nil {
			return nil, err
		}
		s.axes = append(s.axes, axis)
	}
	s.caption, err = s.describe(ctx, long, steps)
	return s, err
}

// longDims returns the positions of the dimensions to draw.
func longDims(t *model.Table, name string, dims []model.Dim) (long []int, err error) {
	var sizes, surplus []string
	for i, d := range dims {
		if d.Len == 0 {
			return nil, refuse(t, "%q has nothing to draw: its dimension %s is empty", name, d.Name)
		}
		if d.Len > 1 {
			long, sizes, surplus = append(long, i), append(sizes, fmt.Sprintf("%s=%d", d.Name, d.Len)), append(surplus, d.Name+"=0")
		}
	}
	switch {
	case len(long) == 0:
		return nil, refuse(t, "the selection of %q is a single value, and a picture needs one or two dimensions", name)
	case len(long) > 2:
		return nil, refuse(t, "%q has %d dimensions (%s), and a picture one or two: fix the others, as with --slice %s",
			name, len(long), strings.Join(sizes, ", "), strings.Join(surplus[:len(long)-2], ","))
	}
	return long, nil
}

// readReals returns all of an array, with times as seconds and nulls as NaN.
func readReals(ctx context.Context, a *model.Array) ([]float64, error) {
	var part []float64
	values := make([]float64, 0, a.Len())
	err := a.Scan(ctx, func(_ int64, v *model.Values) {
		part = v.Float64s(a.Type(), part)
		values = append(values, part...)
	})
	if err != nil {
		return nil, err
	}
	seconds := map[model.Kind]float64{model.Time: a.Type().Unit.Seconds(), model.Date: day}
	if unit, ok := seconds[a.Type().Kind]; ok {
		for i := range values {
			values[i] *= unit
		}
	}
	return values, nil
}

func (s *sample) readAxis(ctx context.Context, i int, step int64) (x sampledAxis, err error) {
	x.dim = s.array.Dims()[i]
	if i < len(s.table.Dims()) {
		x.coordinate = s.table.Axis(i).Array
	} else if x.coordinate, err = s.array.Coordinate(x.dim.Name); err != nil {
		return x, err
	}
	if isRealType(x.coordinate.Type()) {
		x.Axis = Axis{Label: label(x.coordinate), Scale: scaleOf(x.coordinate)}
		if x.Values, err = readReals(ctx, x.coordinate); err != nil {
			return x, err
		}
		if isLongitude(x.coordinate) {
			unwrap(x.Values)
		}
		if monotonic(x.Values) {
			return x, nil
		}
	}
	x.coordinate = nil
	x.Axis = Axis{Label: display.Escape(x.dim.Name) + " (position in the selection)", Scale: Index}
	for j := range x.dim.Len {
		x.Values = append(x.Values, float64(j*step))
	}
	return x, nil
}

// describe names the coordinates that are fixed, and the sampling.
func (s *sample) describe(ctx context.Context, long []int, steps []int64) (string, error) {
	var parts []string
	for _, c := range s.table.Columns() {
		if c.Role == model.RoleValue || c.Array.Len() != 1 {
			continue
		}
		var v model.Values
		if err := c.Array.Read(ctx, &v, 0, 1); err != nil {
			return "", err
		}
		text := strings.TrimSuffix(string(cell.Append(nil, c.Type, &v, 0, 7)), "T00:00:00Z")
		if scaleOf(c.Array) != Time && c.Units != "" {
			text += " " + c.Units
		}
		parts = append(parts, c.Name+" = "+text)
	}
	if slices.Max(steps) > 1 {
		var strides []string
		for _, i := range long {
			strides = append(strides, display.Thousands(steps[i]))
		}
		parts = append(parts, "sampled 1 in "+strings.Join(strides, " × "))
	}
	return display.Escape(strings.Join(parts, ",  ")), nil
}
