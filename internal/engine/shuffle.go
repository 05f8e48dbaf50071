package engine

import (
	"math/bits"

	"github.com/dtio/dtio/internal/basic"
	"github.com/dtio/dtio/internal/kernel"
	"github.com/dtio/dtio/internal/loop"
)

// minShuffled is the fewest copies for which starting a shuffle pays.
const minShuffled = 32

// planShuffles gives a repeat of small, close items its shuffles. Unpacking has
// one only if the items leave no gaps, since a vector store would write to them.
func (s *step) planShuffles() {
	child := s.child
	if s.Count < minShuffled || child.Size > kernel.MaxShuffle || s.Stride <= 0 ||
		s.Stride > 2*kernel.MaxShuffle || child.Hi-child.Lo > s.Stride || child.Kind != basic.Byte {
		return
	}
	var offsets []int
	moves := 0 // that the block kernels would take
	for _, f := range child.appendFields(nil, 0, 0) {
		for i := range f.size {
			offsets = append(offsets, int(f.disp+(i^(f.run.Unit.Width-1))))
		}
		moves += min(bits.OnesCount64(uint64(f.size)), 2)
	}
	s.gather = kernel.NewShuffle(offsets, int(s.Stride), moves)
	if s.Stride == child.Size && child.Ordering == loop.Ascending {
		// Reversing words in place is its own inverse.
		s.scatter = s.gather
	}
}

// shuffle moves most of n copies of a repeat's child if it has a shuffle for
// that, and returns how many.
func (m *mover) shuffle(s *step, at, pos, n int64) int64 {
	shuffle := s.gather
	if m.unpack {
		shuffle = s.scatter
	}
	if shuffle == nil {
		return 0
	}
	dst, src := m.ends(at, pos)
	return int64(shuffle.Run(dst, src, int(n)))
}
