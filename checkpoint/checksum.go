package checkpoint

import (
	"encoding/binary"
	"hash/crc32"
	"sync"

	"github.com/dtio/dtio/internal/format/checksums"
	"github.com/dtio/dtio/internal/ranks"
)

// share returns what a piece adds, by exclusive or, to the checksum of a chunk
// in which it is followed by so many bytes. A CRC is linear, so ranks can sum a
// chunk in any pieces and any order, and nothing is read back. What is left is
// the checksum of a chunk of zeros.
func share(piece []byte, after int64) uint32 {
	return shift(^checksums.Update(^uint32(0), piece), after)
}

func checksumOfZeros(n int64) uint32 { return ^shift(^uint32(0), n) }

// shift returns the CRC register after n more zero bytes, which multiply it by
// x to the power of 8n.
func shift(register uint32, n int64) uint32 {
	const x8 = 1 << (31 - 8)
	for power := uint32(x8); n > 0; n >>= 1 {
		if n&1 == 1 {
			register = multiply(register, power)
		}
		power = multiply(power, power)
	}
	return register
}

// multiply multiplies modulo the CRC's polynomial. The top bit is that of x⁰.
func multiply(a, b uint32) (p uint32) {
	for ; a != 0; a <<= 1 {
		p ^= b & -(a >> 31)
		b = b>>1 ^ crc32.Castagnoli&-(b&1)
	}
	return p
}

// A tally gathers one rank's shares of the checksums.
type tally struct {
	*layout
	mu     sync.Mutex
	shares []byte // pairs of an index in the table and a share, as they are sent to rank 0
}

// add counts the bytes p, which lie at off in r.
func (t *tally) add(r region, p []byte, off int64) {
	for len(p) > 0 {
		index := off / t.Chunk
		room := min((index+1)*t.Chunk, r.Size) - off
		n := min(room, int64(len(p)))
		t.record(uint32(r.FirstSum+index), share(p[:n], room-n))
		p, off = p[n:], off+n
	}
}

func (t *tally) record(index, share uint32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	last := len(t.shares) - 8
	if last >= 0 && binary.BigEndian.Uint32(t.shares[last:]) == index {
		share ^= binary.BigEndian.Uint32(t.shares[last+4:])
		t.shares = t.shares[:last]
	}
	t.shares = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(t.shares, index), share)
}

// encodeTable returns the table of checksums, given the tallies of all ranks.
func encodeTable(l *layout, header []byte, tallies []ranks.Message) []byte {
	table := binary.BigEndian.AppendUint32(make([]byte, 0, 4*l.Sums), checksums.Of(header))
	full := checksumOfZeros(l.Chunk)
	for _, r := range l.Regions {
		for range r.Size / l.Chunk {
			table = binary.BigEndian.AppendUint32(table, full)
		}
		if rest := r.Size % l.Chunk; rest > 0 {
			table = binary.BigEndian.AppendUint32(table, checksumOfZeros(rest))
		}
	}
	for _, m := range tallies {
		for b := m.Data; len(b) >= 8; b = b[8:] {
			entry := table[4*int64(binary.BigEndian.Uint32(b)):]
			binary.BigEndian.PutUint32(entry, binary.BigEndian.Uint32(entry)^binary.BigEndian.Uint32(b[4:]))
		}
	}
	return binary.BigEndian.AppendUint32(table, checksums.Of(table))
}
