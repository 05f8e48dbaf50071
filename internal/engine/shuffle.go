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
	offsets, moves := child.byteOffsets(nil, 0)
	s.gather = kernel.NewShuffle(offsets, int(s.Stride), moves)
	if s.Stride == child.Size && child.Ordering == loop.Ascending {
		// Reversing words in place is its own inverse.
		s.scatter = s.gather
	}
}

// byteOffsets appends the displacement of each byte of the stream, and counts
// the moves that the block kernels would take.
func (s *step) byteOffsets(offsets []int, at int64) (_ []int, moves int) {
	if s.Op == loop.OpRun {
		for i := range s.Size {
			offsets = append(offsets, int(at+(i^(s.Unit.Width-1))))
		}
		return offsets, min(bits.OnesCount64(uint64(s.Size)), 2)
	}
	for i := range s.Groups() {
		g, n := s.Group(i), 0
		for k := range g.Count {
			offsets, n = s.childOf(i).byteOffsets(offsets, at+g.Disp+k*g.Stride)
			moves += n
		}
		if s.denseBlocks() {
			moves += min(bits.OnesCount64(uint64(g.Count*g.Child.Size)), 2) - int(g.Count)*n
		}
	}
	return offsets, moves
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
