// Package join makes one table of the selections from many files.
//
// It first surveys every input, for its length along the joined dimension, its
// coordinates there, and the form of its values. The joined variables then open
// the inputs again as they are read, a few at a time. Their indices run through the
// inputs in the order of the names, so sorting and selecting only choose among those.
package join

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Request says what to take from each input.
type Request struct {
	model.Selection
	// Gridded takes variables of differing dimensions, and those that attributes name.
	Gridded bool
	// Apart takes variables of differing dimensions too, each as a table of its own.
	Apart bool
	// Names are those of further columns that will be looked up.
	Names []string
}

// Tables returns the tables that the request makes of one dataset.
func (r Request) Tables(ctx context.Context, ds *model.Dataset) ([]*model.Table, error) {
	if r.Gridded {
		return ds.SelectAll(ctx, r.Selection)
	}
	t, err := ds.Select(ctx, r.Selection)
	if !r.Apart || !errors.Is(err, errkind.ErrSelection) || len(r.Vars) == 0 {
		return []*model.Table{t}, err
	}
	var tables []*model.Table
	for _, name := range r.Vars {
		one := r.Selection
		one.Vars, one.AllAsValues = []string{name}, true
		more, err := ds.SelectAll(ctx, one) // the name may be a pattern
		if err != nil {
			return nil, err
		}
		tables = append(tables, more...)
	}
	return tables, nil
}

// A joining is a join in the making.
type joining struct {
	inputs  model.Inputs
	request Request
	pool    *pool
	along   dimension

	surveys []survey
	starts  []int64 // of each input along the joined dimension, and then its length
	notes   []string
}

// Join returns the tables that the inputs make together. They share one dataset,
// which the caller must close. An input in which the selection is empty is left out.
func Join(ctx context.Context, inputs model.Inputs, r Request) (tables []*model.Table, err error) {
	form := r.Times
	r.Times = value.TimesUTC
	j := &joining{inputs: inputs, request: r, pool: newPool(inputs)}
	defer func() {
		if err != nil {
			j.pool.Close()
		}
	}()
	if err := j.findDimension(ctx); err != nil {
		return nil, err
	}
	if j.along.isAbsent {
		tables, err = j.constant(ctx)
	} else {
		tables, err = j.join(ctx)
	}
	if err != nil {
		return nil, err
	}
	for i, t := range tables {
		tables[i] = t.WithTimes(form)
	}
	return tables, nil
}

func (j *joining) join(ctx context.Context) ([]*model.Table, error) {
	if err := j.surveyAll(ctx); err != nil {
		return nil, err
	}
	chosen, err := j.arrange(ctx)
	if err != nil {
		return nil, err
	}
	return j.derive(ctx, chosen)
}

// name stands for all the inputs in a message.
func (j *joining) name() string {
	first := j.surveys[0].name
	if len(j.surveys) == 1 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, len(j.surveys)-1)
}

func (j *joining) cuts() grid.Cuts { return grid.Cuts{Edges: slices.Compact(slices.Clone(j.starts))} }

// inputAt returns the input that holds an index of the joined dimension.
func (j *joining) inputAt(index int64) int {
	after, _ := slices.BinarySearch(j.starts, index+1)
	return after - 1
}

// used returns the inputs that hold some indices, the one with the first of them first.
func (j *joining) used(indices grid.Indices) []int {
	if indices.N == 0 {
		return []int{slices.IndexFunc(j.surveys, func(s survey) bool { return s.empty == nil })}
	}
	used, cuts := []int{j.inputAt(indices.At(0))}, j.cuts()
	for _, layer := range indices.Split(cuts) {
		if input := j.inputAt(cuts.Edges[layer.Chunk]); input != used[0] {
			used = append(used, input)
		}
	}
	return used
}

// derive makes the joined tables from those of the input that comes first.
func (j *joining) derive(ctx context.Context, c choice) ([]*model.Table, error) {
	used := j.used(c.axis.Indices)
	base, err := j.open(ctx, used[0]) // which stays open
	if err != nil {
		return nil, err
	}
	j.pool.belongTo(base.dataset)
	if err := j.checkAlike(used); err != nil {
		return nil, err
	}
	tables := slices.Clone(base.tables)
	for i, t := range base.tables {
		d := model.Derivation{Name: j.name(), Replaced: map[string]*model.Variable{}, Notes: j.notes}
		d.Axes, _ = t.Axes()
		switch at := j.along.axisOf(t); {
		case j.along.isNew:
			d.Axes = slices.Insert(d.Axes, 0, c.axis)
		case at < 0: // its variables do not vary along the dimension
			continue
		default:
			d.Gone, d.Axes[at] = []model.Dim{d.Axes[at].Dim}, c.axis
		}
		for _, p := range base.parts[i] {
			if p.Key == j.along.key && c.coordinate == nil {
				c.coordinate, err = c.recounted(ctx, p.Array)
				if err != nil {
					return nil, err
				}
			}
			if err := j.replace(&d, &column{joining: j, table: i, part: p, dim: c.axis.Dim}, used, c.coordinate); err != nil {
				return nil, err
			}
		}
		if !t.IsRecords() && t.AsArray().World() != nil && len(used) > 1 {
			d.Notes = append(slices.Clip(d.Notes), "the images are joined pixel by pixel, and the header is that of "+j.surveys[used[0]].name)
		}
		d.Sources = j.sources(c.axis.Dim)
		if tables[i], err = t.Derive(d); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// replace has a derivation put the joined variable in the place of a part, if that
// differs between the inputs.
func (j *joining) replace(d *model.Derivation, c *column, used []int, coordinate *model.Variable) error {
	var err error
	v, isCoordinate := coordinate, c.part.Key == j.along.key
	if v == nil || !isCoordinate {
		v, err = c.variable(used)
	}
	switch {
	case err == nil && isCoordinate && j.along.isNew:
		d.Axes[0].Labels, d.Replaced[c.part.Key] = v, nil
	case errors.Is(err, errkind.ErrMismatch) && c.part.Linked:
		d.Replaced[c.part.Key] = nil
		d.Notes = append(slices.Clip(d.Notes), err.Error()+"; it is left out")
	case err != nil:
		return err
	case v != nil:
		d.Replaced[c.part.Key] = v
	}
	return nil
}

// sources returns the name of the file that each index of the joined dimension lies in.
func (j *joining) sources(dim model.Dim) *model.Variable {
	c := &model.Computation{Dims: []model.Dim{dim}, Type: &value.Type{Kind: value.Text}}
	c.Compute = func(_ context.Context, region grid.Region, dst *value.Values) error {
		dst.Reset(region.Len())
		dst.Offsets = append(dst.Offsets, 0)
		for position := range region.Len() {
			dst.Data = append(dst.Data, j.surveys[j.inputAt(region[0].At(position))].name...)
			dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
		}
		return value.CheckOffsets(int64(len(dst.Data)))
	}
	return c.Named("source")
}
