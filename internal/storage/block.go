package storage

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
