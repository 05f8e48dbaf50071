package chunks

import (
	"encoding/binary"

	"github.com/dtio/dtio/internal/storage"
)

// lengthSize bytes stand before each string, and before them all.
const lengthSize = 4

// items returns the bytes of b's strings.
func items(b *storage.Block) *storage.Block {
	if b.Items == nil {
		b.Items = &storage.Block{}
	}
	b.ItemSize = 1
	return b.Items
}

func putReference(element []byte, length, position int) {
	binary.NativeEndian.PutUint64(element, uint64(length))
	binary.NativeEndian.PutUint64(element[8:], uint64(position))
}

// appendString adds text to b's items, and returns the element that refers to it.
func appendString(b *storage.Block, text []byte) []byte {
	heap, element := items(b), make([]byte, storage.ReferenceSize)
	putReference(element, len(text), len(heap.Data))
	heap.Data = append(heap.Data, text...)
	return element
}

// decodeStrings reads vlen-utf8 and vlen-bytes: a count, and then each string
// after its length. The strings stay where the codecs put them.
func (d *decoder) decodeStrings(dst *storage.Block, packed []byte) error {
	heap := items(dst)
	at := len(heap.Data)
	decoded, err := d.decodeUnsized(heap.Data[at:], packed)
	if err != nil {
		return err
	}
	if at == 0 {
		heap.Data = decoded
	} else {
		heap.Data = append(heap.Data, decoded...)
	}
	if len(heap.Data) > 2*maxStringChunk {
		return unsupported("its strings take more than the limit of %d MiB for one shard", 2*maxStringChunk>>20)
	}
	count := len(dst.Data) / storage.ReferenceSize
	if len(decoded) < lengthSize {
		return malformed("it ends before its count of strings")
	}
	if stated := binary.LittleEndian.Uint32(decoded); int64(stated) != int64(count) {
		return malformed("it holds %d strings, but a chunk has %d", stated, count)
	}
	at += lengthSize
	for i := range count {
		rest := heap.Data[at:]
		if len(rest) < lengthSize || int64(binary.LittleEndian.Uint32(rest)) > int64(len(rest)-lengthSize) {
			return malformed("string %d runs past the chunk's end", i)
		}
		length := int(binary.LittleEndian.Uint32(rest))
		putReference(dst.Data[i*storage.ReferenceSize:], length, at+lengthSize)
		at += lengthSize + length
	}
	if at != len(heap.Data) {
		return malformed("%d bytes follow its last string", len(heap.Data)-at)
	}
	return nil
}
