package filter

import (
	"math/bits"
	"sync"
)

// A scratch is a pooled buffer with any content.
type scratch struct{ bytes []byte }

// scratches has a pool for each power of two, so that a small chunk neither
// holds on to a large buffer nor hands a small one to a large chunk.
var scratches [bits.UintSize + 1]sync.Pool

func borrow(n int) *scratch {
	s, _ := scratches[bits.Len(uint(n))].Get().(*scratch)
	if s == nil || cap(s.bytes) < n {
		return &scratch{make([]byte, n)}
	}
	s.bytes = s.bytes[:n]
	return s
}

// release gives the buffer back. It does nothing to a nil scratch.
func (s *scratch) release() {
	if s != nil {
		scratches[bits.Len(uint(cap(s.bytes)))].Put(s)
	}
}
