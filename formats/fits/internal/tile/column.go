package tile

import (
	"context"
	"fmt"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/filter"
)

// maxColumnTile is the most bytes that one column of one tile decodes to.
const maxColumnTile = 1 << 29

// A Column is the description of one column of a compressed table.
type Column struct {
	Table
	// Cell points to the column's tiles.
	Cell  Cell
	Codec Codec
	// Len counts the rows, and TileLen those of a tile.
	Len, TileLen int64
	// Values has the column's own TFORM, Width the bytes that it takes in a row,
	// and Unit the type of one value, or of eight bits.
	Values Cell
	Width  int64
	Unit   *datatype.Type

	kept int64 // bytes of a row that are decoded, which TDIM may make fewer than Width
}

// Storage checks the description, and returns the column's elements, of a size, in cells of a shape.
func (c *Column) Storage(shape []int64, size int64) (*storage.Chunked, error) {
	switch {
	case c.Cell.List == 0 || c.Cell.Code != 'B':
		return nil, malformed("its tiles are no variable-length arrays of bytes")
	case c.Codec.Name == Rice && c.Values.Code != 'B' && c.Values.Code != 'I' && c.Values.Code != 'J':
		return nil, malformed("it has values of type %c in %s, which holds only B, I and J", c.Values.Code, Rice)
	case c.Width > maxColumnTile/c.TileLen-DescriptorSize:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "its tiles have %d rows of %d bytes, more than the limit of %d MiB", c.TileLen, c.Width, maxColumnTile>>20)
	}
	c.Codec.BlockLen, c.Codec.PixelSize = 32, c.Unit.Size()
	c.kept = size * grid.Whole(shape...).Len()
	return &storage.Chunked{
		Chunks: c, Shape: slices.Concat([]int64{c.Len}, shape), Grid: grid.Regular(slices.Concat([]int64{c.TileLen}, shape)...),
		Size: size, Clipped: true, File: c.File,
	}, nil
}

// Rep returns the representation of decoded values.
func (c *Column) Rep() datatype.Rep {
	if c.Codec.Name == Rice {
		return datatype.Native
	}
	return datatype.External32
}

// Locate implements [storage.Chunks].
func (c *Column) Locate(ctx context.Context, refs []storage.Ref) error {
	number := func(i int) int64 { return refs[i].Cell[0] }
	return c.visitRows(ctx, len(refs), number, func(i int, row []byte) (err error) {
		ref, rows := &refs[i], min(c.TileLen, c.Len-number(i)*c.TileLen)
		ref.Offset, ref.Length, err = c.list(c.Cell, row)
		if err != nil {
			return fmt.Errorf("tile %d: %w", number(i)+1, err)
		}
		if !c.Codec.mayHold(ref.Length, rows*c.Width/sizes[c.Values.Code]) {
			return malformed("tile %d has %d bytes, too few for its %d rows", number(i)+1, ref.Length, rows)
		}
		return nil
	})
}

// Decode implements [storage.Chunks].
func (c *Column) Decode(_ context.Context, _ *storage.Ref, packed []byte, dst *storage.Chunk) error {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	rows := dst.Shape[0]
	switch {
	case c.Values.List != 0:
		return c.decodeDescriptors(w, dst.Data, packed, rows)
	case c.kept == c.Width:
		return c.decodeValues(w, dst.Data, packed)
	}
	cells := sized(&w.native, rows*c.Width)
	if err := c.decodeValues(w, cells, packed); err != nil {
		return err
	}
	for row := range rows {
		copy(dst.Data[row*c.kept:][:c.kept], cells[row*c.Width:])
	}
	return nil
}

// decodeValues fills dst with values in the column's Rep.
func (c *Column) decodeValues(w *workspace, dst, packed []byte) error {
	switch {
	case c.Codec.Name == Rice:
		return c.Codec.decodeRice(dst, packed, true)
	case c.Codec.Name == Uncompressed && len(packed) != len(dst):
		return malformed("it has %d bytes, where its values take %d", len(packed), len(dst))
	case c.Codec.Name == Uncompressed:
		copy(dst, packed)
		return nil
	case !c.isShuffled():
		return gunzip(dst, packed)
	}
	shuffled := sized(&w.inflated, int64(len(dst)))
	if err := gunzip(shuffled, packed); err != nil {
		return err
	}
	_, err := filter.Shuffle{Size: int(c.Unit.Size())}.Decode(dst, shuffled, filter.All)
	return err
}

// isShuffled follows fpack, which calls all complex columns GZIP_2, but of those
// shuffles only lists of type C.
func (c *Column) isShuffled() bool {
	isExempt := c.Values.Code == 'M' || c.Values.Code == 'C' && c.Values.List == 0
	return c.Codec.Name == ShuffledGzip && c.Unit.Size() > 1 && !isExempt
}

// gunzip fills all of dst.
func gunzip(dst, packed []byte) error {
	n, err := filter.Gzip{}.Decode(dst, packed, filter.All)
	if err == nil && n != len(dst) {
		return malformed("it decodes to %d bytes, where its values take %d", n, len(dst))
	}
	return err
}
