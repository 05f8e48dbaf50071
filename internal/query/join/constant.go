package join

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/parallel"
)

// isConstantPart reports whether a file is one of a series, but some of its tables do not vary along that.
func (j *joining) isConstantPart(ctx context.Context, ds *model.Dataset, tables []*model.Table) bool {
	if j.inputs.Dim != "" || !ds.Header().Coordinates || slices.ContainsFunc(tables, isOfSeries) {
		return false
	}
	usual, err := ds.Select(ctx, model.Selection{Group: j.request.Group})
	return err == nil && isOfSeries(usual)
}

func isOfSeries(t *model.Table) bool {
	return unlimitedAxis(t) >= 0 || timeAxis(t) >= 0 || t.Marked(cf.Time) != nil
}

// constant returns the first input's tables, for variables that lack the joined
// dimension, such as a grid's latitudes. The other inputs must have the same values.
func (j *joining) constant(ctx context.Context) ([]*model.Table, error) {
	first, err := j.open(ctx, 0) // which stays open
	if err != nil {
		return nil, err
	}
	j.pool.belongTo(first.dataset)
	want, err := first.digests(ctx)
	if err != nil {
		return nil, err
	}
	err = parallel.Wait(ctx, len(j.inputs.Names)-1, j.inputs.AtOnce(), func(i int) error {
		o, err := j.open(ctx, i+1)
		if err != nil {
			return err
		}
		defer j.pool.release(o)
		got, err := o.digests(ctx)
		if err != nil || slices.Equal(got, want) {
			return err
		}
		err = mismatch("%s does not match %s: the chosen variables differ, but have no unlimited dimension and no time to be joined along",
			o.dataset.Header().Name, first.dataset.Header().Name)
		return errkind.WithHint(err, "join DIM", "names a dimension, or makes a new one")
	})
	return slices.Clone(first.tables), err
}

// digests returns those of an input's parts, less the ones that only attributes name.
func (o *opened) digests(ctx context.Context) (sums [][16]byte, err error) {
	for _, p := range slices.Concat(o.parts...) {
		if p.Linked {
			continue
		}
		sum, err := digest(ctx, p.Array)
		if err != nil {
			return nil, o.dataset.Outcome(err)
		}
		sums = append(sums, sum)
	}
	return sums, o.dataset.Outcome(nil)
}
