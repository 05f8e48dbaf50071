package filter

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage/filter/planes"
)

// Blosc is a frame of Blosc 1. Decoding goes by the frame's own header, and
// skips the blocks that are not wanted. Encoding shuffles and then uses zstd.
type Blosc struct {
	compressor
	// Size is for encoding: the bytes of an element.
	Size int
	// Level is for encoding, as in [Zstd].
	Level int
}

// The header of a frame (c-blosc, README_CHUNK_FORMAT.rst).
const (
	bloscHeaderSize = 16
	bloscVersion    = 2

	bloscShuffled    = 1
	bloscCopied      = 2
	bloscBitshuffled = 4
	bloscReserved    = 8
	bloscUnsplit     = 16
	bloscCodecShift  = 5
	bloscZstd        = 4

	// bloscMinSplit is the fewest elements of a block that is split into streams.
	bloscMinSplit = 128
)

var bloscCodecs = [...]Codec{bloscLZ{}, LZ4Block{}, Snappy{}, Zlib{}, bloscZstd: Zstd{}}

type bloscFrame struct {
	bytes                     []byte
	flags                     byte
	typeSize, size, blockSize int
}

func parseBlosc(src []byte, room int) (bloscFrame, error) {
	if len(src) < bloscHeaderSize {
		return bloscFrame{}, damaged("blosc", errCut)
	}
	version, flags, typeSize := src[0], src[2], src[3]
	size, blockSize := binary.LittleEndian.Uint32(src[4:]), binary.LittleEndian.Uint32(src[8:])
	frameSize := binary.LittleEndian.Uint32(src[12:])
	var err error
	switch {
	case version > bloscVersion && version <= 5:
		err = errkind.Errorf(errkind.ErrUnsupported, "blosc: the frame has version %d, which is Blosc 2", version)
	case version == 0 || version > bloscVersion || flags&bloscReserved != 0 || typeSize == 0,
		frameSize < bloscHeaderSize || max(size, blockSize) > math.MaxInt32 || blockSize == 0 && size > 0:
		err = damagedf("blosc", "the header is wrong")
	case uint64(frameSize) > uint64(len(src)):
		err = damaged("blosc", errCut)
	case int(size) > room:
		err = damaged("blosc", ErrTooLong)
	case flags&bloscCopied == 0 && int(flags>>bloscCodecShift) >= len(bloscCodecs):
		err = errkind.Errorf(errkind.ErrUnsupported, "blosc: codec number %d is unknown", flags>>bloscCodecShift)
	}
	if err != nil {
		return bloscFrame{}, err
	}
	return bloscFrame{src[:frameSize], flags, int(typeSize), int(size), int(blockSize)}, nil
}

// streams returns into how many streams a block of n bytes is split.
func (f *bloscFrame) streams(n int) int {
	if f.flags&bloscUnsplit == 0 && f.typeSize <= maxPlanes && n == f.blockSize && n/f.typeSize >= bloscMinSplit {
		return f.typeSize
	}
	return 1
}

func (f *bloscFrame) blocks() int { return (f.size-1)/f.blockSize + 1 }

// Decode implements [Codec].
func (Blosc) Decode(dst, src []byte, want Range) (int, error) {
	f, err := parseBlosc(src, len(dst))
	if err != nil || f.size == 0 {
		return 0, err
	}
	body := f.bytes[bloscHeaderSize:]
	lo, hi := want.within(0, f.size)
	if f.flags&bloscCopied != 0 {
		if len(body) != f.size {
			return 0, damagedf("blosc", "it holds %d plain bytes, but its header says %d", len(body), f.size)
		}
		copy(dst[lo:hi], body[lo:hi])
		return f.size, nil
	}
	if f.blocks() > len(body)/4 {
		return 0, damaged("blosc", errCut)
	}
	work := borrow(min(f.blockSize, f.size))
	defer work.release()
	for i := lo / f.blockSize; lo < hi && i <= (hi-1)/f.blockSize; i++ {
		offset := uint64(binary.LittleEndian.Uint32(body[4*i:]))
		if offset < uint64(bloscHeaderSize+4*f.blocks()) || offset > uint64(len(f.bytes)) {
			return 0, damagedf("blosc", "block %d lies outside the frame", i)
		}
		start := i * f.blockSize
		n := min(f.blockSize, f.size-start)
		err := f.decodeBlock(dst[start:start+n], f.bytes[offset:], work.bytes[:n], max(lo-start, 0), min(hi-start, n))
		if err != nil {
			return 0, err
		}
	}
	return f.size, nil
}

