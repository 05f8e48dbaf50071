package pages

import (
	"math/bits"

	"github.com/dtio/dtio/internal/rawbytes"
)

const (
	// maxHashed is the most entries that hashing collects.
	maxHashed = 1 << 15
	// A dictionary is given up if fewer than minRepeats of the first probed
	// values repeat an earlier one. Drawn from maxHashed entries, 64 would.
	probed, minRepeats = 2048, 32
)

// hashLimit returns the most entries that a dictionary of n values may have.
func hashLimit(n int) int { return min(n/4, maxHashed) }

// hashed returns the distinct values, and leaves each value's index in
// e.indices. It returns nil, and soon, if they are too many to be worth it.
// Values are compared by their bits, so that NaNs and -0 keep theirs.
func hashed[T physical](e *Encoder, values []T) []T {
	limit := hashLimit(len(values))
	if limit == 0 {
		return nil
	}
	entries := scratch[T](&e.entries, limit)
	e.slots = resized(e.slots, 2<<bits.Len(uint(limit-1)))
	clear(e.slots)
	e.indices = resized(e.indices, len(values))
	var n int
	if keys, found := rawbytes.Of(values), rawbytes.Of(entries); sizeOf[T]() == 4 {
		n = hashKeys(rawbytes.As[uint32](keys), rawbytes.As[uint32](found), e.slots, e.indices)
	} else {
		n = hashKeys(rawbytes.As[uint64](keys), rawbytes.As[uint64](found), e.slots, e.indices)
	}
	if n == 0 {
		return nil
	}
	return entries[:n]
}

// hashKeys returns the number of entries, or 0. A slot holds an index plus
// one; the slots are a power of two and never more than half full.
func hashKeys[K uint32 | uint64](keys, entries []K, slots, indices []uint16) int {
	const golden = 0x9e3779b97f4a7c15
	shift, mask := uint(64-bits.Len(uint(len(slots)-1)))&63, uint64(len(slots)-1)
	n, collisions := 0, 0
	for i, key := range keys {
		at := uint64(key) * golden >> shift
		for slots[at] != 0 && entries[slots[at]-1] != key {
			at = (at + 1) & mask
			if collisions++; collisions/4 > len(keys) {
				return 0 // these keys hash badly
			}
		}
		if slots[at] == 0 {
			if n == len(entries) || n >= probed-minRepeats && i < probed {
				return 0
			}
			entries[n] = key
			n++
			slots[at] = uint16(n)
		}
		indices[i] = slots[at] - 1
	}
	return n
}
