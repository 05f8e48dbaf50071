package fileview

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/dtio/dtio/segment"
)

// listedBlock is the mean block length from which sorting a stripe's blocks is
// quicker than drawing them into a mask.
const listedBlock = 512

// A disjointStorage is one whose owner has checked that no two ranks write the
// same byte, as package checkpoint does.
type disjointStorage interface{ RanksAreDisjoint() }

// knownFull reports whether there is quick proof that the shares leave no hole.
// Lengths that add up to the span are none, since ranks may overlap.
func (a *aggregator) knownFull() bool {
	total := a.total()
	return total >= a.hi-a.lo && (a.disjoint || a.countBlocks()*listedBlock <= total && a.blocksJoinUp())
}

func (a *aggregator) countBlocks() (blocks int64) {
	for _, s := range a.shares {
		count, _ := s.upTo(s.first+s.n).CountVectors(s.first, s.n) // its rank has checked the whole share
		blocks += count
	}
	return blocks
}

func (a *aggregator) blocksJoinUp() bool {
	a.blocks = a.blocks[:0]
	for _, s := range a.shares {
		err := s.eachBlock(s.first, s.n, func(b segment.Vector) bool {
			a.blocks = append(a.blocks, b)
			return true
		})
		if err != nil {
			return false
		}
	}
	slices.SortFunc(a.blocks, func(x, y segment.Vector) int { return cmp.Compare(x.Offset, y.Offset) })
	end := a.lo
	for _, b := range a.blocks {
		if b.Offset > end {
			return false
		}
		end = max(end, b.Offset+b.Length)
	}
	return true
}

// drawMask marks the bytes of the stripe that some rank writes.
func (a *aggregator) drawMask(ctx context.Context) error {
	a.mask = sized(a.mask, a.hi-a.lo)
	clear(a.mask)
	for _, s := range a.shares {
		if int64(len(a.ones)) < s.n {
			a.ones = bytes.Repeat([]byte{1}, int(s.n))
		}
		if err := a.place(ctx, a.mask, s, a.ones[:s.n]); err != nil {
			return err
		}
	}
	return nil
}
