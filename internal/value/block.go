package value

import (
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// AsBlock returns values of a type, which has no fields, as elements for a storage
// to hand on, and the size of one. The block shares v's memory, and reuses b's for
// the rest. Strings and lists become references to items.
func (v *Values) AsBlock(t *Type, b *storage.Block) (block storage.Block, size int64) {
	if v.Nulls > 0 {
		b.Valid = storage.Sized(b.Valid, int64(v.Len))
		block.Valid = b.Valid
		v.ValidBytes(block.Valid)
	}
	if t.Kind == Struct {
		return block, 0
	}
	if t.Number != nil {
		block.Data = v.Data
		return block, t.Number.Size()
	}
	b.Data = storage.Sized(b.Data, int64(v.Len)*storage.ReferenceSize)
	block.Data = b.Data
	refs := rawbytes.As[int64](block.Data)
	for i := range v.Len {
		refs[2*i], refs[2*i+1] = int64(v.Offsets[i+1]-v.Offsets[i]), int64(v.Offsets[i])
	}
	block.Items, block.ItemSize = &storage.Block{Data: v.Data}, datatype.Char.Size()
	if t.Kind == List {
		*block.Items, block.ItemSize = v.Children[0].AsBlock(t.Item, new(storage.Block))
	}
	return block, storage.ReferenceSize
}

// Identity returns the coding under which the elements of [Values.AsBlock] decode
// to values of type t again. A list's is that of its items.
func (t *Type) Identity() Coding {
	switch t.Kind {
	case List:
		return t.Item.Identity()
	case Time, Date, Duration:
		return Coding{Clock: &Clock{Kind: t.Kind, Unit: t.Unit, Step: 1}}
	}
	return Coding{Calendar: t.Calendar}
}
