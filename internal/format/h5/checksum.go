package h5

import (
	"encoding/binary"
	"math/bits"
)

// checksumSize is the bytes of the checksum that ends every newer structure.
const checksumSize = 4

// lookup3 is Bob Jenkins's hashlittle with a seed of 0. HDF5 uses it both for
// checksums and to order names.
func lookup3(data []byte) uint32 {
	word := binary.LittleEndian.Uint32
	a := 0xdeadbeef + uint32(len(data))
	b, c := a, a
	if len(data) == 0 {
		return c
	}
	for ; len(data) > 12; data = data[12:] {
		a, b, c = a+word(data), b+word(data[4:]), c+word(data[8:])
		a, c = (a-c)^bits.RotateLeft32(c, 4), c+b
		b, a = (b-a)^bits.RotateLeft32(a, 6), a+c
		c, b = (c-b)^bits.RotateLeft32(b, 8), b+a
		a, c = (a-c)^bits.RotateLeft32(c, 16), c+b
		b, a = (b-a)^bits.RotateLeft32(a, 19), a+c
		c, b = (c-b)^bits.RotateLeft32(b, 4), b+a
	}
	var tail [12]byte
	copy(tail[:], data)
	a, b, c = a+word(tail[:]), b+word(tail[4:]), c+word(tail[8:])
	c = (c ^ b) - bits.RotateLeft32(b, 14)
	a = (a ^ c) - bits.RotateLeft32(c, 11)
	b = (b ^ a) - bits.RotateLeft32(a, 25)
	c = (c ^ b) - bits.RotateLeft32(b, 16)
	a = (a ^ c) - bits.RotateLeft32(c, 4)
	b = (b ^ a) - bits.RotateLeft32(a, 14)
	return (c ^ b) - bits.RotateLeft32(b, 24)
}

// A structure is a kind of block in a file.
type structure struct {
	name      string // for messages
	signature string // its first bytes, if it has any fixed ones
}

// damaged words the error for a structure that cannot be what it says.
func (f *File) damaged(s structure, at Address, cause string) error {
	return malformed("the %s at byte %d is damaged: %s", s.name, f.Offset(at), cause)
}

// signed tests that b begins with a structure's signature, and returns a cursor after it.
func (f *File) signed(s structure, at Address, b []byte) (cursor, error) {
	c := f.cursor(b)
	if string(c.take(int64(len(s.signature)))) != s.signature {
		return c, f.damaged(s, at, "it lacks the signature "+s.signature)
	}
	return c, nil
}

// verified is signed for bytes that end in their checksum, which the cursor leaves out.
func (f *File) verified(s structure, at Address, b []byte) (cursor, error) {
	end := max(len(b)-checksumSize, 0)
	c, err := f.signed(s, at, b[:end])
	if err != nil {
		return c, err
	}
	return c, f.compareSum(s, at, b[:end], uint32(littleEndian(b[end:])))
}

func (f *File) compareSum(s structure, at Address, b []byte, stored uint32) error {
	if lookup3(b) != stored && !f.trusting {
		return f.damaged(s, at, "its checksum is wrong")
	}
	return nil
}

// load reads a structure of n bytes, its checksum included, and verifies it.
func (f *File) load(s structure, at Address, n int64) (cursor, error) {
	b, err := f.read(s, at, n)
	if err != nil {
		return cursor{}, err
	}
	return f.verified(s, at, b)
}
