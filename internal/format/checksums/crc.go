package checksums

import (
	"hash/crc32"
	"sync"
)

// castagnoli builds its table on first use, not when a program starts.
var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// Of returns the checksum of b.
func Of(b []byte) uint32 { return Update(0, b) }

// Update returns the checksum of some bytes followed by b, given that of the former.
func Update(sum uint32, b []byte) uint32 {
	sum, rest := updateStart(sum, b)
	if len(rest) == 0 {
		return sum
	}
	return crc32.Update(sum, castagnoli(), rest)
}
