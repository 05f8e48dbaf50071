package engine

import (
	"math/bits"

	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/engine/loop"
)

const (
	minPermuted = 16  // copies, below which starting a permute does not pay
	minShuffled = 32  // the same for a shuffle
	maxShuffled = 256 // bytes from one copy to the next
)

// A shuffler moves several small, close copies of a repeat's child at a time,
// in one direction. It has at most one of its two kernels.
type shuffler struct {
	permute *kernel.Permute
	shuffle *kernel.Shuffle
}

// planShuffles gives a repeat its shufflers. Unpacking has a shuffle only if the
// items leave no gaps, since its stores have no mask.
func (s *step) planShuffles() {
	child := s.child
	if s.Count < minPermuted || child.Size > kernel.MaxShuffle || s.Stride <= 0 ||
		s.Stride > maxShuffled || child.Hi-child.Lo > s.Stride || child.Kind != basic.Byte {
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
	s.gather.permute = kernel.NewPermute(offsets, int(s.Stride), moves, false)
	s.scatter.permute = kernel.NewPermute(offsets, int(s.Stride), moves, true)
	if s.gather.permute != nil || s.Count < minShuffled {
		return
	}
	s.gather.shuffle = kernel.NewShuffle(offsets, int(s.Stride), moves)
	if s.scatter.permute == nil && s.Stride == child.Size && child.Ordering == loop.Ascending {
		// Reversing words in place is its own inverse.
		s.scatter.shuffle = s.gather.shuffle
	}
}

// permuted reports whether permutes move all of a repeat, in both directions.
func (s *step) permuted() bool {
	gather, scatter := s.gather.permute, s.scatter.permute
	return gather != nil && scatter != nil && s.Count >= int64(max(gather.Period(), scatter.Period()))
}

// shuffled reports whether the step, or the rows that it repeats, can be shuffled.
func (s *step) shuffled() bool {
	return s.gather != shuffler{} || s.scatter != shuffler{} || s.method == asRows && s.child.shuffled()
}

func (m *mover) shuffler(s *step) *shuffler {
	if m.unpack {
		return &s.scatter
	}
	return &s.gather
}

// shuffle moves some or all of n copies of a repeat's child if it has a kernel
// for that, and returns how many.
func (m *mover) shuffle(s *step, at, pos, n int64) int64 {
	if shuffle := m.shuffler(s).shuffle; shuffle != nil {
		dst, src := m.ends(at, pos)
		return int64(shuffle.Run(dst, src, int(n)))
	}
	if m.permute(s, at, pos, n, once) {
		return n
	}
	return 0
}

// permute moves rows of n copies of a repeat's child, or else reports false.
func (m *mover) permute(s *step, at, pos, n int64, rows level) bool {
	permute := m.shuffler(s).permute
	if permute == nil || s.method == asBlocks && m.longWalk(s.child, s.Stride) {
		return false
	}
	return permute.Run(element(m.data, at), element(m.stream, pos), int(n), int(rows.n), int(rows.data), int(rows.stream))
}
