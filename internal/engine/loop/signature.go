package loop

import (
	"math/bits"
	"math/rand/v2"

	"github.com/dtio/dtio/internal/engine/basic"
)

// A type signature can be exponentially longer than its description, so
// signatures are compared by digest: the sequence of kinds is read as a
// polynomial and evaluated at a random point modulo the prime 2^127-1. Two
// different sequences of fewer than 2^63 elements collide with a probability
// below 2^-63, whatever the types.

// Common returns how many of the count elements of a from element i on have
// the same kinds as those of b from element j on, before the first that differs.
func Common(a *Node, i int64, b *Node, j, count int64) int64 {
	if count == 0 || a == b && i == j || a.Kind == b.Kind && a.Kind != basic.Mixed {
		return count
	}
	fromA, fromB := a.prefix(i), b.prefix(j)
	same := func(n int64) bool {
		// Each range's sum carries the power of its start, so cross-multiply.
		inA, inB := a.prefix(i+n).sum.sub(fromA.sum), b.prefix(j+n).sum.sub(fromB.sum)
		return inA.mul(fromB.power) == inB.mul(fromA.power)
	}
	if same(count) {
		return count
	}
	good, bad := int64(0), count
	for bad-good > 1 {
		if mid := good + (bad-good)/2; same(mid) {
			good = mid
		} else {
			bad = mid
		}
	}
	return good
}

// A digest is the sum of kind·point^index over a sequence, and point^length.
type digest struct{ sum, power residue }

var (
	point       = residue{rand.Uint64() >> 2, rand.Uint64()}
	emptyDigest = digest{power: residue{lo: 1}}
)

func (d digest) then(next digest) digest {
	return digest{d.sum.add(d.power.mul(next.sum)), d.power.mul(next.power)}
}

func (d digest) times(n int64) digest {
	all := emptyDigest
	for ; n > 0; n, d = n>>1, d.then(d) {
		if n&1 == 1 {
			all = all.then(d)
		}
	}
	return all
}

// prefix returns the digest of the node's first e elements.
func (n *Node) prefix(e int64) digest {
	switch {
	case e == 0:
		return emptyDigest
	case n.Kind != basic.Mixed:
		return digest{residue{lo: uint64(n.Kind)}, point}.times(e)
	case e == n.Elements:
		return n.running()[len(n.Members)]
	case n.Op == OpSeq:
		i := n.findElement(e)
		return n.running()[i].then(n.Members[i].Child.prefix(e - n.Members[i].elements))
	}
	c := n.Child
	return c.prefix(c.Elements).times(e / c.Elements).then(c.prefix(e % c.Elements))
}

// running returns the digest of what precedes each member, and last that of the whole node.
func (n *Node) running() []digest {
	if d := n.digests.Load(); d != nil {
		return *d
	}
	all := make([]digest, len(n.Members)+1)
	all[0] = emptyDigest
	if c := n.Child; c != nil {
		all[0] = c.prefix(c.Elements).times(n.Elements / c.Elements)
	}
	for i, m := range n.Members {
		all[i+1] = all[i].then(m.Child.prefix(m.Child.Elements))
	}
	n.digests.Store(&all)
	return all
}

// A residue is an integer below 2^127-1.
type residue struct{ hi, lo uint64 }

const low63 = 1<<63 - 1

func (a residue) add(b residue) residue {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi := a.hi + b.hi + carry
	lo, carry = bits.Add64(lo, hi>>63, 0) // 2^127 is 1
	hi = hi&low63 + carry
	if hi == low63 && lo == 1<<64-1 {
		return residue{}
	}
	return residue{hi, lo}
}

func (a residue) sub(b residue) residue { return a.add(residue{low63 - b.hi, ^b.lo}) }

func (a residue) mul(b residue) residue {
	w1, w0 := bits.Mul64(a.lo, b.lo)
	w3, w2 := bits.Mul64(a.hi, b.hi)
	for _, cross := range [...][2]uint64{{a.lo, b.hi}, {a.hi, b.lo}} {
		hi, lo := bits.Mul64(cross[0], cross[1])
		var carry uint64
		w1, carry = bits.Add64(w1, lo, 0)
		w2, carry = bits.Add64(w2, hi, carry)
		w3 += carry
	}
	return residue{w1 & low63, w0}.add(residue{w3<<1 | w2>>63, w2<<1 | w1>>63})
}
