package filter

import (
	"errors"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Zstd is one or more Zstandard frames, which need not state their size.
type Zstd struct {
	compressor
	// Level is for encoding, on the scale of libzstd. Zero means the fastest.
	Level int
}

var zstdDecoders = sync.Pool{New: func() any {
	// Only an option out of range is an error.
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true),
		zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(1<<31))
	return d
}}

// Decode implements [Codec].
func (Zstd) Decode(dst, src []byte, _ Range) (int, error) {
	if len(src) == 0 {
		return 0, damaged("zstd", errCut)
	}
	d := zstdDecoders.Get().(*zstd.Decoder)
	defer zstdDecoders.Put(d)
	out, err := d.DecodeAll(src, dst[:0:len(dst)])
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || len(out) > len(dst) {
		err = ErrTooLong
	}
	if err != nil {
		return 0, damaged("zstd", err)
	}
	if len(out) > 0 && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return len(out), nil
}

var zstdEncoders [zstd.SpeedBestCompression + 1]sync.Pool

// Encode implements [Encoder]. The frame states its size and has no checksum.
func (z Zstd) Encode(dst, src []byte) ([]byte, error) {
	level := min(zstd.EncoderLevelFromZstd(z.Level), zstd.SpeedBestCompression)
	e, _ := zstdEncoders[level].Get().(*zstd.Encoder)
	if e == nil {
		var err error
		e, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithAllLitEntropyCompression(true),
			zstd.WithWindowSize(1<<20), zstd.WithSingleSegment(true))
		if err != nil {
			return dst, err
		}
	}
	defer zstdEncoders[level].Put(e)
	return e.EncodeAll(src, dst), nil
}
