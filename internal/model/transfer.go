package model

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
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
		if err := readView(ctx, t.view, t.memory, 0); err != nil {
			return err
		}
	}
	return nil
}

// A stride is one level of a strided copy.
type stride struct{ n, file, memory int64 }

// plan returns a transfer for each way to take one run from every axis.
func (l *layout) plan(ctx context.Context, d *Dataset, axes []axis) ([]transfer, error) {
	r, err := l.source.reader(ctx, d)
	if err != nil {
		return nil, err
	}
	var transfers []transfer
	var descend func(i int, levels []stride, offset, origin, pitch int64) error
	descend = func(i int, levels []stride, offset, origin, pitch int64) error {
		if i < 0 {
			t, err := l.transfer(r, slices.Clone(levels), offset, origin)
			transfers = append(transfers, t)
			return err
		}
		for _, part := range axes[i].runs {
			deeper := levels
			if part.n > 1 {
				deeper = append(deeper, stride{part.n, part.step * l.strides[i], pitch})
			}
			if err := descend(i-1, deeper, offset+part.start*l.strides[i], origin, pitch*axes[i].n); err != nil {
				return err
			}
			origin += part.n * pitch
		}
		return nil
	}
	err = descend(len(axes)-1, nil, l.offset, 0, l.size)
	return transfers, err
}

// transfer builds the two datatypes of a strided copy. A filetype must ascend,
// so reversing and transposing fall to the memory type.
func (l *layout) transfer(r io.ReaderAt, levels []stride, offset, origin int64) (transfer, error) {
	for i, s := range levels {
		if s.file < 0 {
			offset, origin = offset+(s.n-1)*s.file, origin+(s.n-1)*s.memory
			levels[i] = stride{s.n, -s.file, -s.memory}
		}
	}
	slices.SortStableFunc(levels, func(a, b stride) int { return cmp.Compare(a.file, b.file) })
	file, err := datatype.Contiguous(l.units, l.unit)
	memory := file
	for i := 0; err == nil && i < len(levels); i++ {
		if file, err = datatype.HVector(levels[i].n, 1, levels[i].file, file); err == nil {
			memory, err = datatype.HVector(levels[i].n, 1, levels[i].memory, memory)
		}
	}
	if err != nil {
		return transfer{}, err
	}
	view, err := fileview.New(r, offset, l.unit, file, l.rep)
	return transfer{view, segment.Buffer{Origin: origin, Type: memory, Count: 1}, r, offset, file}, err
}

// readView fills dst. The source's size was checked, so an early end means
// that it has shrunk, or that a container promised more than it holds.
func readView(ctx context.Context, v *fileview.View, dst segment.Buffer, offset int64) error {
	n, err := v.ReadAt(ctx, dst, offset)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) && n == dst.Count*dst.Type.Size():
		return nil
	case errors.Is(err, io.EOF):
		return Errorf(ErrTruncated, "the file ends before its values do: it is truncated")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, mmapio.ErrTruncated):
		return Errorf(ErrTruncated, "%w", err)
	}
	return err
}
