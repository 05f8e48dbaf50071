package filter

import (
	"errors"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/storage/filter/unzstd"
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
func (Zstd) Decode(dst, src []byte, want Range) (int, error) {
	if !unzstd.Accelerated() {
		return libraryZstd{}.Decode(dst, src, want)
	}
	_, needed := want.within(0, len(dst))
	n, err := unzstd.Decode(dst, src, needed)
	return n, zstdError(err)
}

// libraryZstd serves the processors for which unzstd has no kernels.
type libraryZstd struct{ compressor }

func (libraryZstd) Decode(dst, src []byte, _ Range) (int, error) {
	if len(src) == 0 {
		return 0, zstdError(errCut)
	}
	d := zstdDecoders.Get().(*zstd.Decoder)
	defer zstdDecoders.Put(d)
	out, err := d.DecodeAll(src, dst[:0:len(dst)])
	if len(out) > len(dst) {
		err = ErrTooLong
	}
	if err != nil {
		return 0, zstdError(err)
	}
	if len(out) > 0 && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return len(out), nil
}

func zstdError(cause error) error {
	switch {
	case cause == nil:
		return nil
	case errors.Is(cause, unzstd.ErrFull), errors.Is(cause, zstd.ErrDecoderSizeExceeded):
		return damaged("zstd", ErrTooLong)
	case errors.Is(cause, unzstd.ErrDictionary), errors.Is(cause, zstd.ErrUnknownDictionary):
		return errkind.Errorf(errkind.ErrUnsupported, "zstd: %w", unzstd.ErrDictionary)
	}
	return damaged("zstd", cause)
}

var zstdEncoders [zstd.SpeedBestCompression + 1]sync.Pool

// Encode implements [Encoder]. The frame states its size and has no checksum.
func (z Zstd) Encode(dst, src []byte) ([]byte, error) {
	level := min(zstd.EncoderLevelFromZstd(z.Level), zstd.SpeedBestCompression)
	e, _ := zstdEncoders[level].Get().(*zstd.Encoder)
	if e == nil {
		var err error
		// A window given before the level keeps blocks at their full 128 KiB, and an
		// input of one block is not copied into a history.
		e, err = zstd.NewWriter(nil, zstd.WithWindowSize(1<<20), zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithAllLitEntropyCompression(true),
			zstd.WithSingleSegment(true))
		if err != nil {
			return dst, err
		}
	}
	defer zstdEncoders[level].Put(e)
	return e.EncodeAll(src, dst), nil
}
