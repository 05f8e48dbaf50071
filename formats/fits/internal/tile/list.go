package tile

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// DescriptorSize is the bytes of an element of a [Column] of lists. It is three
// native int64s: the count of items, and the length and heap offset of their packed bytes.
const DescriptorSize = 24

// decodeDescriptors decodes a tile of a column of lists. Whatever the column's
// codec, the tile is gzip: the table's own descriptors, and then 64-bit ones of
// the packed lists (FITS 4.0, section 10.3.6).
func (c *Column) decodeDescriptors(w *workspace, dst, packed []byte, rows int64) error {
	both := sized(&w.inflated, rows*(c.Width+sizes['Q']))
	if err := gunzip(both, packed); err != nil {
		return err
	}
	elements, ofPacked := rawbytes.As[int64](dst), both[rows*c.Width:]
	for row := range rows {
		elements[3*row], _ = descriptor(c.Values.List, both[row*c.Width:])
		elements[3*row+1], elements[3*row+2] = descriptor('Q', ofPacked[row*sizes['Q']:])
	}
	return nil
}

// units returns how many of the column's Unit hold n items.
func (c *Column) units(n int64) int64 {
	if c.Values.Code == 'X' {
		return n/8 + min(n%8, 1)
	}
	return n
}

// Resolve implements [storage.Heap]. Each list is packed on its own, so only the
// wanted ones are fetched.
func (c *Column) Resolve(ctx context.Context, descriptors []byte, dst *storage.Block) error {
	elements, refs, size := rawbytes.As[int64](descriptors), rawbytes.As[int64](dst.Data), c.Unit.Size()
	var lists []packedList
	var units, packedBytes int64
	for i := range len(refs) / 2 {
		n := elements[3*i]
		refs[2*i], refs[2*i+1] = n, units
		if n == 0 {
			continue
		}
		start, length, err := c.place(elements[3*i+1], 1, elements[3*i+2])
		switch {
		case err != nil:
			return fmt.Errorf("a packed list: %w", err)
		case n < 0 || !c.Codec.mayHold(length, c.units(n)):
			return malformed("a list of %d items is packed in %d bytes, which are too few", n, length)
		case c.units(n) > storage.MaxItemBytes/size-units || length > storage.MaxItemBytes-packedBytes:
			return storage.ErrTooManyItems
		}
		lists = append(lists, packedList{start, length, c.units(n) * size})
		units, packedBytes = units+c.units(n), packedBytes+length
	}
	dst.ItemSize, dst.Items.Data = size, storage.Sized(dst.Items.Data, units*size)
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	packed := sized(&w.external, packedBytes)
	if err := blob.ReadRanges(ctx, c.File, rangesOf(lists, packed)); err != nil {
		return err
	}
	items := dst.Items.Data
	for _, list := range lists {
		if err := c.decodeList(w, samples{c.Unit, items[:list.size]}, packed[:list.length]); err != nil {
			return fmt.Errorf("a packed list: %w", err)
		}
		items, packed = items[list.size:], packed[list.length:]
	}
	return nil
}

// A packedList has a place in the file, and a size once it is decoded.
type packedList struct{ start, length, size int64 }

// rangesOf returns the ranges that put lists side by side in a buffer. Neighbours share one.
func rangesOf(lists []packedList, buffer []byte) (ranges []blob.Range) {
	end := int64(-1)
	for _, list := range lists {
		if list.start != end {
			ranges = append(ranges, blob.Range{Offset: list.start, Data: buffer[:0]})
		}
		last := &ranges[len(ranges)-1]
		last.Data = last.Data[:int64(len(last.Data))+list.length]
		buffer, end = buffer[list.length:], list.start+list.length
	}
	return ranges
}

// decodeList fills dst. A list that packing would not have shortened is stored as it is.
func (c *Column) decodeList(w *workspace, dst samples, packed []byte) error {
	switch {
	case len(packed) == len(dst.data):
		return dst.unpack(packed)
	case c.Rep() == datatype.Native:
		return c.decodeValues(w, dst.data, packed)
	}
	external := sized(&w.native, int64(len(dst.data)))
	if err := c.decodeValues(w, external, packed); err != nil {
		return err
	}
	return dst.unpack(external)
}
