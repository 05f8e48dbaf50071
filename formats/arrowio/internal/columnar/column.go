package columnar

import (
	"slices"

	"github.com/dtio/dtio/internal/storage"
)

// A Column is a field that holds values, with the way to it. Structs and
// fixed-size lists come first on the way, and any lists after them. A null struct
// or fixed-size list makes all that it holds null.
//
// A column that ends at a Struct has no values, and tells only which are null.
type Column struct {
	// Path leads from a field of the table to the leaf.
	Path []*Field
	// Dims has the lengths of the fixed-size lists before any other list, and
	// Cell their product: the elements in a row.
	Dims []int64
	Cell int64
	// Lists counts the levels of lists. Within a list, a fixed-size list is one too.
	Lists int
}

// Leaf returns the last field on the way.
func (c *Column) Leaf() *Field { return c.Path[len(c.Path)-1] }

// enter returns c with one more field on its way.
func (c Column) enter(f *Field) *Column {
	c.Path = append(slices.Clip(c.Path), f)
	return &c
}

// HasArrays reports whether each of the leaf's values refers to an array of bytes.
func (c *Column) HasArrays() bool {
	kind := c.Leaf().Kind
	return kind == Text || kind == Bytes || kind == FixedBytes && c.Lists > 0
}

// ValueSize returns the bytes that one of the leaf's values takes in a block.
func (c *Column) ValueSize() int {
	switch leaf := c.Leaf(); {
	case c.HasArrays():
		return storage.ReferenceSize
	case leaf.Kind == FixedBytes:
		return int(leaf.Len)
	case leaf.Kind == Struct:
		return 0
	default:
		return int(leaf.Number.Size())
	}
}

// ElementSize returns the bytes of an element of a level.
func (c *Column) ElementSize(level int) int {
	if level < c.Lists {
		return storage.ReferenceSize
	}
	return c.ValueSize()
}

// Levels links top to empty blocks for the column's items, and returns top and
// the block of each level of lists.
func (c *Column) Levels(top *storage.Block) []*storage.Block {
	levels := []*storage.Block{top}
	for level := range c.Lists {
		levels = append(levels, emptyItems(levels[level], c.ElementSize(level+1)))
	}
	if c.HasArrays() {
		emptyItems(levels[c.Lists], 1)
	}
	return levels
}

// emptyItems gives b no items yet, and keeps the memory of any earlier ones.
func emptyItems(b *storage.Block, size int) *storage.Block {
	if b.Items == nil {
		b.Items = new(storage.Block)
	}
	b.Items.Data, b.Items.Valid, b.ItemSize = b.Items.Data[:0], b.Items.Valid[:0], int64(size)
	return b.Items
}
