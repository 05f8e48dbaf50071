package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/ranks"
)

// A plan is a checkpoint that all ranks have agreed to write.
type plan struct {
	*layout
	arrays []*array
}

// newPlan is collective, and writes nothing.
func newPlan(ctx context.Context, path string, items []Item, cfg config) (*plan, error) {
	entries := make([]*entry, len(items))
	mine := make([]declaration, len(items))
	var err error
	for i := 0; i < len(items) && err == nil; i++ {
		entries[i] = &entry{Item: &items[i]}
		err = about(path, &items[i], entries[i].declare(ctx, cfg.comm))
		mine[i] = entries[i].declaration
	}
	target := declaration{Summary: fmt.Sprintf("%d items for %q", len(items), filepath.Base(path))}
	places, err := decide(ctx, cfg.comm, slices.Insert(mine, 0, target), err, func(all [][]declaration) ([][]rowRange, error) {
		if err := compareDeclarations(path, all); err != nil {
			return nil, err
		}
		return placeParts(path, entries, all)
	})
	if err != nil {
		return nil, err
	}
	p, err := assemble(path, entries, places, cfg)
	if err := ranks.Agree(ctx, cfg.comm, err); err != nil {
		return nil, err
	}
	return p, nil
}

// decide is ranks.Decide with this package's kinds of error.
func decide[Q, A any](ctx context.Context, c comm.Comm, question Q, err error, answer func([]Q) ([]A, error)) (A, error) {
	result, err := ranks.Decide(ctx, c, question, err, answer)
	if errors.Is(err, ranks.ErrOutOfStep) {
		err = errkind.Errorf(ErrInvalid, "%w", err)
	}
	return result, err
}

// compareDeclarations relies on the first declaration of a rank, which counts the others.
func compareDeclarations(path string, all [][]declaration) error {
	for rank, theirs := range all {
		for i, first := range all[0] {
			switch d := theirs[i]; {
			case d.Summary != first.Summary:
				return errkind.Errorf(ErrInvalid, "%s: the ranks must save the same items, but rank 0 has %s and rank %d has %s", path, first.Summary, rank, d.Summary)
			case !slices.Equal(d.Attrs, first.Attrs):
				return errkind.Errorf(ErrInvalid, "%s: ranks 0 and %d have different attribute values for %s", path, rank, d.Summary)
			case !slices.Equal(d.Values, first.Values):
				return errkind.Errorf(ErrInvalid, "%s: ranks 0 and %d overlap with different values in %s: give each its part by WithBox, WithDarray or WithRows", path, rank, d.Summary)
			}
		}
	}
	return nil
}

// placeParts checks that the boxes of each entry cover it exactly, and returns
// for each rank where its rows lie in each entry.
func placeParts(path string, entries []*entry, all [][]declaration) ([][]rowRange, error) {
	places := make([][]rowRange, len(all))
	for rank := range places {
		places[rank] = make([]rowRange, len(entries))
	}
	boxes, rows := make([]box, len(all)), make([]int64, len(all))
	for i, e := range entries {
		for rank, theirs := range all {
			boxes[rank], rows[rank] = theirs[i+1].Box, theirs[i+1].Rows
		}
		switch e.spread.kind {
		case spreadBox:
			if err := checkTiling(boxes, e.shape); err != nil {
				return nil, about(path, e.Item, err)
			}
		case spreadRows:
			for rank, place := range rowRanges(rows) {
				places[rank][i] = place
			}
		}
	}
	return places, nil
}

// assemble builds the header, which comes out the same on every rank.
func assemble(path string, entries []*entry, places []rowRange, cfg config) (*plan, error) {
	p, b := &plan{}, &headerBuilder{dimIDs: map[string]int{}}
	for i, e := range entries {
		if e.attr != nil {
			b.header.Attrs = append(b.header.Attrs, e.encoded...)
			continue
		}
		part, err := e.findPart(places[i], cfg.comm)
		if err != nil {
			return nil, about(path, e.Item, err)
		}
		a := &array{Item: e.Item, columns: e.columns, part: part}
		a.regions, err = e.addTo(b)
		if err != nil {
			return nil, about(path, e.Item, err)
		}
		p.arrays = append(p.arrays, a)
	}
	var err error
	p.layout, err = b.finish(cfg.minChunk)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}
