package engine

import (
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/engine/basic"
)

// fragment moves the bytes from first to end of one unit's stream form. Nothing
// is kept between calls but what the destination itself holds.
func (m *mover) fragment(u basic.Unit, at, pos, first, end int64) {
	slot, piece := m.data[at:at+u.Width], m.stream[pos:pos+end-first]
	var value [16]byte
	switch {
	case u.Kind == basic.Byte:
		for i := range piece {
			mirror := &slot[u.Width-1-first-int64(i)]
			if m.unpack {
				*mirror = piece[i]
			} else {
				piece[i] = *mirror
			}
		}
	case !m.unpack:
		m.convert(u, at, value[:u.Stream], pos)
		if m.err == nil {
			copy(piece, value[first:end])
		}
	case u.Kind == basic.LongDouble:
		// Rounding needs every byte, so the earlier ones wait in the slot.
		copy(slot[first:], piece)
		if end == u.Stream {
			copy(value[:], slot)
			m.convert(u, at, value[:], pos)
		}
	default:
		n := integerSlot{slot, int(u.Stream), u.Kind == basic.Long, m.plan.layout.BigEndian(), m.plan.stream.BigEndian()}
		for i, b := range piece {
			if !n.put(int(first)+i, b) {
				m.err, m.failedAt = &external32.RangeError{Type: u.Kind.String()}, pos
				return
			}
		}
	}
}

// An integerSlot takes an integer of another size, one byte at a time.
type integerSlot struct {
	slot               []byte
	arriving           int // bytes in the stream
	signed             bool
	slotBig, streamBig bool
}

// byteOf returns the slot's byte of a significance, 0 being the least.
func (n integerSlot) byteOf(significance int) *byte {
	if n.slotBig {
		return &n.slot[len(n.slot)-1-significance]
	}
	return &n.slot[significance]
}

// extension returns the bytes that stand above a top byte b.
func (n integerSlot) extension(b byte) byte {
	if n.signed {
		return byte(int8(b) >> 7)
	}
	return 0
}

// put stores byte i of the stream form, and reports whether the value can still
// fit. A wider value's bytes must come in order: each surplus byte is checked
// against the slot's top byte, which holds the sign by then.
func (n integerSlot) put(i int, b byte) bool {
	significance, top := i, len(n.slot)-1
	if n.streamBig {
		significance = n.arriving - 1 - i
	}
	sign := n.extension(*n.byteOf(top))
	switch {
	case significance > top && i == 0:
		*n.byteOf(top) = b
		return b == n.extension(b)
	case significance > top:
		return b == sign
	case significance == top && n.streamBig && i > 0 && n.extension(b) != sign:
		return false
	case significance == n.arriving-1:
		for above := n.arriving; above <= top; above++ {
			*n.byteOf(above) = n.extension(b)
		}
	}
	*n.byteOf(significance) = b
	return true
}
