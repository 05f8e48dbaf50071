package storage

import (
	"slices"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A dense array is decoded elements in memory.
type dense struct {
	*Block
	size    int64   // of an element
	start   []int64 // the index of its first element in each dimension; nil for zeros
	strides []int64 // in elements; nil if one element stands for all
	skipped int64   // bytes of the first elements that Data lacks
	items   *sync.Mutex
	// If train.N is over 1, Data holds so many arrays of this shape, train.Src elements
	// apart. The same part of each is wanted, train.Dst indices on along dimension along.
	train engine.Level
	along int
}

// An overlap is the chosen indices of each dimension that lie in a dense array.
type overlap [][]grid.Piece

// deliver copies what src holds of a request to a target.
func (c *copier) deliver(t *Target, src *dense, o overlap) error {
	levels := c.levels[:0]
	if train := src.train; train.N > 1 {
		levels = append(levels, engine.Level{N: train.N, Src: train.Src, Dst: train.Dst * t.Strides[src.along]})
	}
	return c.descend(t, src, o, 0, t.Origin, levels, 0)
}

// descend takes each piece of dimension dim in turn. Its levels count elements.
func (c *copier) descend(t *Target, src *dense, o overlap, dim int, to int64, levels []engine.Level, from int64) error {
	if dim == len(o) {
		c.levels = levels[:0]
		return c.box(t, src, len(o), to, from, levels)
	}
	var start, stride int64
	if src.start != nil {
		start = src.start[dim]
	}
	if src.strides != nil {
		stride = src.strides[dim]
	}
	for _, p := range o[dim] {
		deeper := levels
		if p.N > 1 {
			deeper = append(deeper, engine.Level{N: p.N, Src: p.Step * stride, Dst: t.Strides[dim]})
		}
		if err := c.descend(t, src, o, dim+1, to+p.Position*t.Strides[dim], deeper, from+(p.Start-start)*stride); err != nil {
			return err
		}
	}
	return nil
}

var (
	validity  = Member{Unit: datatype.Uint8, Units: 1}
	reference = Member{Unit: datatype.Int64, Units: 2}
)

// scaled returns levels that count elements as levels that count bytes.
func (c *copier) scaled(levels []engine.Level, src, dst int64) []engine.Level {
	c.bytes = c.bytes[:0]
	for _, l := range levels {
		c.bytes = append(c.bytes, engine.Level{N: l.N, Src: l.Src * src, Dst: l.Dst * dst})
	}
	return c.bytes
}

// box copies one strided box of elements, from element from to value to.
func (c *copier) box(t *Target, src *dense, rank int, to, from int64, levels []engine.Level) error {
	if len(src.Valid) > 0 {
		err := c.cells(&validity, t.Cell, nil, t.Strides[rank:], engine.Side{Data: t.Block.Valid, Origin: to},
			engine.Side{Data: src.Valid, Origin: from}, c.scaled(levels, 1, 1))
		if err != nil {
			return err
		}
	}
	size := t.Size()
	switch {
	case size == 0:
		return nil
	case src.items != nil:
		return c.boxWithItems(t, src, to, from, levels)
	}
	return c.cells(&t.Member, t.Cell, t.CellStrides, t.Strides[rank:], engine.Side{Data: t.Block.Data, Origin: to * size},
		engine.Side{Data: src.Data, Origin: from*src.size + t.Offset - src.skipped}, c.scaled(levels, src.size, size))
}

// cells adds the levels of a member's own dimensions, and copies. Without
// srcStrides every value of the cell comes from the same place.
func (c *copier) cells(m *Member, cell grid.Region, srcStrides, dstStrides []int64, dst, src engine.Side, levels []engine.Level) error {
	if len(cell) == 0 {
		return c.copy(dst, src, m, levels)
	}
	var stride int64
	if srcStrides != nil {
		stride, srcStrides = srcStrides[0], srcStrides[1:]
	}
	pitch := dstStrides[0] * m.Size()
	for _, r := range cell[0].Runs {
		deeper := slices.Clone(levels)
		if r.N > 1 {
			deeper = append(deeper, engine.Level{N: r.N, Src: r.Step * stride, Dst: pitch})
		}
		first := engine.Side{Data: src.Data, Origin: src.Origin + r.Start*stride}
		if err := c.cells(m, cell[1:], srcStrides, dstStrides[1:], dst, first, deeper); err != nil {
			return err
		}
		dst.Origin += r.N * pitch
	}
	return nil
}

// boxWithItems gathers the references of a box, has the target adopt their items,
// and scatters the references to their places.
func (c *copier) boxWithItems(t *Target, src *dense, to, from int64, levels []engine.Level) error {
	gather, scatter := make([]engine.Level, len(levels)), make([]engine.Level, len(levels))
	bytes := int64(ReferenceSize)
	for i, l := range slices.Backward(levels) {
		gather[i], scatter[i] = engine.Level{N: l.N, Src: l.Src * ReferenceSize, Dst: bytes}, engine.Level{N: l.N, Src: bytes, Dst: l.Dst * ReferenceSize}
		bytes *= l.N
	}
	c.references = Sized(c.references, bytes)
	if err := c.copy(engine.Side{Data: c.references}, engine.Side{Data: src.Data, Origin: from * ReferenceSize}, &reference, gather); err != nil {
		return err
	}
	src.items.Lock()
	err := t.Block.adopt(src.Block, rawbytes.As[int64](c.references))
	src.items.Unlock()
	if err != nil {
		return err
	}
	return c.copy(engine.Side{Data: t.Block.Data, Origin: to * ReferenceSize}, engine.Side{Data: c.references}, &reference, scatter)
}

// whole returns the overlap of a region with an array that holds all of it.
func whole(region grid.Region) overlap {
	o := make(overlap, len(region))
	for dim, x := range region {
		position := int64(0)
		for _, r := range x.Runs {
			o[dim] = append(o[dim], grid.Piece{Run: r, Position: position})
			position += r.N
		}
	}
	return o
}

// answer copies a region of a dense array to every target of a request.
func (r Request) answer(src *dense, region grid.Region) error {
	c := copiers.Get().(*copier)
	defer copiers.Put(c)
	o := whole(region)
	for i := range r.Targets {
		if err := c.deliver(&r.Targets[i], src, o); err != nil {
			return err
		}
	}
	return nil
}

// Answer completes a request from a block that holds its elements, each of a
// size, in C order. It is for an array that works its elements out. They are in
// the representation that the targets name. With hasItems they refer to b's Items.
func (r Request) Answer(b *Block, size int64, hasItems bool) error {
	shape := r.Region.Shape()
	src := dense{Block: b, size: size, strides: grid.DenseStrides(shape, 1)}
	if hasItems {
		src.items = new(sync.Mutex)
	}
	return r.answer(&src, grid.Whole(shape...))
}

// Fill completes a request with copies of the one element that b holds.
func (r Request) Fill(b *Block, hasItems bool) error {
	src := dense{Block: b, size: int64(len(b.Data))}
	if hasItems {
		src.items = new(sync.Mutex)
	}
	return r.answer(&src, r.Region)
}

// Scatter copies a box of values of a size, dense in src, to its place in the
// dense array dst of a shape.
func Scatter(dst []byte, shape []int64, sides []grid.Run, src []byte, size int64) error {
	strides := grid.DenseStrides(shape, 1)
	target := Target{Member{Unit: datatype.Uint8, Units: size}, &Block{Data: dst}, grid.Offset(sides, strides), strides}
	return Request{Region: grid.Whole(grid.Lengths(sides)...), Targets: []Target{target}}.Answer(&Block{Data: src}, size, false)
}
