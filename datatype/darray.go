package datatype

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/checked"
)

// A Distribution says how one dimension of an array is dealt out to processes.
type Distribution int

// The distributions.
const (
	DistBlock  Distribution = iota // one block each
	DistCyclic                     // blocks in turn
	DistNone                       // not at all
)

var distributionNames = []string{"block", "cyclic", "none"}

// DefaultBlock asks [Darray] for a block length that is the least that covers
// the dimension under DistBlock, and 1 under DistCyclic.
const DefaultBlock = 0

// blockLengths is the dargs of a darray, as an argument.
type blockLengths []int64

// Darray returns the part of an array of gsizes[i] items of t that belongs to
// one rank of size. The ranks form a grid of psizes[i], in C order, and
// dimension i is dealt out by distribs[i] in blocks of dargs[i]. A part may be
// ragged or empty. Its extent is that of the whole array.
func Darray(size, rank int64, gsizes []int64, distribs []Distribution, dargs, psizes []int64, order Order, t *Type) (*Type, error) {
	n := len(gsizes)
	if len(distribs) != n || len(dargs) != n || len(psizes) != n {
		return nil, invalid(ByDarray, "%d sizes, %d distributions, %d block lengths and %d grid sizes", n, len(distribs), len(dargs), len(psizes))
	}
	if rank < 0 || rank >= size {
		return nil, invalid(ByDarray, "rank %d is not one of %d", rank, size)
	}
	if grid, ok := checked.Product(psizes...); !ok || grid != size || slices.ContainsFunc(psizes, func(p int64) bool { return p < 1 }) {
		return nil, invalid(ByDarray, "a grid of %v does not hold %d ranks", psizes, size)
	}
	axes := make([]axis, n)
	for i, rest := n-1, rank; i >= 0; i, rest = i-1, rest/psizes[i] {
		blocklen, err := blockLength(distribs[i], dargs[i], gsizes[i], psizes[i])
		if err != nil {
			return nil, invalid(ByDarray, "dimension %d: %v", i, err)
		}
		axes[i] = dealt(gsizes[i], blocklen, psizes[i], rest%psizes[i])
	}
	return newArray(ByDarray, axes, order, t, size, rank, listOf(gsizes), slices.Clone(distribs), blockLengths(slices.Clone(dargs)), listOf(psizes))
}

// blockLength reduces every distribution to a cyclic one (MPI 4.1, 5.1.4).
func blockLength(d Distribution, darg, length, procs int64) (int64, error) {
	least := max(1, (length-1)/procs+1)
	switch {
	case length < 0:
		return 0, fmt.Errorf("length %d is negative", length)
	case d == DistNone && procs != 1:
		return 0, fmt.Errorf("it is not distributed, so its grid size must be 1, not %d", procs)
	case d == DistNone:
		return least, nil
	case darg < 0:
		return 0, fmt.Errorf("block length %d is negative", darg)
	case d == DistCyclic:
		return max(darg, 1), nil
	case d != DistBlock:
		return 0, errors.New("the distribution is not DistBlock, DistCyclic or DistNone")
	case darg != DefaultBlock && darg < least:
		return 0, fmt.Errorf("%d blocks of %d do not cover its length, %d", procs, darg, length)
	}
	return max(darg, least), nil
}

// dealt returns the indices that one of procs processes gets.
func dealt(length, blocklen, procs, me int64) axis {
	whole := length / blocklen
	x := axis{size: length, blocks: whole / procs, blocklen: blocklen}
	switch next := whole % procs; {
	case me < next:
		x.blocks++
	case me == next:
		x.tail = length % blocklen
	}
	if x.count() > 0 {
		// The step may wrap round only where no second block lies within length.
		x.start, x.step = me*blocklen, procs*blocklen
	}
	if x.blocks == 0 {
		x.blocklen = 0
	}
	return x
}
