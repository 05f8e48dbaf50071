package formattest

import (
	"context"
	"fmt"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// Counted are chunks of int32s that are each their own position in the array's C
// order. They count how often they are decoded.
type Counted struct {
	Array *storage.Chunked
	// Absent, unless nil, says which chunks are all fill, which is -1.
	Absent func(cell []int64) bool

	mu      sync.Mutex
	decodes map[string]int
}

// NewCounted returns an array of a shape, in chunks of another.
func NewCounted(shape, chunk []int64) *Counted {
	c := &Counted{decodes: map[string]int{}}
	c.Array = &storage.Chunked{
		Chunks: c, Shape: shape, Grid: grid.Regular(chunk...), Size: 4, Fill: storage.Block{Data: rawbytes.Of([]int32{-1})},
	}
	return c
}

// Variable returns the array as a variable with the dimensions d0, d1 and so on.
func (c *Counted) Variable(name string) *model.Variable {
	v := &model.Variable{Name: name, Type: datatype.Int32, Storage: c.Array}
	for i, n := range c.Array.Shape {
		v.Dims = append(v.Dims, model.Dim{Name: fmt.Sprint("d", i), Len: n})
	}
	return v
}

// Decodes returns how many chunks have been decoded since the last call, and the
// most times that any was.
func (c *Counted) Decodes() (chunks, most int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, n := range c.decodes {
		most = max(most, n)
	}
	chunks, c.decodes = len(c.decodes), map[string]int{}
	return chunks, most
}

// Locate implements [storage.Chunks].
func (c *Counted) Locate(_ context.Context, refs []storage.Ref) error {
	for i := range refs {
		refs[i].Absent = c.Absent != nil && c.Absent(refs[i].Cell)
	}
	return nil
}

// Decode implements [storage.Chunks]. It spoils what the reader said it would not read.
func (c *Counted) Decode(_ context.Context, ref *storage.Ref, _ []byte, dst *storage.Chunk) error {
	c.mu.Lock()
	c.decodes[fmt.Sprint(ref.Cell)]++
	c.mu.Unlock()
	values, strides := rawbytes.As[int32](dst.Data), grid.DenseStrides(c.Array.Shape, 1)
	for i := range values {
		rest, position := int64(i), int64(0)
		for place := len(strides) - 1; place >= 0; place-- {
			dim := place
			if c.Array.Order != nil {
				dim = c.Array.Order[place]
			}
			start, _ := c.Array.Grid[dim].Extent(ref.Cell[dim])
			position += (start + rest%dst.Shape[dim]) * strides[dim]
			rest /= dst.Shape[dim]
		}
		values[i] = int32(position)
		if at := int64(4 * i); at < dst.Lo || at >= dst.Hi {
			values[i] = -2
		}
	}
	return nil
}
