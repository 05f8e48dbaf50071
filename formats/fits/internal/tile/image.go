package tile

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
)

// The most pixels in one tile. HCOMPRESS works in 16 bytes for each.
const (
	maxTilePixels      = 1 << 28
	maxHCompressPixels = 1 << 26
)

// An Image is the description of a compressed image. Its tiles decode to native pixels.
type Image struct {
	Table
	Type *datatype.Type
	// Shape and TileShape are in C order.
	Shape, TileShape []int64
	Codec            Codec
	// A tile lies in the first of these cells that is not empty. Only the first
	// uses the Codec, and only that is quantized.
	Compressed, Gzipped, Uncompressed Cell

	// Scale, if it exists, says that floats are quantized.
	Scale, Zero, Blank Number
	Dither             Dither
	DitherOffset       int64 // ZDITHER0
	// Unsigned says that 16-bit pixels have the offset that makes them unsigned.
	Unsigned bool

	counts  []int64 // of tiles along each dimension
	largest int64   // the pixels of a whole tile
}

// A Number is the same for all tiles, or else is a column of the table.
type Number struct {
	Exists bool
	Value  float64
	Cell   Cell
}

func (n *Number) in(row []byte) float64 {
	switch b := row[n.Cell.Offset:]; n.Cell.Code {
	case 'B':
		return float64(b[0])
	case 'I':
		return float64(int16(binary.BigEndian.Uint16(b)))
	case 'J':
		return float64(int32(binary.BigEndian.Uint32(b)))
	case 'K':
		return float64(int64(binary.BigEndian.Uint64(b)))
	case 'E':
		return float64(math.Float32frombits(binary.BigEndian.Uint32(b)))
	case 'D':
		return math.Float64frombits(binary.BigEndian.Uint64(b))
	}
	return n.Value
}

// numbers are those of one tile.
type numbers struct{ scale, zero, blank float64 }

// masksNulls reports whether each tile of integers has a null of its own, which no coding can state.
func (m *Image) masksNulls() bool { return !isFloat(m.Type) && m.Blank.Cell.Code != 0 }

// Storage checks the description, and returns the image's pixels.
func (m *Image) Storage() (*storage.Chunked, error) {
	m.counts = make([]int64, len(m.Shape))
	longest := make([]int64, len(m.Shape))
	for i, n := range m.Shape {
		m.counts[i], longest[i] = n/m.TileShape[i]+min(n%m.TileShape[i], 1), min(n, m.TileShape[i])
	}
	limit := int64(maxTilePixels)
	if m.Codec.Name == HCompress {
		limit = maxHCompressPixels
	}
	tiles, _ := checked.Product(m.counts...) // both are the greatest int64 if they overflow
	m.largest, _ = checked.Product(longest...)
	switch {
	case tiles != m.Rows:
		return nil, malformed("its ZNAXIS and ZTILE keywords make %d tiles, but its table has %d rows", tiles, m.Rows)
	case m.largest > limit:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "its tiles have %d pixels, more than the limit of %d for %s", m.largest, limit, m.Codec.Name)
	case isFloat(m.Type) && !m.Scale.Exists && !m.Codec.holdsBytes():
		return nil, malformed("it has floats in %s, which holds integers, but no ZSCALE", m.Codec.Name)
	}
	return &storage.Chunked{
		Chunks: m, Shape: m.Shape, Grid: grid.Regular(longest...), Size: m.Type.Size(),
		Clipped: true, Nullable: m.masksNulls(), File: m.File,
	}, nil
}

// number returns a tile's row in the table.
func (m *Image) number(cell []int64) (number int64) {
	for i, n := range m.counts {
		number = number*n + cell[i]
	}
	return number
}

// A Ref's Tag says which cell holds the tile.
const (
	inCompressed = iota
	inGzipped
	inUncompressed
)

