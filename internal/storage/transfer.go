package storage

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// A transfer is one copy from a view into memory.
type transfer struct {
	view   *fileview.View
	memory segment.Buffer // without Data

	// What the view was made of.
	storage io.ReaderAt
	offset  int64
	file    *datatype.Type
}

func runTransfers(ctx context.Context, transfers []transfer, dst []byte) error {
	for _, t := range transfers {
		t.memory.Data = dst
		if err := readView(ctx, t.view, t.memory, 0, nil); err != nil {
			return err
		}
	}
	return nil
}

// plan returns a transfer for each way to take one leg from every dimension of a
// region. The origin and the strides place its values in memory, as a Target's do.
func (f *flat) plan(ctx context.Context, region grid.Region, origin int64, strides []int64) ([]transfer, error) {
	r, err := f.source.reader(ctx, f.resources)
	if err != nil {
		return nil, err
	}
	legs := make([][]leg, len(region))
	for dim, x := range region {
		legs[dim] = legsOf(x, f.strides[dim], strides[dim]*f.size)
	}
	var transfers []transfer
	var descend func(dim int, levels []*leg, offset, origin int64) error
	descend = func(dim int, levels []*leg, offset, origin int64) error {
		if dim < 0 {
			t, err := f.transfer(r, slices.Clone(levels), offset, origin)
			transfers = append(transfers, t)
			return err
		}
		for i := range legs[dim] {
			s, deeper := &legs[dim][i], levels
			if s.N > 1 {
				deeper = append(deeper, s)
			}
			if err := descend(dim-1, deeper, offset+s.offset, origin+s.origin); err != nil {
				return err
			}
		}
		return nil
	}
	err = descend(len(region)-1, nil, f.offset, origin*f.size)
	return transfers, err
}

// transfer builds the two datatypes of a copy. A filetype must ascend, so
// transposing falls to the memory type.
func (f *flat) transfer(r io.ReaderAt, levels []*leg, offset, origin int64) (transfer, error) {
	slices.SortStableFunc(levels, func(a, b *leg) int { return cmp.Compare(a.Src, b.Src) })
	file, err := datatype.Contiguous(f.units, f.unit)
	memory := file
	for i := 0; err == nil && i < len(levels); i++ {
		file, memory, err = levels[i].around(file, memory)
	}
	if err != nil {
		return transfer{}, err
	}
	view, err := fileview.New(r, offset, f.unit, file, f.rep)
	return transfer{view, segment.Buffer{Origin: origin, Type: memory, Count: 1}, r, offset, file}, err
}

var readAtReplacing = engine.ReadAtReplacing.(func(*fileview.View, context.Context, segment.Buffer, int64, *engine.Replacing) (int64, error))

// readView fills dst. The source's size was checked, so an early end means
// that it has shrunk, or that a container promised more than it holds.
func readView(ctx context.Context, v *fileview.View, dst segment.Buffer, offset int64, replacing *engine.Replacing) error {
	n, err := readAtReplacing(v, ctx, dst, offset, replacing)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) && n == dst.Count*dst.Type.Size():
		return nil
	case errors.Is(err, io.EOF):
		return errkind.Errorf(errkind.ErrTruncated, "the file ends before its values do: it is truncated")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, mmapio.ErrTruncated):
		return errkind.Errorf(errkind.ErrTruncated, "%w", err)
	}
	return err
}
