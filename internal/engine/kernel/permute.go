package kernel

import (
	"slices"
	"unsafe"
)

// wideSize is the bytes of an AVX-512 vector.
const wideSize = 64

// A permuteFunc runs a *permutation over rows of items. In each row it takes
// periods at equal steps, and then one at the offsets called last.
type permuteFunc func(layout, packed unsafe.Pointer, layoutStep, packedStep, layoutLast, packedLast, rows, layoutRow, packedRow int, table unsafe.Pointer)

// A permutation is one period of a Permute, laid out as the assembly expects it.
// A period's bytes lie in up to four windows of the layout, and in one vector
// when they are packed.
type permutation struct {
	indices  [maxWindows][wideSize]byte // for each byte written, the one read; a gather needs only the first
	masks    [maxWindows]uint64         // the bytes written from or to each window
	windows  [maxWindows]int64          // where each starts
	packed   uint64                     // the bytes of the packed vector
	lastLoad uint64                     // those of the last window
}

// A Permute packs or unpacks small items, several at a time, with masked vector
// moves. It may read the gaps between them, but never writes there, and touches
// nothing before the first item or after the last.
type Permute struct {
	permutation
	run          permuteFunc
	period       int // items
	size, stride int
}

// NewPermute plans for items that lie stride bytes apart, do not interleave, and
// pack into the bytes at the given offsets. It returns nil unless the CPU has the
// kernels, and they beat the given number of plain moves for each item.
func NewPermute(offsets []int, stride, moves int, unpack bool) *Permute {
	size := len(offsets)
	if tunedPermute(1, unpack) == nil || size > wideSize {
		return nil
	}
	sorted := slices.Sorted(slices.Values(offsets))
	if longestStep(sorted, stride) > wideSize {
		return nil // windows would bring in cache lines that hold nothing of the items
	}
	var starts, best []int
	period, least := 0, float64(moves)
	for items := 1; items*size <= wideSize; items++ {
		for _, offset := range sorted {
			if at := (items-1)*stride + offset; len(starts) == 0 || at >= starts[len(starts)-1]+wideSize {
				starts = append(starts, at)
			}
		}
		if cost := permuteCost(len(starts), unpack) / float64(items); len(starts) <= maxWindows && cost < least {
			period, least, best = items, cost, starts
		}
	}
	if period == 0 {
		return nil
	}
	p := &Permute{run: tunedPermute(len(best), unpack), period: period, size: size, stride: stride}
	for i := range period * size {
		p.place(i, i/size*stride+offsets[i%size], best, unpack)
	}
	return p
}

// longestStep returns the greatest distance from one byte of a layout to the next.
func longestStep(sorted []int, stride int) (longest int) {
	before := sorted[len(sorted)-1] - stride
	for _, offset := range sorted {
		longest, before = max(longest, offset-before), offset
	}
	return longest
}

// permuteCost returns how many plain moves take as long as one period.
func permuteCost(windows int, unpack bool) float64 {
	if unpack {
		return 2.5*float64(windows) + 0.5
	}
	return 1.25*float64(windows) + 1.5
}

// place pairs byte i of the packed vector with the byte at an offset in the layout.
func (p *permutation) place(i, offset int, starts []int, unpack bool) {
	w, _ := slices.BinarySearch(starts, offset+1)
	w--
	within := offset - starts[w]
	p.windows[w] = int64(starts[w])
	p.packed |= 1 << i
	if w == len(starts)-1 {
		p.lastLoad |= 1 << within
	}
	if unpack {
		p.indices[w][within] = byte(i)
		p.masks[w] |= 1 << within
	} else {
		p.indices[0][i] = byte(within)
		p.masks[w] |= 1 << i
	}
}

// Run moves rows of n items and reports true, unless a row is shorter than a period.
func (p *Permute) Run(layout, packed unsafe.Pointer, n, rows, layoutRow, packedRow int) bool {
	last := n - p.period
	if last >= 0 {
		p.run(layout, packed, p.period*p.stride, p.period*p.size, last*p.stride, last*p.size, rows, layoutRow, packedRow, unsafe.Pointer(&p.permutation))
	}
	return last >= 0
}
