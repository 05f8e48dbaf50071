package storage

import (
	"context"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
)

// Memory is an array whose elements lie in a block, in C order.
type Memory struct {
	Block Block
	Shape []int64
	Size  int64 // of an element
}

// Layout implements [Array].
func (m *Memory) Layout() Layout {
	l := Layout{Cheap: true, Nullable: len(m.Block.Valid) > 0}
	if m.Block.Items != nil {
		l.ItemBytes = m.Block.Items.bytes()/max(int64(len(m.Block.Data))/ReferenceSize, 1) + 1
	}
	return l
}

// Read implements [Array].
func (m *Memory) Read(_ context.Context, r Request) error {
	src := dense{Block: &m.Block, size: m.Size, strides: grid.DenseStrides(m.Shape, 1)}
	if m.Block.Items != nil {
		src.items = new(sync.Mutex)
	}
	return r.answer(&src, r.Region)
}

// Counting is the one-dimensional array whose elements are their own indices, as int64s.
type Counting struct{}

// Layout implements [Array].
func (Counting) Layout() Layout { return Layout{Cheap: true} }

// Read implements [Array].
func (Counting) Read(_ context.Context, r Request) error {
	for _, t := range r.Targets {
		values, at := rawbytes.As[int64](t.Block.Data), t.Origin
		for _, run := range r.Region[0].Runs {
			for i := range run.N {
				values[at] = run.Start + i*run.Step
				at += t.Strides[0]
			}
		}
	}
	return nil
}

// Transposed returns the array whose dimension i is a's dimension order[i].
func Transposed(a Array, order []int) Array {
	if slices.IsSorted(order) {
		return a
	}
	if s, ok := a.(*Strided); ok {
		return &Strided{s.Source, s.Offset, permuted(s.Shape, order), permuted(s.Strides, order)}
	}
	return &transposed{a, order}
}

func permuted[S ~[]T, T any](values S, order []int) S {
	out := make(S, len(order))
	for i, from := range order {
		out[i] = values[from]
	}
	return out
}

type transposed struct {
	inner Array
	order []int
}

func (t *transposed) Layout() Layout {
	l := t.inner.Layout()
	if l.Grid != nil {
		l.Grid = permuted(l.Grid, t.order)
	}
	return l
}

func (t *transposed) Read(ctx context.Context, r Request) error {
	inverse := make([]int, len(t.order))
	for i, from := range t.order {
		inverse[from] = i
	}
	r.Region, r.Targets = permuted(r.Region, inverse), slices.Clone(r.Targets)
	for i, target := range r.Targets {
		r.Targets[i].Strides = append(permuted(target.Strides, inverse), target.Strides[len(inverse):]...)
	}
	return t.inner.Read(ctx, r)
}

// Joined returns the array whose elements are the rows of a's last dimension,
// which has so many one-byte elements: characters as strings.
func Joined(a Array, width int64) Array { return &joined{a, width} }

type joined struct {
	inner Array
	width int64
}

func (j *joined) Layout() Layout {
	l := j.inner.Layout()
	if l.Grid != nil {
		l.Grid = l.Grid[:len(l.Grid)-1]
	}
	return l
}

func (j *joined) Read(ctx context.Context, r Request) error {
	if j.width == 0 {
		return nil
	}
	r.Region, r.Targets = append(slices.Clip(r.Region), grid.All(j.width)), slices.Clone(r.Targets)
	for i := range r.Targets {
		t := &r.Targets[i]
		strides := make([]int64, 0, len(t.Strides)+1)
		for _, stride := range t.Strides {
			strides = append(strides, stride*j.width)
		}
		t.Units, t.Origin, t.Strides = 1, t.Origin*j.width, append(strides, 1)
	}
	return j.inner.Read(ctx, r)
}