// Locate implements [storage.Chunks].
func (m *Image) Locate(ctx context.Context, refs []storage.Ref) error {
	var all []numbers
	if m.Scale.Exists || m.masksNulls() {
		all = make([]numbers, len(refs))
	}
	cells := [...]Cell{inCompressed: m.Compressed, inGzipped: m.Gzipped, inUncompressed: m.Uncompressed}
	number := func(i int) int64 { return m.number(refs[i].Cell) }
	return m.visitRows(ctx, len(refs), number, func(i int, row []byte) (err error) {
		ref := &refs[i]
		if all != nil {
			all[i] = numbers{m.Scale.in(row), m.Zero.in(row), m.Blank.in(row)}
			ref.Detail = &all[i]
		}
		for tag := range cells {
			ref.Offset, ref.Length, err = m.list(cells[tag], row)
			if err != nil {
				return fmt.Errorf("tile %d: %w", number(i)+1, err)
			}
			if ref.Length > 0 {
				ref.Tag = uint64(tag)
				return m.checkLength(ref)
			}
		}
		return malformed("tile %d has no bytes in any column", number(i)+1)
	})
}

// checkLength refuses a large tile that has too few bytes for its codec, before
// memory is taken for it. PLIO and HCOMPRESS can say any number of zeros in a few.
func (m *Image) checkLength(ref *storage.Ref) error {
	if m.largest < 1<<20 || ref.Tag == inCompressed && (m.Codec.Name == PLIO || m.Codec.Name == HCompress) {
		return nil
	}
	pixels := int64(1)
	for i, n := range m.TileShape {
		pixels *= min(n, m.Shape[i]-n*ref.Cell[i])
	}
	if !m.Codec.mayHold(ref.Length, pixels) {
		return malformed("tile %d has %d bytes, too few for its %d pixels", m.number(ref.Cell)+1, ref.Length, pixels)
	}
	return nil
}

// Decode implements [storage.Chunks].
func (m *Image) Decode(_ context.Context, ref *storage.Ref, packed []byte, dst *storage.Chunk) error {
	size := m.Type.Size()
	pixels := samples{m.Type, dst.Data}
	tile, _ := ref.Detail.(*numbers)
	if m.Codec.Name == Rice && tile == nil && ref.Tag == inCompressed && m.Codec.PixelSize == size {
		// Rice has no checksum that the rest of the tile would be needed for.
		return m.Codec.decodeRice(dst.Data[:dst.Hi], packed, dst.Hi == int64(len(dst.Data)))
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	n, wanted := pixels.len(), int(dst.Hi/size)
	stored, err := m.unpack(w, ref.Tag, packed, n, wanted)
	if err != nil {
		return err
	}
	pixels, stored = pixels.first(wanted), stored.first(wanted)
	switch {
	case ref.Tag == inCompressed && m.Scale.Exists && isFloat(m.Type):
		return m.dequantize(w, pixels, stored, tile, m.number(ref.Cell))
	case ref.Tag == inCompressed && m.Scale.Exists && (tile.scale != 1 || tile.zero != 0):
		return errkind.Errorf(errkind.ErrUnsupported, "it has integers that ZSCALE and ZZERO scale, which the standard does not define")
	}
	if err := convert(pixels, stored, m.Codec.Name == HCompress); err != nil {
		return err
	}
	if m.masksNulls() {
		dst.Valid = slices.Grow(dst.Valid[:0], n)[:n]
		pixels.mask(dst.Valid, int64(tile.blank))
	}
	return nil
}

var plainTypes = map[byte]*datatype.Type{
	'B': datatype.Uint8, 'I': datatype.Int16, 'J': datatype.Int32, 'K': datatype.Int64, 'E': datatype.Float32, 'D': datatype.Float64,
}

// unpack returns a tile's n values, of whatever type they were stored in. Those
// after the wanted ones may be anything.
func (m *Image) unpack(w *workspace, tag uint64, packed []byte, n, wanted int) (samples, error) {
	switch {
	case tag == inGzipped:
		return Codec{Name: Gzip}.decodeBytes(w, packed, n, m.Type)
	case tag == inUncompressed:
		if int64(len(packed)) != int64(n)*sizes[m.Uncompressed.Code] {
			return samples{}, malformed("it has %d values, where the tile has %d", int64(len(packed))/sizes[m.Uncompressed.Code], n)
		}
		return Codec{Name: Uncompressed}.decodeBytes(w, packed, n, plainTypes[m.Uncompressed.Code])
	case m.Codec.holdsBytes() && isFloat(m.Type) && m.Scale.Exists:
		return m.Codec.decodeBytes(w, packed, n, datatype.Int32)
	case m.Codec.holdsBytes():
		return m.Codec.decodeBytes(w, packed, n, m.Type)
	}
	return m.Codec.decodeIntegers(w, packed, n, wanted, m.Unsigned)
}
