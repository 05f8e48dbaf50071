package pages

import (
	"math/bits"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/bitutil"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/dtio/dtio/internal/rawbytes"
)

// A Lookup holds what each value of a stored 8- or 16-bit integer decodes to.
// A stored value less the least of its chunk is then a dictionary index as it
// stands, and no value is decoded or hashed. It is safe for concurrent use.
type Lookup struct {
	typ    arrow.DataType
	size   int    // of a decoded value
	values []byte // by key
	valid  [1 << 16]uint8
	flip   uint16
	wide   bool
}

// NewLookup takes the decoded values of the 256 or 65,536 keys, where a key is
// a stored value with the bits of flip inverted. Those that are not null must
// ascend or descend with their keys: if they do not, it returns nil.
func NewLookup(decoded arrow.ArrayData, flip uint16) *Lookup {
	l := &Lookup{
		typ:    decoded.DataType(),
		size:   decoded.DataType().(arrow.FixedWidthDataType).Bytes(),
		values: buffer(decoded, 1),
		flip:   flip,
		wide:   decoded.Len() > 1<<8,
	}
	all := leaf{data: decoded, present: validity(decoded), count: decoded.Len() - decoded.NullN()}
	if !isMonotonic(all) {
		return nil
	}
	// A null inside a chunk's range has an entry that no row refers to. It gets
	// its neighbour's value, which lies within the chunk's bounds.
	for key := range decoded.Len() {
		if all.has(key) {
			l.valid[key] = 1
		} else if key > 0 {
			copy(l.values[key*l.size:][:l.size], l.values[(key-1)*l.size:])
		}
	}
	return l
}

func isMonotonic(l leaf) bool {
	var e Encoder
	switch l.data.DataType().ID() {
	case arrow.INT8:
		return isSorted(widened[int8, int32](&e, l))
	case arrow.UINT8:
		return isSorted(widened[uint8, int32](&e, l))
	case arrow.INT16:
		return isSorted(widened[int16, int32](&e, l))
	case arrow.UINT16:
		return isSorted(widened[uint16, int32](&e, l))
	case arrow.FLOAT32:
		return isSorted(dense[float32](&e, l))
	case arrow.FLOAT64:
		return isSorted(dense[float64](&e, l))
	}
	return false
}

// isSorted accepts either direction, and no NaN.
func isSorted[T physical](values []T) bool {
	up, down := true, true
	for i, v := range values {
		before := values[max(i-1, 0)]
		up, down = up && before <= v, down && before >= v
	}
	return up || down
}

// AddStored adds a column by its stored values, in the host's byte order.
func (e *Encoder) AddStored(l *Lookup, stored []byte) {
	e.indices, e.bitmap = resized(e.indices, e.rows), resized(e.bitmap, (e.rows+7)/8)
	wide := e.indices
	if l.wide {
		wide = rawbytes.As[uint16](stored)[:e.rows]
	} else {
		for i, v := range stored[:e.rows] {
			wide[i] = uint16(v)
		}
	}
	keys := l.validKeys(wide, e.indices, e.bitmap)
	lv := &flatLevels{rows: e.rows}
	if len(keys) < e.rows {
		lv.bitmap = e.bitmap
	}
	if len(keys) == 0 {
		e.addChunk(lv, e.codeEntries(l, nil))
		return
	}
	low, high := keyRange(keys)
	entries := l.values[int(low)*l.size : (int(high)+1)*l.size]
	if int(high-low) > len(keys)/rowsPerEntry {
		entries, low = e.usedEntries(l, keys, low, high), 0
	}
	e.addChunk(lv, indexed(e.codeEntries(l, entries), len(entries)/l.size, keys, low))
}

// rowsPerEntry is how many rows must share each entry of a dictionary for its
// unused entries not to matter.
const rowsPerEntry = 64

func (e *Encoder) codeEntries(l *Lookup, entries []byte) valueCoder {
	n := len(entries) / l.size
	data := array.NewData(l.typ, n, []*memory.Buffer{nil, memory.NewBufferBytes(entries)}, nil, 0, 0)
	return e.code(leaf{data: data, count: n}, plainStyle)
}

// usedEntries returns the values of the keys that occur, and replaces each key
// by its index among them.
func (e *Encoder) usedEntries(l *Lookup, keys []uint16, low, high uint16) []byte {
	e.slots = resized(e.slots, int(high-low)+1)
	clear(e.slots)
	for _, key := range keys {
		e.slots[key-low] = 1
	}
	entries := rawbytes.Of(scratch[uint64](&e.entries, len(e.slots)))[:0]
	for i, used := range e.slots {
		if used != 0 {
			e.slots[i] = uint16(len(entries) / l.size)
			entries = append(entries, l.values[(int(low)+i)*l.size:][:l.size]...)
		}
	}
	for i, key := range keys {
		keys[i] = e.slots[key-low]
	}
	return entries
}

// validKeys returns, in keys, those of the stored values that are not null,
// and sets a bit for each. keys may be stored itself.
func (l *Lookup) validKeys(stored, keys []uint16, bitmap []byte) []uint16 {
	n, flip, valid := 0, l.flip, &l.valid
	whole := len(stored) / 8
	for i := range bitmap[:whole] {
		in := (*[8]uint16)(stored[8*i:])
		k0, k1, k2, k3, k4, k5, k6, k7 := in[0]^flip, in[1]^flip, in[2]^flip, in[3]^flip, in[4]^flip, in[5]^flip, in[6]^flip, in[7]^flip
		set := valid[k0] | valid[k1]<<1 | valid[k2]<<2 | valid[k3]<<3 | valid[k4]<<4 | valid[k5]<<5 | valid[k6]<<6 | valid[k7]<<7
		if bitmap[i] = set; set == 0xff {
			out := (*[8]uint16)(keys[n:])
			out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = k0, k1, k2, k3, k4, k5, k6, k7
			n += 8
			continue
		}
		for ; set != 0; set &= set - 1 {
			keys[n] = in[bits.TrailingZeros8(set)&7] ^ flip
			n++
		}
	}
	clear(bitmap[whole:])
	for i := 8 * whole; i < len(stored); i++ {
		if key := stored[i] ^ flip; valid[key] != 0 {
			keys[n] = key
			n++
			bitutil.SetBit(bitmap, i)
		}
	}
	return keys[:n]
}

// keyRange returns the least and the greatest of at least one key.
func keyRange(keys []uint16) (low, high uint16) {
	low, high = keys[0], keys[0]
	for len(keys) > 0 {
		// Nearly all keys lie within the range so far, and are passed over in eights.
		for span := high - low; len(keys) >= 8; keys = keys[8:] {
			if keys[0]-low > span || keys[1]-low > span || keys[2]-low > span || keys[3]-low > span ||
				keys[4]-low > span || keys[5]-low > span || keys[6]-low > span || keys[7]-low > span {
				break
			}
		}
		n := min(len(keys), 8)
		for _, key := range keys[:n] {
			low, high = min(low, key), max(high, key)
		}
		keys = keys[n:]
	}
	return low, high
}
