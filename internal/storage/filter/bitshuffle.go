package filter

import "encoding/binary"

// Bitshuffle is the format of the bitshuffle library. Each block stores the first
// bit of every element, then the second, and so on. Elements after the last
// multiple of 8 stay as they are.
type Bitshuffle struct {
	compressor
	// Size is the bytes of an element.
	Size int
	// Block is the elements in a block, or 0 for the library's choice.
	Block int
	// Inner, if not nil, decodes each block. The data then states its sizes.
	Inner Codec
}

// Decode implements [Codec].
func (b Bitshuffle) Decode(dst, src []byte, want Range) (int, error) {
	const codec = "bitshuffle"
	if b.Size < 1 {
		return 0, damagedf(codec, "the size of an element is %d", b.Size)
	}
	size, block := len(src), b.Block
	var err error
	if b.Inner != nil {
		size, block, src, err = readBlocksHeader(codec, src, len(dst))
		block /= b.Size
	}
	if block == 0 {
		block = max(8192/b.Size&^7, 128)
	}
	switch {
	case err != nil:
		return 0, err
	case size > len(dst):
		return 0, damaged(codec, ErrTooLong)
	case size%b.Size != 0 || block < 0 || block%8 != 0:
		return 0, damagedf(codec, "%d bytes in blocks of %d elements do not suit elements of %d bytes", size, block, b.Size)
	}
	count := size / b.Size &^ 7
	shuffled := count * b.Size
	src, err = b.decodeBlocks(dst[:shuffled], src, min(block, count)*b.Size, want)
	if err != nil {
		return 0, err
	}
	if copy(dst[shuffled:size], src) < size-shuffled {
		return 0, damaged(codec, errCut)
	}
	return size, nil
}

// decodeBlocks fills dst, and returns what is left of src.
func (b Bitshuffle) decodeBlocks(dst, src []byte, blockSize int, want Range) ([]byte, error) {
	work := borrow(blockSize)
	defer work.release()
	for start := 0; start < len(dst); start += blockSize {
		out := dst[start:min(start+blockSize, len(dst))]
		var block []byte
		var err error
		if b.Inner == nil {
			block, src = src[:len(out)], src[len(out):]
		} else {
			block, src, err = cutSized("bitshuffle", binary.BigEndian, src)
		}
		lo, hi := want.within(start, len(out))
		if err == nil && lo < hi && b.Inner != nil {
			err = decodeExactly("bitshuffle", b.Inner, work.bytes[:len(out)], block, All)
			block = work.bytes[:len(out)]
		}
		if err != nil {
			return nil, err
		}
		if lo < hi {
			unshuffleBits(out, block, b.Size)
		}
	}
	return src, nil
}

// unshuffleBits restores the elements of one block, which are a multiple of 8.
func unshuffleBits(dst, src []byte, size int) {
	work := borrow(len(src))
	defer work.release()
	count := len(src) / size
	for j := range size {
		joinBits(work.bytes[j*count:(j+1)*count], src[j*count:(j+1)*count])
	}
	unshuffle(dst, work.bytes, size, 0, len(src))
}

// joinBits makes bytes from eight rows, of which row k has bit k of each.
func joinBits(dst, src []byte) {
	n := len(src) / 8
	r0, r1, r2, r3 := src[:n], src[n:][:n], src[2*n:][:n], src[3*n:][:n]
	r4, r5, r6, r7 := src[4*n:][:n], src[5*n:][:n], src[6*n:][:n], src[7*n:][:n]
	for i := range r0 {
		x := uint64(r0[i]) | uint64(r1[i])<<8 | uint64(r2[i])<<16 | uint64(r3[i])<<24 |
			uint64(r4[i])<<32 | uint64(r5[i])<<40 | uint64(r6[i])<<48 | uint64(r7[i])<<56
		// Three exchanges transpose the 8 by 8 bits: within squares of 2, of 4 and of 8.
		t := (x ^ x>>7) & 0x00aa00aa00aa00aa
		x ^= t ^ t<<7
		t = (x ^ x>>14) & 0x0000cccc0000cccc
		x ^= t ^ t<<14
		t = (x ^ x>>28) & 0x00000000f0f0f0f0
		binary.LittleEndian.PutUint64(dst[8*i:], x^t^t<<28)
	}
}
