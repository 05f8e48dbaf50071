package columnar

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// Extend lengthens *b by n bytes of any content, and returns them.
func Extend(b *[]byte, n int) []byte {
	start := len(*b)
	*b = slices.Grow(*b, n)[:start+n]
	return (*b)[start:]
}

// Fill sets every byte of b to x.
func Fill(b []byte, x byte) {
	if len(b) == 0 {
		return
	}
	b[0] = x
	for n := 1; n < len(b); n *= 2 {
		copy(b[n:], b[:n])
	}
}

// Spread repeats, in place, each byte of valid from start on n times.
func Spread(valid []byte, start, n int) []byte {
	if n == 1 {
		return valid
	}
	count := len(valid) - start
	out := slices.Grow(valid, max(count*(n-1), 0))[:start+count*n]
	for i := count - 1; i >= 0 && n > 0; i-- {
		Fill(out[start+i*n:][:n], out[start+i])
	}
	return out
}

// AppendReference appends an element that has count items from first on.
func AppendReference(data []byte, count, first int64) []byte {
	return binary.NativeEndian.AppendUint64(binary.NativeEndian.AppendUint64(data, uint64(count)), uint64(first))
}

// Reference returns what element i of data refers to.
func Reference(data []byte, i int) (count, first int64) {
	pair := data[i*storage.ReferenceSize:][:storage.ReferenceSize]
	return int64(binary.NativeEndian.Uint64(pair)), int64(binary.NativeEndian.Uint64(pair[8:]))
}

// Reverse turns round the bytes of each value of a size.
func Reverse(values []byte, size int) {
	for i := 0; size > 1 && i < len(values); i += size {
		slices.Reverse(values[i : i+size])
	}
}

// ErrIndex is a fault of a column that has a dictionary.
var ErrIndex = errors.New("an index lies outside its dictionary")

// Gather fills dst with the entries, of a size, that indices name.
func Gather(dst, entries []byte, indices []uint32, size int) error {
	switch size {
	case 1:
		return Lookup(dst, entries, indices)
	case 2:
		return Lookup(rawbytes.As[[2]byte](dst), rawbytes.As[[2]byte](entries), indices)
	case 4:
		return Lookup(rawbytes.As[[4]byte](dst), rawbytes.As[[4]byte](entries), indices)
	case 8:
		return Lookup(rawbytes.As[[8]byte](dst), rawbytes.As[[8]byte](entries), indices)
	}
	for i, index := range indices {
		if int64(index) >= int64(len(entries)/size) {
			return ErrIndex
		}
		copy(dst[i*size:][:size], entries[int(index)*size:])
	}
	return nil
}

// Lookup fills dst with the entries that indices name.
func Lookup[T any](dst, entries []T, indices []uint32) error {
	dst = dst[:len(indices)]
	for i, index := range indices {
		if uint(index) >= uint(len(entries)) {
			return ErrIndex
		}
		dst[i] = entries[index]
	}
	return nil
}

// An ArrayWriter appends strings or arrays of bytes to one block.
type ArrayWriter struct {
	placed map[arrayKey]int64
}

// An arrayKey tells arrays apart by their memory, which must not change.
type arrayKey struct {
	first *byte
	n     int
}

// shortArray is the length up to which copying an array is cheaper than looking
// for an earlier copy.
const shortArray = 48

// Append adds an element to dst for each of arrays. If they may repeat, as a
// dictionary's do, the elements of a long one share a single copy of it.
func (w *ArrayWriter) Append(dst *storage.Block, arrays [][]byte, mayRepeat bool) error {
	if mayRepeat && w.placed == nil {
		w.placed = make(map[arrayKey]int64)
	}
	start, items := len(dst.Data), dst.Items.Data
	end := int64(len(items))
	for _, array := range arrays {
		first := end
		if mayRepeat && len(array) > shortArray {
			first = w.place(array, end)
		}
		if first == end {
			end += int64(len(array))
		}
		dst.Data = AppendReference(dst.Data, int64(len(array)), first)
	}
	if end > MaxDecoded {
		return ErrTooLarge
	}
	items = slices.Grow(items, int(end)-len(items))
	for i, array := range arrays {
		if _, first := Reference(dst.Data[start:], i); first == int64(len(items)) {
			items = append(items, array...)
		}
	}
	dst.Items.Data = items
	return nil
}

// place returns the position of an array's earlier copy, or else takes end for it.
func (w *ArrayWriter) place(array []byte, end int64) int64 {
	key := arrayKey{&array[0], len(array)}
	if first, ok := w.placed[key]; ok {
		return first
	}
	w.placed[key] = end
	return end
}
