package datatype

import (
	"math"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/intlist"
	"github.com/dtio/dtio/internal/engine/loop"
)

// Indexed returns blocks of lens[i] items of t, each displs[i] items from the
// origin. Like every constructor, it copies its slices.
func Indexed(lens, displs []int64, t *Type) (*Type, error) {
	return newIndexed(ByIndexed, lens, displs, t)
}

// HIndexed is [Indexed] with the displacements in bytes.
func HIndexed(lens, displs []int64, t *Type) (*Type, error) {
	return newIndexed(ByHIndexed, lens, displs, t)
}

// IndexedBlock is [Indexed] with one length for all blocks.
func IndexedBlock(blocklen int64, displs []int64, t *Type) (*Type, error) {
	return newIndexedBlock(ByIndexedBlock, blocklen, displs, t)
}

// HIndexedBlock is [IndexedBlock] with the displacements in bytes.
func HIndexedBlock(blocklen int64, displs []int64, t *Type) (*Type, error) {
	return newIndexedBlock(ByHIndexedBlock, blocklen, displs, t)
}

type indexed struct {
	made   Constructor
	blocks loop.Blocks
	child  *Type
	items  *reach // in items, where the displacements are: both forms scale from it
}

// From longList blocks on, the first touch of a list's memory takes so long that
// the two lists are copied side by side.
const longList = 1 << 16

func newIndexed(made Constructor, lens, displs []int64, t *Type) (*Type, error) {
	if err := checkBlocks(made, lens, displs); err != nil {
		return nil, err
	}
	x := &indexed{made: made, child: t}
	var other sync.WaitGroup
	if copyLens := func() { x.blocks.Lens = intlist.Of(lens) }; len(lens) < longList {
		copyLens()
	} else {
		other.Go(copyLens)
	}
	x.blocks.Displs = intlist.Of(displs)
	other.Wait()
	return derive(made, x, t)
}

func newIndexedBlock(made Constructor, blocklen int64, displs []int64, t *Type) (*Type, error) {
	if blocklen < 0 {
		return nil, invalid(made, "block length %d is negative", blocklen)
	}
	return derive(made, &indexed{made: made, blocks: loop.Blocks{Displs: intlist.Of(displs), Len: blocklen}, child: t}, t)
}

func checkBlocks(made Constructor, lens, displs []int64) error {
	if len(lens) != len(displs) {
		return invalid(made, "%d block lengths but %d displacements", len(lens), len(displs))
	}
	if i := slices.IndexFunc(lens, func(n int64) bool { return n < 0 }); i >= 0 {
		return invalid(made, "length %d of block %d is negative", lens[i], i)
	}
	return nil
}

func (x *indexed) inBytes() bool { return x.made == ByHIndexed || x.made == ByHIndexedBlock }

// A reach is where the outermost copies of the child lie, and how many there are.
type reach struct {
	at      interval
	copies  int64
	tooMany bool // which matters only if they have a size
}

// reach measures the blocks, with the copies in each stride apart.
func (x *indexed) reach(m *checked.Math, stride int64) *reach {
	if displs, lens := x.blocks.Displs.Narrow(), x.blocks.Lens.Narrow(); displs != nil && lens != nil && len(lens) < math.MaxInt32 && stride == int64(int32(stride)) {
		return narrowReach(displs, lens, stride)
	}
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	var copies, signs int64
	for i := range x.blocks.Displs.Len() {
		if n := x.blocks.Length(i); n > 0 {
			first, width := x.blocks.Displs.At(i), n-1
			if stride != 1 {
				width = m.Mul(width, stride)
			}
			last := m.Add(first, width)
			lo, hi, copies = min(lo, first, last), max(hi, first, last), copies+n
			signs |= copies
		}
	}
	return &reach{interval{lo, hi}, copies, signs < 0}
}

// narrowReach is reach where all numbers have 32 bits, so that nothing can overflow.
func narrowReach(displs, lens []int32, stride int64) *reach {
	lo, hi, copies := int64(math.MaxInt64), int64(math.MinInt64), int64(0)
	for i, n := range lens[:len(displs)] {
		if n > 0 {
			first := int64(displs[i])
			last := first + int64(n-1)*stride
			lo, hi, copies = min(lo, first, last), max(hi, first, last), copies+int64(n)
		}
	}
	return &reach{at: interval{lo, hi}, copies: copies}
}

func (x *indexed) form(m *checked.Math, rep basic.Rep) (f form) {
	child := x.child.form(rep)
	if child.void() {
		return f
	}
	r, unit := x.items, child.extent()
	if x.inBytes() {
		r, unit = x.reach(m, unit), 1
	} else if r == nil {
		r = x.reach(m, 1)
		x.items = r
	}
	if r.at.lo <= r.at.hi {
		first, last := m.Mul(r.at.lo, unit), m.Mul(r.at.hi, unit)
		f.place(m, child, interval{min(first, last), max(first, last)}, r.copies)
	}
	m.Overflow = m.Overflow || r.tooMany && child.size > 0
	return f
}

func (x *indexed) compile(rep basic.Rep) loop.Placed {
	child := x.child.compile(rep)
	if x.inBytes() {
		return loop.Index(&x.blocks, 1, child.Extent(), child.Item())
	}
	return loop.Index(&x.blocks, child.Extent(), child.Extent(), child.Item())
}

func (x *indexed) arguments() []argument {
	if x.made == ByIndexed || x.made == ByHIndexed {
		return []argument{&x.blocks.Lens, &x.blocks.Displs, x.child}
	}
	return []argument{x.blocks.Len, &x.blocks.Displs, x.child}
}