// decodeBlock restores at least the bytes of dst from lo up to hi.
func (f *bloscFrame) decodeBlock(dst, src, work []byte, lo, hi int) error {
	count := len(dst) / f.typeSize
	bytewise := f.flags&bloscShuffled != 0 && f.typeSize > 1
	bitwise := !bytewise && f.flags&bloscBitshuffled != 0 && count > 0 && count%8 == 0
	if !bytewise && !bitwise {
		work = dst
	}
	var list [maxPlanes][]byte
	streams := list[:f.streams(len(dst))]
	// The streams of a shuffled block are its planes, which need not lie side by side.
	apart := bytewise && len(streams) > 1
	if err := f.decodeStreams(streams, work, src, apart); err != nil {
		return err
	}
	switch {
	case apart:
		first, end := lo/f.typeSize, (hi+f.typeSize-1)/f.typeSize
		for j := range streams {
			streams[j] = streams[j][first:end]
		}
		planes.Join(dst[first*f.typeSize:end*f.typeSize], streams)
	case bytewise:
		unshuffle(dst, work, f.typeSize, lo, hi)
	case bitwise:
		whole := count * f.typeSize
		unshuffleBits(dst[:whole], work[:whole], f.typeSize)
		copy(dst[whole:], work[whole:])
	}
	return nil
}

// decodeStreams sets streams to the decoded ones, which fill dst in turn. If they
// may lie apart, one that is stored as it is stays in src.
func (f *bloscFrame) decodeStreams(streams [][]byte, dst, src []byte, apart bool) error {
	n := len(dst) / len(streams)
	if n*len(streams) != len(dst) {
		return damagedf("blosc", "a block of %d bytes cannot be split into %d streams", len(dst), len(streams))
	}
	for j := range streams {
		stream, rest, err := cutSized("blosc", binary.LittleEndian, src)
		out := dst[j*n : (j+1)*n]
		switch {
		case err != nil:
		case len(stream) != n:
			err = decodeExactly("blosc", bloscCodecs[f.flags>>bloscCodecShift], out, stream, All)
		case apart:
			out = stream
		default:
			copy(out, stream)
		}
		if err != nil {
			return err
		}
		streams[j], src = out, rest
	}
	return nil
}

// bloscPlaneSize is the bytes that an encoded block has in each plane: the most
// that one block of zstd holds.
const bloscPlaneSize = 128 << 10

// Encode implements [Encoder].
func (b Blosc) Encode(dst, src []byte) ([]byte, error) {
	if len(src) > math.MaxInt32-bloscHeaderSize {
		return dst, errkind.Errorf(errkind.ErrUnsupported, "blosc: a chunk of %d bytes is over the limit of 2 GiB", len(src))
	}
	f := b.plan(len(src))
	start := len(dst)
	dst = append(dst, make([]byte, bloscHeaderSize)...)
	var err error
	if len(src) >= bloscMinSplit {
		dst, err = b.encodeBlocks(&f, dst, src)
	}
	// c-blosc never writes a frame longer than a plain copy, and readers count on that.
	if len(src) < bloscMinSplit || len(dst)-start >= bloscHeaderSize+len(src) {
		f.flags |= bloscCopied
		dst = append(dst[:start+bloscHeaderSize], src...)
	}
	header := append(dst[start:start], bloscVersion, 1, f.flags, byte(f.typeSize))
	for _, size := range [...]int{f.size, f.blockSize, len(dst) - start} {
		header = binary.LittleEndian.AppendUint32(header, uint32(size))
	}
	return dst, err
}

// plan cuts size bytes into blocks that are nearly equal. A shorter last block is
// not split into planes, and so compresses worse: it gets only the remainder.
func (b Blosc) plan(size int) bloscFrame {
	f := bloscFrame{flags: bloscShuffled | bloscZstd<<bloscCodecShift, typeSize: b.Size, size: size}
	if b.Size < 1 || b.Size > math.MaxUint8 || b.Size > size {
		f.typeSize = 1
	}
	count := size / f.typeSize
	perBlock := bloscPlaneSize * min(f.typeSize, maxPlanes) / f.typeSize
	f.blockSize = max(count/((count-1)/perBlock+1), 1) * f.typeSize
	if f.streams(f.blockSize) == 1 {
		f.flags |= bloscUnsplit
	}
	return f
}

// encodeBlocks appends the offsets and the blocks to dst, which ends in the header.
func (b Blosc) encodeBlocks(f *bloscFrame, dst, src []byte) ([]byte, error) {
	offsets := len(dst)
	dst = append(dst, make([]byte, 4*f.blocks())...)
	work := borrow(f.blockSize)
	defer work.release()
	for i := range f.blocks() {
		binary.LittleEndian.PutUint32(dst[offsets+4*i:], uint32(len(dst)-offsets+bloscHeaderSize))
		block := work.bytes[:min(f.blockSize, len(src))]
		shuffle(block, src[:len(block)], f.typeSize)
		src = src[len(block):]
		for stream := range slices.Chunk(block, len(block)/f.streams(len(block))) {
			at := len(dst) + 4
			var err error
			dst, err = Zstd{Level: b.Level}.Encode(append(dst, 0, 0, 0, 0), stream)
			if err != nil {
				return dst, err
			}
			if len(dst)-at >= len(stream) {
				dst = append(dst[:at], stream...)
			}
			binary.LittleEndian.PutUint32(dst[at-4:], uint32(len(dst)-at))
		}
	}
	return dst, nil
}
