// Package inflate decodes deflate streams (RFC 1951) that lie whole in memory,
// into a buffer that holds the whole result. That needs no window and no state
// between calls, and so is several times faster than a decoder of streams.
package inflate

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"sync"
)

//go:generate go run -C ../_generate . -pkg inflate -out ../inflate/kernels_amd64.s -stubs ../inflate/kernels_amd64.go

// ErrFull says that the result is longer than the room for it.
var ErrFull = errors.New("the result does not fit")

var (
	errCut      = errors.New("the data ends too soon")
	errHeader   = errors.New("a block's header is damaged")
	errSymbol   = errors.New("a block's codes are damaged")
	errDistance = errors.New("a damaged match starts before the data does")
)

type decoder struct {
	dst, src []byte
	// out counts bytes of dst, and position bits of src. Past the end of src come
	// zeros, so the position is tested after reading.
	out      int
	position uint64
	// useKernel is false where only the portable loop may run.
	useKernel bool
}

var tablePool = sync.Pool{New: func() any { return new(tables) }}

// Decode inflates the stream at the start of src into dst, and returns how many
// bytes it wrote and read. It may change the rest of dst too.
func Decode(dst, src []byte) (written, read int, err error) {
	d := decoder{dst: dst, src: src, useKernel: accelerated}
	return d.decode()
}

func (d *decoder) decode() (written, read int, err error) {
	t := tablePool.Get().(*tables)
	defer tablePool.Put(t)
	for last := false; !last; {
		last = d.take(1) == 1
		err := d.block(t)
		if d.cut() {
			err = errCut
		}
		if err != nil {
			return 0, 0, err
		}
	}
	return d.out, int((d.position + 7) / 8), nil
}

func (d *decoder) cut() bool { return d.position > 8*uint64(len(d.src)) }

// window returns at least the next 57 bits.
func (d *decoder) window() uint64 {
	rest := d.src[min(d.position/8, uint64(len(d.src))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (d.position % 8)
}

func (d *decoder) take(n int) int {
	number := int(d.window() & (1<<n - 1))
	d.position += uint64(n)
	return number
}

func (d *decoder) block(t *tables) error {
	const stored, fixed, dynamic = 0, 1, 2
	switch d.take(2) {
	case stored:
		return d.storedBlock()
	case fixed:
		return d.symbols(fixedTables())
	case dynamic:
		if !d.readCodes(t) {
			return errHeader
		}
		// A large table does not repay its building on little input.
		left := uint(max(len(d.src)-int(d.position/8), 0))
		t.build(min(max(bits.Len(left)-1, minIndexBits), maxIndexBits))
		return d.symbols(t)
	}
	return errHeader
}

func (d *decoder) storedBlock() error {
	d.position = (d.position + 7) &^ 7
	n, complement := d.take(16), d.take(16)
	if n != complement^0xffff {
		return errHeader
	}
	start := d.position / 8
	d.position += 8 * uint64(n)
	if d.cut() {
		return errCut
	}
	if n > len(d.dst)-d.out {
		return ErrFull
	}
	d.out += copy(d.dst[d.out:], d.src[start:][:n])
	return nil
}

// readCodes reads the two codes of a dynamic block, whose lengths are themselves
// coded (section 3.2.7), and reports whether they are right.
func (d *decoder) readCodes(t *tables) bool {
	lengthCount, distanceCount, headerCount := 257+d.take(5), 1+d.take(5), 4+d.take(4)
	order := [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var headerLengths [len(order)]uint8
	for _, symbol := range order[:headerCount] {
		headerLengths[symbol] = uint8(d.take(3))
	}
	var lengths [lengthSymbols + distanceSymbols]uint8
	return lengthCount <= lengthSymbols && distanceCount <= distanceSymbols &&
		t.lengthCode.assign(headerLengths[:]) &&
		d.readLengths(lengths[:lengthCount+distanceCount], &t.lengthCode) &&
		t.lengthCode.assign(lengths[:lengthCount]) &&
		t.distanceCode.assign(lengths[lengthCount:][:distanceCount])
}

// readLengths fills lengths, which are zeros before.
func (d *decoder) readLengths(lengths []uint8, header *code) bool {
	const maxBits, repeatLast, fewZeros, manyZeros = 7, 16, 17, 18
	var table [1 << maxBits]struct{ symbol, width uint8 }
	for n := 1; n <= maxBits; n++ {
		for _, w := range header.ofLength(n) {
			for i := int(w.bits); i < len(table); i += 1 << n {
				table[i].symbol, table[i].width = uint8(w.symbol), uint8(n)
			}
		}
	}
	for i := 0; i < len(lengths); {
		found := table[d.window()%(1<<maxBits)]
		d.position += uint64(found.width)
		length, count := found.symbol, 1
		switch {
		case found.width == 0, found.symbol == repeatLast && i == 0:
			return false
		case found.symbol == repeatLast:
			length, count = lengths[i-1], 3+d.take(2)
		case found.symbol == fewZeros:
			length, count = 0, 3+d.take(3)
		case found.symbol == manyZeros:
			length, count = 0, 11+d.take(7)
		}
		if count > len(lengths)-i {
			return false
		}
		for range count {
			lengths[i] = length
			i++
		}
	}
	return true
}
