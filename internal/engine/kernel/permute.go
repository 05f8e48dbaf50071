package kernel

import (
	"cmp"
	"slices"
	"unsafe"
)

// The bytes of an AVX-512 vector, of a lane in it, and of the unit that moves
// between lanes without VBMI.
const (
	wideSize  = 64
	laneSize  = 16
	dwordSize = 4
)

// A permuteFunc runs a *permutation over rows of items. In each row it takes
// periods at equal steps, and then one at the offsets called last.
type permuteFunc func(layout, packed unsafe.Pointer, layoutStep, packedStep, layoutLast, packedLast, rows, layoutRow, packedRow int, table unsafe.Pointer)

// A permutation is one period of a Permute, laid out as the assembly expects it.
// A period's bytes lie in up to four windows of the layout, and in one vector
// when they are packed.
type permutation struct {
	indices  [maxWindows][wideSize]byte // for each unit written, the one read; a gather needs only the first
	shuffles [maxWindows][wideSize]byte // where the units are dwords, the bytes within each lane after that
	masks    [maxWindows]uint64         // the bytes written to each window, or the units taken from it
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
	if permuteUnit() == 0 || size > wideSize {
		return nil
	}
	sorted := slices.Sorted(slices.Values(offsets))
	if longestStep(sorted, stride) > wideSize {
		return nil // windows would bring in cache lines that hold nothing of the items
	}
	type option struct {
		period, windows int
		cost            float64 // for each item
	}
	var starts []int
	var options []option
	for items := 1; items*size <= wideSize; items++ {
		for _, offset := range sorted {
			if at := (items-1)*stride + offset; len(starts) == 0 || at >= starts[len(starts)-1]+wideSize {
				starts = append(starts, at)
			}
		}
		if cost := permuteCost(len(starts), unpack) / float64(items); len(starts) <= maxWindows && cost < float64(moves) {
			options = append(options, option{items, len(starts), cost})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
	for _, o := range options {
		// The shuffles of AVX2 gather 16 bytes or more at a step, and beat a permute of fewer.
		if permuteUnit() == dwordSize && !unpack && o.period*size <= laneSize {
			continue
		}
		p := &Permute{run: tunedPermute(o.windows, unpack), period: o.period, size: size, stride: stride}
		if p.plan(offsets, starts[:o.windows], unpack) {
			return p
		}
	}
	return nil
}

// plan fills the permutation for windows at starts, unless the processor cannot make it.
func (p *Permute) plan(offsets, starts []int, unpack bool) bool {
	var lanes [maxWindows][wideSize / laneSize]lane
	for i := range p.period * p.size {
		offset := i/p.size*p.stride + offsets[i%p.size]
		w, _ := slices.BinarySearch(starts, offset+1)
		w--
		within := offset - starts[w]
		p.windows[w] = int64(starts[w])
		p.packed |= 1 << i
		if w == len(starts)-1 {
			p.lastLoad |= 1 << within
		}
		vector, to, from := 0, i, w*wideSize+within
		if unpack {
			vector, to, from = w, within, i
		}
		unit := to
		if permuteUnit() == dwordSize {
			place, ok := lanes[vector][to/laneSize].place(from / dwordSize)
			if !ok {
				return false
			}
			unit = to/laneSize*len(lane{}.dwords) + place
			p.shuffles[vector][to] = byte(place*dwordSize + from%dwordSize)
		}
		p.indices[vector][unit*permuteUnit()] = byte(from % wideSize / permuteUnit())
		if unpack {
			unit = to // A store is masked by bytes.
		}
		p.masks[w] |= 1 << unit
	}
	return true
}

// A lane lists the dwords of the source that its bytes come from.
type lane struct {
	dwords [laneSize / dwordSize]int
	used   int
}

// place returns where a dword lies in the lane, unless there is no room for it.
func (l *lane) place(dword int) (int, bool) {
	if !slices.Contains(l.dwords[:l.used], dword) && l.used < len(l.dwords) {
		l.dwords[l.used] = dword
		l.used++
	}
	i := slices.Index(l.dwords[:l.used], dword)
	return i, i >= 0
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

// Period returns the fewest items that Run can move.
func (p *Permute) Period() int { return p.period }

// Run moves rows of n items and reports true, unless a row is shorter than a period.
func (p *Permute) Run(layout, packed unsafe.Pointer, n, rows, layoutRow, packedRow int) bool {
	last := n - p.period
	if last >= 0 {
		p.run(layout, packed, p.period*p.stride, p.period*p.size, last*p.stride, last*p.size, rows, layoutRow, packedRow, unsafe.Pointer(&p.permutation))
	}
	return last >= 0
}
