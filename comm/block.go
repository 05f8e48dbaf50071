package comm

import (
	"fmt"
	"slices"
)

// A Block is one rank's part of a grid that is split among all ranks.
type Block struct {
	// Start and Count give the block's first cell and its number of cells along
	// each axis, as a subarray or a checkpoint's box takes them.
	Start, Count []int64
	// Ranks is the number of blocks along each axis. The ranks take the blocks
	// in C order.
	Ranks []int

	rank int
}

// BlockOf splits a grid of the given shape into one block for each rank, and
// returns this rank's. It chooses the split whose cuts cross the fewest cells.
// Along an axis, the lengths of the blocks differ by at most one, and none is
// empty. BlockOf sends no message.
func BlockOf(c Comm, shape ...int64) (Block, error) {
	if c == nil {
		return Block{}, errNilComm
	}
	if len(shape) == 0 || slices.Min(shape) < 1 {
		return Block{}, fmt.Errorf("a grid of shape %v has no cells to split", shape)
	}
	s := splitter{shape: shape, divisors: divisorsOf(c.Size()), best: map[[2]int]split{}}
	b := Block{Start: make([]int64, len(shape)), Count: make([]int64, len(shape)), Ranks: s.split(0, c.Size()).ranks, rank: c.Rank()}
	if b.Ranks == nil {
		return Block{}, fmt.Errorf("a grid of shape %v cannot be split into %d blocks: use fewer ranks, or a number with smaller factors", shape, c.Size())
	}
	for axis, cells := range shape {
		place, blocks := int64(b.rank/b.stride(axis)%b.Ranks[axis]), int64(b.Ranks[axis])
		length, longer := cells/blocks, cells%blocks
		b.Start[axis], b.Count[axis] = place*length+min(place, longer), length
		if place < longer {
			b.Count[axis]++
		}
	}
	return b, nil
}

// Neighbours returns the ranks whose blocks lie before and after this one along
// an axis. At the edge of the grid that is [NoRank], unless the axis is periodic.
func (b Block) Neighbours(axis int, periodic bool) (before, after int) {
	stride, blocks := b.stride(axis), b.Ranks[axis]
	place := b.rank / stride % blocks
	rankAt := func(other int) int {
		if !periodic && (other < 0 || other == blocks) {
			return NoRank
		}
		return b.rank + ((other+blocks)%blocks-place)*stride
	}
	return rankAt(place - 1), rankAt(place + 1)
}

// stride returns the difference between the ranks of neighbours along an axis.
func (b Block) stride(axis int) int {
	stride := 1
	for _, blocks := range b.Ranks[axis+1:] {
		stride *= blocks
	}
	return stride
}

// A split is the numbers of blocks along some axes, or nil if none fits.
type split struct {
	ranks []int
	cost  float64 // the cells that the cuts cross, as a share of all
}

type splitter struct {
	shape    []int64
	divisors []int            // of the number of ranks, the greatest first
	best     map[[2]int]split // by the arguments of the method split
}

// split returns the best way to spread n ranks over the axes from one on. Among
// equals it cuts the earlier axis more, which keeps rows long in a file.
func (s *splitter) split(axis, n int) split {
	if axis == len(s.shape) {
		if n > 1 {
			return split{}
		}
		return split{ranks: []int{}}
	}
	best, known := s.best[[2]int{axis, n}]
	if known {
		return best
	}
	for _, blocks := range s.divisors {
		if n%blocks != 0 || int64(blocks) > s.shape[axis] {
			continue
		}
		rest := s.split(axis+1, n/blocks)
		cost := rest.cost + float64(blocks-1)/float64(s.shape[axis])
		const rounding = 1 - 1e-12
		if rest.ranks != nil && (best.ranks == nil || cost < best.cost*rounding) {
			best = split{append([]int{blocks}, rest.ranks...), cost}
		}
	}
	s.best[[2]int{axis, n}] = best
	return best
}

func divisorsOf(n int) (divisors []int) {
	for d := 1; d <= n/d; d++ {
		if n%d == 0 {
			divisors = append(divisors, d, n/d)
		}
	}
	slices.Sort(divisors)
	slices.Reverse(divisors)
	return slices.Compact(divisors)
}
