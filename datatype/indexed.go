package datatype

import (
	"slices"

	"github.com/dtio/dtio/internal/basic"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/intlist"
	"github.com/dtio/dtio/internal/loop"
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
	inBytes      bool
	blocklen     int64 // of every block, or -1 where lens has them
	lens, displs intlist.List
	child        *Type
}

func newIndexed(made Constructor, lens, displs []int64, t *Type) (*Type, error) {
	if err := checkBlocks(made, lens, displs); err != nil {
		return nil, err
	}
	return derive(made, &indexed{made == ByHIndexed, -1, intlist.Of(lens), intlist.Of(displs), t}, t)
}

func newIndexedBlock(made Constructor, blocklen int64, displs []int64, t *Type) (*Type, error) {
	if blocklen < 0 {
		return nil, invalid(made, "block length %d is negative", blocklen)
	}
	return derive(made, &indexed{inBytes: made == ByHIndexedBlock, blocklen: blocklen, displs: intlist.Of(displs), child: t}, t)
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

func (x *indexed) length(i int) int64 {
	if x.blocklen < 0 {
		return x.lens.At(i)
	}
	return x.blocklen
}

// unit returns the bytes that a displacement of 1 stands for.
func (x *indexed) unit(rep basic.Rep) int64 {
	if x.inBytes {
		return 1
	}
	return x.child.form(rep).extent()
}

func (x *indexed) form(m *checked.Math, rep basic.Rep) (f form) {
	child := x.child.form(rep)
	if child.void() {
		return f
	}
	var all interval
	var copies int64
	unit, extent := x.unit(rep), child.extent()
	for i := range x.displs.Len() {
		n := x.length(i)
		if n == 0 {
			continue
		}
		first := m.Mul(x.displs.At(i), unit)
		last := m.Add(first, m.Mul(n-1, extent))
		if copies == 0 {
			all = interval{first, first}
		}
		all = interval{min(all.lo, first, last), max(all.hi, first, last)}
		if child.size == 0 {
			copies = 1 // markers alone have no size to overflow
		} else {
			copies = m.Add(copies, n)
		}
	}
	if copies > 0 {
		f.place(m, child, all, copies)
	}
	return f
}

func (x *indexed) compile(rep basic.Rep) loop.Placed {
	unit, child := x.unit(rep), x.child.compile(rep)
	block := func(i int) (int64, int64) { return x.displs.At(i) * unit, x.length(i) }
	return loop.Index(x.displs.Len(), block, child.Extent, child.Item)
}

func (x *indexed) arguments() []argument {
	if x.blocklen < 0 {
		return []argument{&x.lens, &x.displs, x.child}
	}
	return []argument{x.blocklen, &x.displs, x.child}
}
