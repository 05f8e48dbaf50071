package storage

import (
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A Block holds elements side by side.
type Block struct {
	Data []byte
	// Valid has a byte for each element, which is 0 for a null. It is empty if
	// none is null.
	Valid []byte
	// Items holds what the elements refer to, if they are strings or lists. Each
	// element is then two native int64s: a count of items, and the position of
	// the first. Elements may share items. A string's items are its bytes, and
	// those of a list of strings are such pairs again.
	Items *Block
	// ItemSize is the bytes of one item. Items are in native form.
	ItemSize int64
}

// ReferenceSize is the bytes of an element that refers to Items.
const ReferenceSize = 16

// MaxItemBytes is the most that the strings or lists of one read may hold.
// Elements may share their items, so a small file can describe far more than its size.
const MaxItemBytes = 1 << 30

// ErrTooManyItems reports more than [MaxItemBytes].
var ErrTooManyItems = errkind.Errorf(errkind.ErrUnsupported, "the lists in one batch of its rows hold over the limit of 1 GiB")

// Sized returns n bytes of any content, aligned for every number, in b if they fit.
func Sized(b []byte, n int64) []byte {
	if int64(cap(b)) >= n {
		return b[:n]
	}
	return rawbytes.Of(make([]uint64, (n+7)/8))[:n]
}

// grown returns b with n more bytes of any content, still aligned for every number.
func grown(b []byte, n int64) []byte {
	have := int64(len(b))
	if int64(cap(b))-have >= n {
		return b[:have+n]
	}
	return append(Sized(nil, max(have+n, 2*have))[:0], b...)[:have+n]
}

// Repeat fills b with copies of its first n bytes.
func Repeat(b []byte, n int) {
	for n < len(b) {
		n += copy(b[n:], b[:n])
	}
}

// allValid returns n bytes of 1, in b if they fit.
func allValid(b []byte, n int64) []byte {
	b = Sized(b, n)
	if n > 0 {
		b[0] = 1
		Repeat(b, 1)
	}
	return b
}

// Reset readies b for n elements of a size from an array with a layout. It
// keeps its memory.
func (b *Block) Reset(n, size int64, l Layout) {
	b.Data, b.Valid = Sized(b.Data, n*size), b.Valid[:0]
	if l.Nullable {
		b.Valid = allValid(b.Valid, n)
	}
	b.Items.empty()
}

func (b *Block) empty() {
	for ; b != nil; b = b.Items {
		b.Data, b.Valid = b.Data[:0], b.Valid[:0]
	}
}

// bytes returns the memory that the block's contents take.
func (b *Block) bytes() (n int64) {
	for ; b != nil; b = b.Items {
		n += int64(len(b.Data) + len(b.Valid))
	}
	return n
}

// CheckReferences returns the range of b's items that refs name, and how many
// they name in all. It fails if one lies beyond them.
func (b *Block) CheckReferences(refs []int64) (lo, hi, total int64, err error) {
	var held int64
	if b.Items != nil && b.ItemSize > 0 {
		held = int64(len(b.Items.Data)) / b.ItemSize
	}
	var used span
	for i := 0; i < len(refs); i += 2 {
		n, first := refs[i], refs[i+1]
		if n == 0 {
			continue
		}
		if n < 0 || first < 0 || n > held-first {
			return 0, 0, 0, errkind.Errorf(errkind.ErrMalformed, "a list of %d items from item %d on lies beyond the %d that there are", n, first, held)
		}
		used, total = used.union(span{first, first + n}), total+n
	}
	return used.lo, used.hi, total, nil
}

// adopt adds to b's items those of src that refs name, and makes refs name the copies.
func (b *Block) adopt(src *Block, refs []int64) error {
	lo, hi, total, err := src.CheckReferences(refs)
	if err != nil || total == 0 {
		return err
	}
	if b.Items == nil {
		b.Items = new(Block)
	}
	size := src.ItemSize
	b.ItemSize = size
	if min(hi-lo, total) > (MaxItemBytes-int64(len(b.Items.Data)))/size {
		return ErrTooManyItems
	}
	start := int64(len(b.Items.Data)) / size
	// Items that are dense or shared are taken as they lie, and sparse ones one by one.
	together, next := hi-lo <= total, start
	if together {
		b.Items.appendRange(src.Items, lo, hi-lo, size)
	}
	for i := 0; i < len(refs); i += 2 {
		switch n := refs[i]; {
		case n == 0:
		case together:
			refs[i+1] += start - lo
		default:
			b.Items.appendRange(src.Items, refs[i+1], n, size)
			refs[i+1], next = next, next+n
		}
	}
	if src.Items.Items == nil || size != ReferenceSize {
		return nil
	}
	return b.Items.adopt(src.Items, rawbytes.As[int64](b.Items.Data[start*size:]))
}

// appendRange appends n of src's elements, but not their items.
func (b *Block) appendRange(src *Block, first, n, size int64) {
	have := int64(len(b.Data)) / size
	b.Data = grown(b.Data, n*size)
	copy(b.Data[have*size:], src.Data[first*size:])
	if len(src.Valid) == 0 && len(b.Valid) == 0 {
		return
	}
	if len(b.Valid) == 0 {
		b.Valid = allValid(b.Valid, have)
	}
	b.Valid = grown(b.Valid, n)
	if len(src.Valid) == 0 {
		allValid(b.Valid[have:], n)
	} else {
		copy(b.Valid[have:], src.Valid[first:])
	}
}

// put copies n of src's elements, from first on, to position at.
func (b *Block) put(at int64, src *Block, first, n, size int64, hasItems bool) error {
	data := b.Data[at*size:][:n*size]
	copy(data, src.Data[first*size:])
	if len(src.Valid) > 0 {
		copy(b.Valid[at:][:n], src.Valid[first:])
	}
	if !hasItems {
		return nil
	}
	return b.adopt(src, rawbytes.As[int64](data))
}
