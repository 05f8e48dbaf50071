package checkpoint

import (
	"bytes"
	"context"
	"encoding/json"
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
	all, err := gatherValues(ctx, cfg.comm, slices.Insert(mine, 0, target), err)
	if err != nil {
		return nil, err
	}
	if err := compareDeclarations(path, all); err != nil {
		return nil, err
	}
	p, err := assemble(path, entries, all, cfg)
	if err := ranks.Agree(ctx, cfg.comm, err); err != nil {
		return nil, err
	}
	for i, e := range entries {
		if e.spread.kind == spreadBox {
			if err := checkCover(boxesOf(all, i), e.shape); err != nil {
				return nil, about(path, e.Item, err)
			}
		}
	}
	return p, nil
}

// gatherValues is ranks.Gather for a value of any type. The type's name goes
// first, since JSON would take the values of some other calls for a T.
func gatherValues[T any](ctx context.Context, c comm.Comm, value T, err error) ([]T, error) {
	kind := fmt.Appendf(nil, "%T ", value)
	var message []byte
	if err == nil {
		message, err = json.Marshal(value)
	}
	messages, err := ranks.Gather(ctx, c, slices.Concat(kind, message), err)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(messages))
	for rank, message := range messages {
		if text, ok := bytes.CutPrefix(message, kind); !ok || json.Unmarshal(text, &values[rank]) != nil {
			return nil, errkind.Errorf(ErrInvalid, "rank %d is in another collective call: all ranks must make the same calls in the same order", rank)
		}
	}
	return values, nil
}

// compareDeclarations gives every rank the same result. The first declaration
// of a rank counts the others.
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

func boxesOf(all [][]declaration, item int) []box {
	boxes := make([]box, len(all))
	for rank := range all {
		boxes[rank] = all[rank][item+1].Box
	}
	return boxes
}

// assemble builds the header, which comes out the same on every rank.
func assemble(path string, entries []*entry, all [][]declaration, cfg config) (*plan, error) {
	p, b := &plan{}, &headerBuilder{dimIDs: map[string]int{}}
	for i, e := range entries {
		if e.attr != nil {
			b.header.Attrs = append(b.header.Attrs, e.encoded...)
			continue
		}
		part, err := e.findPart(all, i, cfg.comm)
		if err != nil {
			return nil, about(path, e.Item, err)
		}
		a := &array{Item: e.Item, columns: e.columns, part: part}
		if a.regions, err = e.addTo(b); err != nil {
			return nil, about(path, e.Item, err)
		}
		p.arrays = append(p.arrays, a)
	}
	var err error
	if p.layout, err = b.finish(cfg.minChunk); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}
