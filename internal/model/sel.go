package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/value"
)

// maxRuns is the most separate stretches that a selection may take along an axis.
const maxRuns = 1000

// Sel chooses indices by coordinate: "lat=-15:15,lon=136,time=1981-12-31". A
// range is inclusive; one value takes the nearest and drops the dimension.
func (a *Array) Sel(ctx context.Context, text string) (*Array, error) {
	return a.sel(ctx, text, a.auxiliaries())
}

func (a *Array) sel(ctx context.Context, text string, auxiliaries []*Variable) (*Array, error) {
	seen := map[string]bool{}
	for _, item := range splitTerms(text) {
		name, term, ok := cutName(item)
		if !ok || term == "" {
			return nil, a.wrap(Errorf(ErrSelection, "%q is neither NAME=VALUE nor NAME=LOW:HIGH; the dimensions are %s",
				item, describeDims(a.Dims())))
		}
		if seen[name] {
			return nil, a.wrap(Errorf(ErrSelection, "%q is selected twice", name))
		}
		seen[name] = true
		coordinate, at, err := a.selector(name, auxiliaries)
		if err != nil {
			return nil, a.wrap(err)
		}
		if a, err = a.selAxis(ctx, coordinate, at, term); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// selector returns the decoded 1-D coordinate of a name, and the axis that it lies along.
func (a *Array) selector(name string, auxiliaries []*Variable) (*Array, int, error) {
	decoded := a.with(func(c *selection) { c.raw = false })
	c := decoded.coordinateNamed(name, auxiliaries)
	if v := a.ds.find(a.v.Fields, name); v != nil {
		c = decoded.field(v)
	}
	if c == nil {
		return nil, 0, Errorf(ErrSelection, "%w", notFound("coordinate", name, append(a.coordinateNames(auxiliaries), namesOf(a.v.Fields)...)))
	}
	along := slices.IndexFunc(c.axes, func(x axis) bool { return !x.dropped })
	switch {
	case c.err != nil:
		return nil, 0, c.err
	case along < 0:
		return nil, 0, Errorf(ErrSelection, "%q has only one value here, so there is nothing to select from", name)
	case c.index:
		return nil, 0, Errorf(ErrSelection, "dimension %q has no coordinates: --slice '%s=…' chooses by index, from 0 to %d",
			name, name, c.Len()-1)
	case len(c.Dims()) > 1:
		return nil, 0, Errorf(ErrSelection, "coordinate %q varies along %s, so it selects no box: use --slice", name, describeDims(c.Dims()))
	case along >= len(c.axes)-c.cell:
		return nil, 0, Errorf(ErrSelection, "column %q now lies within one row, so it selects no rows", name)
	case c.Type().Kind != Text && (!value.IsReal(c.Type().Number) || c.Type().Cell() != 1):
		return nil, 0, Errorf(ErrSelection, "%q holds values of type %v, which have no order", name, c.Type())
	}
	return c, slices.IndexFunc(a.axes, func(x axis) bool { return !x.dropped && x.dim == c.axes[along].dim }), nil
}

// A pick is the positions that a term of a selection takes.
type pick struct {
	runs   []grid.Run
	single bool
	note   string
}

func (a *Array) selAxis(ctx context.Context, coordinate *Array, at int, term string) (*Array, error) {
	choose := pickByValue
	if coordinate.Type().Kind == Text {
		choose = pickByText
	}
	p, err := choose(ctx, coordinate, term)
	if err != nil {
		return nil, err
	}
	if len(p.runs) > maxRuns {
		return nil, coordinate.wrap(Errorf(ErrSelection, "its values are not in order, and %s takes over %d separate stretches", term, maxRuns))
	}
	return a.with(func(c *selection) {
		c.axes = slices.Clone(c.axes)
		c.axes[at] = c.axes[at].pick(p.runs...)
		c.axes[at].dropped = p.single
		if p.note != "" {
			c.notes = append(slices.Clip(c.notes), fmt.Sprintf("%s=%s: %s", plain(coordinate.Name()), term, p.note))
		}
	}), nil
}

// pickByText takes the first string that equals the term, blanks aside.
func pickByText(ctx context.Context, coordinate *Array, term string) (pick, error) {
	p := pick{single: true}
	var seen []string
	err := coordinate.Scan(ctx, func(first int64, v *Values) {
		for i := 0; i < v.Len && p.runs == nil; i++ {
			text := strings.TrimSpace(string(v.Bytes(i)))
			if text == term {
				p.runs = []grid.Run{grid.Range(first+int64(i), 1)}
			} else if len(seen) < maxListed {
				seen = append(seen, text)
			}
		}
	})
	if err == nil && p.runs == nil {
		err = coordinate.wrap(Errorf(ErrSelection, "none of its %d values is %q; they start with %s", coordinate.Len(), term, listNames(seen)))
	}
	return p, err
}
