package plot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// The most points that are read along each axis.
const (
	mapSamples  = maxWidth
	lineSamples = 20_000
)

// A sample is the part of a table that a map or a line shows.
type sample struct {
	table *model.Table
	// array is that of the first column to be drawn.
	array *model.Array
	// long has the positions of its one or two dimensions that are longer than 1,
	// and steps the stride along every dimension.
	long  []int
	steps []int64
	// world has the world coordinates of a FITS image.
	world []model.WorldAxis
	frame string // of the celestial ones
}

type sampledAxis struct {
	Axis
	dim model.Dim
	// The Values are those of the coordinate, or else of the world axis. Without
	// either they are positions.
	coordinate *model.Array
	world      *model.WorldAxis
}

// sample chooses the part of the table to show a column by, with strides if it is large.
func (p *plan) sample(ctx context.Context, lead *model.Column) (*sample, error) {
	whole, err := p.withoutFilter(ctx, lead)
	if err != nil {
		return nil, err
	}
	column, err := whole.Column(lead.Name)
	if err != nil {
		return nil, err
	}
	s := new(sample)
	s.long, err = p.longDims(column)
	if err != nil {
		return nil, err
	}
	limit := int64(lineSamples)
	if len(s.long) == 2 {
		limit = mapSamples
	}
	for _, d := range column.Array.Dims() {
		s.steps = append(s.steps, (d.Len-1)/limit+1)
	}
	s.table, err = whole.Slice(strides(s.steps[:len(whole.Dims())]))
	if err != nil {
		return nil, err
	}
	s.array, err = s.cut(lead)
	if err != nil || lead.Array.WorldAxes() == nil {
		return s, err
	}
	// The image as the file has it knows its place, and one with masked cells does not.
	image, err := lead.Array.Slice(strides(s.steps))
	if err != nil {
		return nil, err
	}
	s.world = image.WorldAxes()
	if sky := image.World().Sky; sky != nil {
		s.frame = sky.Frame
	}
	return s, nil
}

// withoutFilter returns the table that strides can be taken in. A line of records
// passes over the rows that the filter drops, but a map has to leave room for them.
func (p *plan) withoutFilter(ctx context.Context, lead *model.Column) (*model.Table, error) {
	if len(longAmong(lead.Array.Dims())) > 1 {
		return p.table.Masked()
	}
	t, err := p.table.AsGrid(ctx)
	if err == nil && t.Rows() == 0 {
		return nil, p.refuse("no row meets the condition, so there is nothing to draw")
	}
	return t, err
}

// strides returns the slice that takes the given steps.
func strides(steps []int64) string {
	terms := make([]string, len(steps))
	for i, step := range steps {
		terms[i] = fmt.Sprintf("::%d", step)
	}
	return strings.Join(terms, ",")
}

// cut returns the sample of one of the whole table's columns.
func (s *sample) cut(c *model.Column) (*model.Array, error) {
	sampled, err := s.table.Column(c.Name)
	if err != nil {
		return nil, err
	}
	// The dimensions after the table's own are those of a vector column's cell.
	if inner := s.steps[len(s.table.Dims()):]; len(inner) > 0 {
		return sampled.Array.Slice("...," + strides(inner))
	}
	return sampled.Array, nil
}

// read returns the values of [sample.cut].
func (s *sample) read(ctx context.Context, c *model.Column) ([]float64, error) {
	a, err := s.cut(c)
	if err != nil {
		return nil, err
	}
	return readReals(ctx, a)
}

// longAmong returns the positions of the dimensions that are longer than 1.
func longAmong(dims []model.Dim) (long []int) {
	for i, d := range dims {
		if d.Len > 1 {
			long = append(long, i)
		}
	}
	return long
}

