package join

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A choice is the joined dimension, in its order and with its part of the selection applied.
type choice struct {
	axis model.TableAxis
	// coordinate, unless nil, has the coordinates of all the inputs as they store them.
	coordinate *model.Variable
	// decoded has them in its place, if the inputs store them in differing ways.
	decoded *model.Array
}

func (j *joining) arrange(ctx context.Context) (c choice, err error) {
	total := j.starts[len(j.surveys)]
	c.axis = model.TableAxis{Dim: model.Dim{Name: j.along.name, Len: total, Unlimited: j.along.unlimited}, Indices: grid.All(total)}
	if j.along.key == "" {
		return c, nil
	}
	all, isStored, err := j.joinCoordinates(ctx, c.axis.Dim)
	if err != nil {
		return c, err
	}
	ds := model.NewDataset(model.Header{Name: j.name(), Coordinates: true, Vars: []*model.Variable{all}})
	if isStored {
		c.coordinate = all
	} else {
		c.decoded = ds.ArrayOf(all)
	}
	a, err := j.sorted(ctx, ds.ArrayOf(all).WithoutAttrs(j.request.IgnoreAttrs...))
	if err != nil {
		return c, err
	}
	ofDecoding := a.Notes() // which the inputs have given already
	for _, text := range j.along.terms {
		if a, err = a.SelOwn(ctx, strings.TrimSpace(text)); err != nil {
			return c, err
		}
	}
	_, region := a.Extent()
	c.axis.Indices, c.axis.Dropped = region[0], len(a.Dims()) == 0
	j.notes = append(j.notes, slices.DeleteFunc(a.Notes(), func(note string) bool { return slices.Contains(ofDecoding, note) })...)
	return c, j.noteDisorder(ctx, a)
}

// joinCoordinates returns the coordinates of all the inputs, in memory.
func (j *joining) joinCoordinates(ctx context.Context, dim model.Dim) (v *model.Variable, isStored bool, err error) {
	var inputs []int
	for input, s := range j.surveys {
		if s.empty == nil {
			inputs = append(inputs, input)
		}
	}
	first, err := j.open(ctx, inputs[0]) // which stays open for its attributes
	if err != nil {
		return nil, false, err
	}
	c := &column{joining: j, dim: dim}
	for c.table = range first.parts {
		at := slices.IndexFunc(first.parts[c.table], func(p model.Part) bool { return p.Key == j.along.key })
		if at >= 0 {
			c.part = first.parts[c.table][at]
			break
		}
	}
	if c.part.Array == nil {
		return nil, false, mismatch("%s has no coordinates along %q", j.surveys[inputs[0]].name, j.along.name)
	}
	if err := c.unify(inputs); err != nil {
		return nil, false, err
	}
	var all value.Values
	for _, input := range inputs {
		s := &j.surveys[input]
		own := s.stored
		if !c.keepsStored {
			own = s.coordinates
			if err := convert(own, c.formIn(input).typ, c.typ); err != nil {
				return nil, false, fmt.Errorf("%s: %q: %w", s.name, c.part.Array.Name(), err)
			}
		}
		all.AppendNumbers(own)
		s.coordinates, s.stored = nil, nil
	}
	return c.variableOf(model.Remembered(dim, c.typ, &all)), c.keepsStored, nil
}

// recounted returns timestamps as numbers from the epoch of the first input's, which
// is like. So they keep its calendar, and agree with their cell bounds. It returns nil
// for other coordinates, and if those numbers would not give the timestamps back.
func (c choice) recounted(ctx context.Context, like *model.Array) (*model.Variable, error) {
	if c.decoded == nil || c.decoded.Type().Kind != value.Time || c.decoded.Type().Unit != like.Type().Unit || like.Coding().Calendar == nil {
		return nil, nil
	}
	var v value.Values
	if err := c.decoded.Read(ctx, &v, 0, c.decoded.Len()); err != nil || v.Nulls > 0 {
		return nil, err
	}
	axis, instants := c.decoded.Type().TimeAxis(), make([]calendar.Instant, v.Len)
	for i, ticks := range v.Int64s(c.decoded.Type(), nil) {
		instants[i], _ = axis.InstantOfInt(ticks)
	}
	counted, exact := like.Counting(instants, c.axis.Dim)
	if !exact {
		return nil, nil
	}
	return counted, nil
}

