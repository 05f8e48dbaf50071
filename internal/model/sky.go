package model

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/coord"
	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
)

// applySky carries out the selection's Around and World, and returns what remains of the lead array.
func (t *Table) applySky(ctx context.Context, lead *Array) (*Array, error) {
	beside, names := t.auxiliaries(), slices.Clone(t.columnCoords)
	for _, a := range t.given {
		names = append(names, a.Name())
	}
	if t.records == nil {
		beside = append(beside, t.values...)
	}
	if t.sel.World {
		if err := t.addWorld(lead); err != nil {
			return nil, err
		}
	} else {
		t.unwritten = append(t.unwritten, t.ds.arraysOf(t.lead().worldVariables())...)
	}
	if t.sel.Around == nil {
		return lead, nil
	}
	return lead.around(ctx, *t.sel.Around, names, beside)
}

// selWorld carries out the terms of a selection that name a place on an image's
// sky. It returns the others, with each linear axis under the name of its coordinate.
func (a *Array) selWorld(system *wcs.System, terms []coord.Term) (chosen *Array, rest []coord.Term, err error) {
	seen := map[string]string{}
	for _, term := range terms {
		w := system.Axis(term.Name)
		switch {
		case w == nil && wcs.IsEquatorial(term.Name) && system.SkyRefusal() != nil:
			return nil, nil, a.wrap(system.SkyRefusal())
		case w == nil:
			rest = append(rest, term)
			continue
		case w.Refusal != nil:
			return nil, nil, a.wrap(w.Refusal)
		case seen[w.Name] != "":
			return nil, nil, a.Fail(errkind.ErrSelection, "%q is selected twice", term.Name)
		case !w.Celestial:
			rest, a = append(rest, coord.Term{Name: w.Name, Text: term.Text}), a.noting(w.Notes...)
		}
		seen[w.Name] = term.Text
	}
	if seen["ra"] == "" && seen["dec"] == "" {
		return a, rest, nil
	}
	place, err := wcs.ParsePlace(seen["ra"], seen["dec"])
	if err != nil {
		return nil, nil, a.wrap(err)
	}
	chosen, err = a.cutOut(system, place)
	return chosen, rest, err
}

// noting returns the array with more notes.
func (a *Array) noting(notes ...string) *Array {
	return a.with(func(s *selection) {
		for _, note := range notes {
			s.notes = append(slices.Clip(s.notes), s.label+": "+note)
		}
	})
}

// cutOut keeps those of the chosen pixels that lie in the smallest box that holds a
// place. A point's one pixel drops both dimensions.
func (a *Array) cutOut(system *wcs.System, place wcs.Place) (*Array, error) {
	sky := system.Sky
	box, meets := place.On(sky)
	if !meets {
		return nil, a.Fail(errkind.ErrEmpty, "%v lies outside the image, %s", place, sky.Whereabouts())
	}
	_, isPoint := place.(wcs.Point)
	axes := slices.Clone(a.axes)
	for i, at := range a.axesAlong(sky.Along[:]) {
		axes[at] = axes[at].pick(axes[at].between(box.First[i], box.Last[i])...)
		axes[at].dropped = axes[at].dropped || isPoint
		if axes[at].N == 0 {
			return nil, a.Fail(errkind.ErrEmpty, "%v lies at %s=%d:%d, which the slice leaves out", place, axes[at].dim.Name, box.First[i], box.Last[i]+1)
		}
	}
	return a.with(func(s *selection) { s.axes = axes }).noting(system.Axis("ra").Notes...), nil
}

// between returns the positions of the chosen indices from lo to hi, inclusive.
func (x axis) between(lo, hi int64) (positions []grid.Run) {
	offset := int64(0)
	for _, r := range x.Runs {
		near, far, step := lo-r.Start, hi-r.Start, r.Step
		if step < 0 {
			near, far, step = -far, -near, -step
		}
		first, last := (max(near, 0)+step-1)/step, min(far/step, r.N-1)
		if far >= 0 && first <= last {
			positions = append(positions, grid.Range(offset+first, last-first+1))
		}
		offset += r.N
	}
	return positions
}