// longDims returns the positions of the one or two dimensions to draw a column along.
func (p *plan) longDims(c *model.Column) ([]int, error) {
	dims := c.Array.Dims()
	if empty := slices.IndexFunc(dims, func(d model.Dim) bool { return d.Len == 0 }); empty >= 0 {
		return nil, p.refuse("%q has nothing to draw: its dimension %s is empty", c.Name, dims[empty].Name)
	}
	long := longAmong(dims)
	if len(long) == 0 {
		return nil, p.refuse("the selection of %q is a single value, and a picture needs one or two dimensions", c.Name)
	}
	if len(long) <= 2 {
		return long, nil
	}
	var sizes, surplus []string
	for _, i := range long {
		sizes, surplus = append(sizes, fmt.Sprintf("%s=%d", dims[i].Name, dims[i].Len)), append(surplus, dims[i].Name+"=0")
	}
	return nil, p.refuse("%q has %d dimensions (%s), and a picture one or two: fix the others, as with --slice %s",
		c.Name, len(long), strings.Join(sizes, ", "), strings.Join(surplus[:len(long)-2], ","))
}

// readReals returns all of an array as [reals]. Being one scan, it decodes each chunk once.
func readReals(ctx context.Context, a *model.Array) ([]float64, error) {
	var part []float64
	values := make([]float64, 0, a.Len())
	err := a.Scan(ctx, func(_ int64, v *value.Values) {
		part = reals(a, v, part)
		values = append(values, part...)
	})
	return values, err
}

// reals returns some of an array's values, with nulls as NaN and times as seconds
// from 1970 of their calendar. It uses dst's memory if that is long enough.
func reals(a *model.Array, v *value.Values, dst []float64) []float64 {
	dst = v.Float64s(a.Type(), dst)
	if dates := a.Dates(); dates != nil {
		for i, x := range dst {
			dst[i] = secondsOf(dates, x)
		}
	}
	return dst
}

func secondsOf(dates *calendar.Axis, x float64) float64 {
	return float64(dates.Epoch.Seconds) + float64(dates.Epoch.Nanos)/1e9 + x*dates.Step.Seconds()
}

// axes returns the best positions that there are along each long dimension.
func (s *sample) axes(ctx context.Context) ([]sampledAxis, error) {
	var axes []sampledAxis
	for _, i := range s.long {
		x, err := s.readAxis(ctx, i)
		if err != nil {
			return nil, err
		}
		if x.isIndex() {
			x = s.inWorld(x, i)
		}
		axes = append(axes, x)
	}
	return axes, nil
}

func (s *sample) readAxis(ctx context.Context, i int) (sampledAxis, error) {
	x := sampledAxis{dim: s.array.Dims()[i]}
	coordinate, err := s.coordinate(i)
	if err != nil {
		return x, err
	}
	if isReal(coordinate.AsColumn()) {
		values, err := readReals(ctx, coordinate)
		if err != nil {
			return x, err
		}
		if isLongitude(coordinate) {
			unwrap(values)
		}
		if monotonic(values) {
			x.Axis, x.coordinate = Axis{Quantity: quantityOf(coordinate), Values: values}, coordinate
			return x, nil
		}
	}
	x.Quantity = Quantity{Label: withUnit(x.dim.Name, "position in the selection"), Scale: Index}
	for j := range x.dim.Len {
		x.Values = append(x.Values, float64(j*s.steps[i]))
	}
	return x, nil
}

// coordinate returns that of a dimension of the array: one that the user names, the
// dimension's own, or its indices.
func (s *sample) coordinate(i int) (*model.Array, error) {
	dim := s.array.Dims()[i]
	if i >= len(s.table.Dims()) {
		return s.array.Coordinate(dim.Name)
	}
	for _, c := range s.table.Given() {
		if c.Role == model.RoleAuxiliary && slices.Equal(c.Array.Dims(), []model.Dim{dim}) {
			return c.Array, nil
		}
	}
	return s.table.Axis(i).Array, nil
}

// remarks returns what a subtitle must say of the sampling.
func (s *sample) remarks() []string {
	if slices.Max(s.steps) == 1 {
		return nil
	}
	var steps []string
	for _, i := range s.long {
		steps = append(steps, display.Thousands(s.steps[i]))
	}
	return []string{"sampled 1 in " + strings.Join(steps, " × ")}
}
