package gridded

import (
	"context"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// maxLongitudes bounds the axes that are unwrapped, since that is done in memory.
// It allows for a step of under 3 m round the globe.
const maxLongitudes = 1 << 24

// unwrapLongitudes makes the longitudes of a selection across the seam run on, as
// those of an axis must (CF 1.11, section 1.3). Their cell bounds move with them.
func (p *planner) unwrapLongitudes(ctx context.Context) error {
	for _, v := range p.Vars {
		a := v.source.Decoded()
		if !a.IsDimensionCoordinate() || len(v.Dims) != 1 || a.Measures() != cf.Longitude || a.Len() > maxLongitudes {
			continue
		}
		joined := len(a.Indices(0).Runs) > 1
		if a.IsWhole() && !joined { // a copy stays as the file has it
			continue
		}
		stored, err := readAll(ctx, a)
		if err != nil {
			return err
		}
		degrees := slices.Clone(stored)
		coord.Unwrap(degrees)
		if coord.IsMonotonic(stored) && !joined || !coord.IsMonotonic(degrees) || slices.Equal(degrees, stored) {
			continue
		}
		v.Array = inMemory(a, degrees)
		for _, name := range cf.BoundsOf(a.Attrs()) {
			if err := moveBounds(ctx, p.target(v, name), v.Dims[0], degrees); err != nil {
				return err
			}
		}
	}
	return nil
}

// moveBounds puts each cell's bounds, if there are any, beside its longitude.
func moveBounds(ctx context.Context, bounds *Var, dim model.Dim, centres []float64) error {
	if bounds == nil || len(bounds.Dims) != 2 || !slices.Contains(bounds.Dims, dim) {
		return nil
	}
	a := bounds.source.Decoded()
	if a.Type().Kind != value.Number || !value.IsReal(a.Type().Number) || a.Len() > 4*maxLongitudes {
		return nil
	}
	edges, err := readAll(ctx, a)
	if err != nil {
		return err
	}
	for i := range edges {
		cell := i / (len(edges) / len(centres))
		if bounds.Dims[0] != dim {
			cell = i % len(centres)
		}
		edges[i] = coord.Near(edges[i], centres[cell])
	}
	bounds.Array = inMemory(a, edges)
	return nil
}

func readAll(ctx context.Context, a *model.Array) (all []float64, err error) {
	err = a.Scan(ctx, func(_ int64, v *value.Values) { all = append(all, v.Float64s(a.Type(), nil)...) })
	return all, err
}

// inMemory returns an array like another, with other values. It lacks the
// attributes that code those, such as a valid range that the new ones would leave.
func inMemory(like *model.Array, values []float64) *model.Array {
	number, data := datatype.Float64, rawbytes.Of(values)
	if like.Type().Number == datatype.Float32 {
		singles := make([]float32, len(values))
		narrow(singles, values)
		number, data = datatype.Float32, rawbytes.Of(singles)
	}
	v := &model.Variable{
		Name: like.Name(), Attrs: like.Attrs().Without(model.CodingAttrs...), Dims: like.Dims(), Type: number,
		Storage: &storage.Memory{Block: storage.Block{Data: data}, Shape: like.Shape(), Size: number.Size()},
	}
	ds := model.NewDataset(model.Header{Name: like.Dataset().Header().Name, Coordinates: true, Vars: []*model.Variable{v}})
	return ds.ArrayOf(v)
}