// keysOf returns numbers that are in the order of an array's values, and NaN for a null.
func keysOf(ctx context.Context, a *model.Array) ([]float64, error) {
	var v value.Values
	if err := a.Read(ctx, &v, 0, a.Len()); err != nil {
		return nil, err
	}
	keys := v.Float64s(a.Type(), nil)
	first := slices.IndexFunc(keys, func(x float64) bool { return !math.IsNaN(x) })
	if a.Type().Kind == value.Time && first >= 0 { // a float64 cannot count the nanoseconds since 1970
		ticks := v.Int64s(a.Type(), nil)
		for i := range keys {
			if !v.IsNull(i) {
				keys[i] = 2*float64(ticks[i]>>1-ticks[first]>>1) + float64(ticks[i]&1)
			}
		}
	}
	return keys, nil
}

// sorted puts the coordinates in ascending order, or in descending order if that
// is how each input has them. Equal ones keep the order of the inputs, and missing ones come last.
func (j *joining) sorted(ctx context.Context, a *model.Array) (*model.Array, error) {
	if j.inputs.Sort != model.SortUsual && j.inputs.Sort != model.SortCoordinate {
		return a, nil
	}
	keys, err := keysOf(ctx, a)
	if err != nil {
		return nil, err
	}
	if j.eachDescends(keys) {
		for i := range keys {
			keys[i] = -keys[i]
		}
	}
	compare := func(x, y float64) int { return cmp.Compare(-y, -x) } // which puts NaNs last
	if slices.IsSortedFunc(keys, compare) {
		return a, nil
	}
	order := make([]int64, len(keys))
	for i := range order {
		order[i] = int64(i)
	}
	slices.SortFunc(order, func(i, k int64) int { return cmp.Or(compare(keys[i], keys[k]), cmp.Compare(i, k)) })
	var runs []grid.Run
	for _, index := range order {
		runs = grid.AppendIndex(runs, index)
	}
	return a.Take(0, coord.Pick{Runs: runs}), nil
}

func (j *joining) eachDescends(keys []float64) bool {
	descends := false
	for input := range j.surveys {
		own := keys[j.starts[input]:j.starts[input+1]]
		if len(own) > 1 && !(own[0] > own[len(own)-1]) {
			return false
		}
		descends = descends || len(own) > 1
	}
	return descends
}

// noteDisorder points out where two inputs have the same coordinate, or where the
// coordinates turn round between two.
func (j *joining) noteDisorder(ctx context.Context, a *model.Array) error {
	keys, err := keysOf(ctx, a)
	if err != nil {
		return err
	}
	_, region := a.Extent()
	direction := 1.0
	if j.inputs.Sort != model.SortName && j.inputs.Sort != model.SortGiven && len(keys) > 0 && keys[0] > keys[len(keys)-1] {
		direction = -1
	}
	for i := 1; i < len(keys); i++ {
		step := direction * (keys[i] - keys[i-1])
		before, after := j.inputAt(region[0].At(int64(i-1))), j.inputAt(region[0].At(int64(i)))
		if before == after || !(step <= 0) {
			continue
		}
		var v value.Values
		if err := a.Read(ctx, &v, int64(i), 1); err != nil {
			return err
		}
		text := cell.Append(nil, a.Type(), &v, 0, 0)
		note := fmt.Sprintf("%s and %s both have %s %s, and both are kept", j.surveys[before].name, j.surveys[after].name, a.Name(), text)
		if step < 0 {
			note = fmt.Sprintf("%s runs backwards at %s, from %s to %s", a.Name(), text, j.surveys[before].name, j.surveys[after].name)
		}
		j.notes = append(j.notes, note)
		break
	}
	return nil
}
