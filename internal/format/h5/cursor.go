package h5

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// An Address counts bytes from the superblock.
type Address int64

// Undefined is the address of what was never allocated.
const Undefined Address = -1

// Unlimited is a length without a bound.
const Unlimited = math.MaxInt64

// widths are the bytes that a file gives to each address and each length.
type widths struct{ addressSize, lengthSize int }

// A cursor takes little-endian fields from the front of some bytes. Beyond
// their end it gives zeros and sets short, so that a parser checks only once.
type cursor struct {
	widths
	rest  []byte
	short bool
}

func (w widths) cursor(b []byte) cursor { return cursor{widths: w, rest: b} }

// take returns the next n bytes, or nil if there are fewer.
func (c *cursor) take(n int64) []byte {
	if n < 0 || n > int64(len(c.rest)) {
		c.rest, c.short = nil, true
		return nil
	}
	b := c.rest[:n:n]
	c.rest = c.rest[n:]
	return b
}

func (c *cursor) skip(n int) { c.take(int64(n)) }

func (c *cursor) uint(size int) uint64 { return littleEndian(c.take(int64(size))) }
func (c *cursor) u8() int              { return int(c.uint(1)) }
func (c *cursor) u16() int             { return int(c.uint(2)) }
func (c *cursor) u32() int64           { return int64(c.uint(4)) }

// count takes a number of the given size. One that no int64 holds becomes the greatest.
func (c *cursor) count(size int) int64 { return int64(min(c.uint(size), math.MaxInt64)) }

func (c *cursor) length() int64 { return c.count(c.lengthSize) }

// bound takes a number for which all ones mean [Unlimited].
func (c *cursor) bound(size int) int64 {
	n := c.uint(size)
	if n == allOnes(size) {
		return Unlimited
	}
	return int64(min(n, math.MaxInt64))
}

func (c *cursor) address() Address { return addressOf(c.take(int64(c.addressSize))) }

// text takes a string and its NUL, which together are padded to a multiple of align.
func (c *cursor) text(align int64) string {
	n := bytes.IndexByte(c.rest, 0)
	if n < 0 {
		c.rest, c.short = nil, true
		return ""
	}
	s := string(c.rest[:n])
	c.take(roundUp(int64(n)+1, align))
	return s
}

// check returns an error if the named structure ended before its fields did.
func (c *cursor) check(what string) error {
	if c.short {
		return malformed("the %s is damaged: it ends before its last field", what)
	}
	return nil
}

func addressOf(b []byte) Address {
	n := littleEndian(b)
	if n == allOnes(len(b)) {
		return Undefined
	}
	// A wild address stays beyond every file, and leaves room to add an offset.
	return Address(min(n, math.MaxInt64/2))
}

// littleEndian returns the number in the first 8 bytes of b, or in all if it has fewer.
func littleEndian(b []byte) uint64 {
	if len(b) >= 8 {
		return binary.LittleEndian.Uint64(b)
	}
	var n uint64
	for i, x := range b {
		n |= uint64(x) << (8 * i)
	}
	return n
}

func allOnes(size int) uint64 { return math.MaxUint64 >> (64 - 8*min(size, 8)) }

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// log2 rounds down, and gives 0 for 0.
func log2(n int64) int { return max(bits.Len64(uint64(n))-1, 0) }

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

// bytesFor returns the width of a field that holds numbers up to n.
func bytesFor(n int64) int { return log2(n)/8 + 1 }

// untilNUL returns b up to its first NUL, or all of it.
func untilNUL(b []byte) []byte {
	b, _, _ = bytes.Cut(b, []byte{0})
	return b
}
