package reduce

import (
	"context"
	"math"
	"strings"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// weights give each row of a table its share in a mean or a sum.
type weights struct {
	column      *model.Column
	description string
	// radians, if not zero, is the unit of a column of latitudes, whose cosines are the weights.
	radians float64
}

func (r *reduction) weigh(t *model.Table, required bool) (*weights, error) {
	if r.Weight == "" {
		return nil, nil
	}
	w, err := findWeights(t, r.Weight)
	if err != nil && !required {
		return nil, nil
	}
	return w, err
}

func findWeights(t *model.Table, name string) (*weights, error) {
	if name == ByArea {
		latitudes := t.Marked(cf.Latitude)
		// A rotated grid is regular in its own latitudes, so their cosines are its areas.
		_, columns := t.Axes()
		for _, c := range columns {
			if c.Array.Measures() == cf.Latitude {
				latitudes = c
			}
		}
		if latitudes == nil {
			return nil, inTable(t, invalid("weights by area need latitudes, and no coordinate is marked as those: name a variable of weights"))
		}
		w := &weights{latitudes, "the cosine of " + latitudes.Name, math.Pi / 180}
		if strings.HasPrefix(strings.ToLower(latitudes.Units), "rad") {
			w.radians = 1
		}
		return w, nil
	}
	c, err := t.Lookup(name)
	switch {
	case err != nil:
		return nil, err
	case c == nil:
		return nil, inTable(t, errkind.Errorf(errkind.ErrNotFound, "there is no variable %q to take weights from", name))
	case c.Type.Kind != value.Number || !value.IsReal(c.Type.Number) || c.Type.Cell() != 1:
		return nil, c.Array.Fail(errkind.ErrSelection, "values of type %v cannot be weights", c.Type)
	}
	return &weights{column: c, description: c.Name}, nil
}

// read returns the weights of some rows, and their strides along each dimension of
// those. A weight that is missing is NaN.
func (w *weights) read(ctx context.Context, rows grid.Region, s *scratch) (strides []int64, err error) {
	a, along := w.column.Part(rows)
	a = a.Decoded()
	if err := a.ReadBox(ctx, &s.weightValues, nil); err != nil {
		return nil, err
	}
	s.weights = s.weightValues.Float64s(a.Type(), s.weights)
	for i := 0; w.radians != 0 && i < len(s.weights); i++ {
		s.weights[i] = math.Cos(s.weights[i] * w.radians)
	}
	shape := rows.Shape()
	for dim := range shape {
		if !along[dim] {
			shape[dim] = 1
		}
	}
	strides = grid.DenseStrides(shape, 1)
	for dim := range strides {
		if !along[dim] {
			strides[dim] = 0
		}
	}
	return strides, nil
}
