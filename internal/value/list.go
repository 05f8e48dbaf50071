package value

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

func (d *Decoder) planLists() {
	d.item = NewDecoder(*d.of.Item, d.coding)
	item := d.item.typ
	item.Shape, d.notes = nil, d.item.notes
	d.typ = Type{Kind: List, Item: &item}
	if d.of.Item.Kind == Text {
		d.typ = Type{Kind: Text}
	}
}

// DecodeFrom is Decode for descriptors, each of a size, of lists that lie in a heap.
func (d *Decoder) DecodeFrom(ctx context.Context, dst *Values, heap storage.Heap, size int64) error {
	for i, valid := range dst.block.Valid {
		if valid == 0 {
			clear(dst.block.Data[int64(i)*size:][:size])
		}
	}
	lists := &dst.resolved
	if lists.Items == nil {
		lists.Items = new(storage.Block)
	}
	lists.Reset(int64(dst.Len), storage.ReferenceSize, storage.Layout{})
	if err := heap.Resolve(ctx, dst.block.Data, lists); err != nil {
		return err
	}
	if len(dst.block.Valid) > 0 {
		lists.Valid = append(lists.Valid[:0], dst.block.Valid...)
	}
	return d.decode(dst, lists)
}

// decodeLists puts the items that a block refers to side by side, and decodes them.
func (d *Decoder) decodeLists(dst *Values, block *storage.Block) error {
	refs := rawbytes.As[int64](block.Data)
	for i, valid := range block.Valid {
		if valid == 0 {
			refs[2*i] = 0
		}
	}
	dst.Offsets = append(slices.Grow(dst.Offsets, dst.Len+1), 0)
	if d.of.Item.Kind == Bits {
		return d.decodeBitLists(dst, refs, block)
	}
	_, _, total, err := block.CheckReferences(refs)
	switch size := block.ItemSize; {
	case err != nil:
		return err
	case total > storage.MaxItemBytes/max(size, 1):
		return storage.ErrTooManyItems
	case d.of.Item.Kind == Text:
		dst.Data = slices.Grow(dst.Data, int(total))
		for i := 0; i < len(refs); i += 2 {
			if n := refs[i]; n > 0 {
				dst.Data = d.item.appendText(dst.Data, block.Items.Data[refs[i+1]*size:][:n*size])
			}
			dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
		}
		return CheckOffsets(int64(len(dst.Data)))
	}
	return d.gatherItems(dst, refs, block, total)
}

func (d *Decoder) gatherItems(dst *Values, refs []int64, block *storage.Block, total int64) error {
	from, size := block.Items, block.ItemSize
	if total == 0 {
		from = new(storage.Block)
	}
	child := &dst.SetChildren(1)[0]
	items := *d.item.Prepare(child, total, size, storage.Layout{Nullable: len(from.Valid) > 0})
	items.Items, items.ItemSize = from.Items, from.ItemSize
	at := int64(0)
	for i := 0; i < len(refs); i += 2 {
		if n, first := refs[i], refs[i+1]; n > 0 {
			copy(items.Data[at*size:], from.Data[first*size:][:n*size])
			if len(from.Valid) > 0 {
				copy(items.Valid[at:], from.Valid[first:][:n])
			}
			at += n
		}
		dst.Offsets = append(dst.Offsets, int32(at))
	}
	return d.item.decode(child, &items)
}

// decodeBitLists takes references that count bits and give the first byte.
func (d *Decoder) decodeBitLists(dst *Values, refs []int64, block *storage.Block) error {
	bits := &dst.SetChildren(1)[0]
	bits.Reset(0)
	for i := 0; i < len(refs); i += 2 {
		n, first, have := refs[i], refs[i+1], int64(len(bits.Data))
		if n > 0 {
			if _, _, _, err := block.CheckReferences([]int64{(n-1)/8 + 1, first}); err != nil {
				return err
			}
			if n > storage.MaxItemBytes-have {
				return storage.ErrTooManyItems
			}
			bits.Data = slices.Grow(bits.Data, int(n))[:have+n]
			decodeBits(bits.Data[have:], block.Items.Data[first:], int(n))
		}
		dst.Offsets = append(dst.Offsets, int32(len(bits.Data)))
	}
	bits.Len = len(bits.Data)
	return nil
}
