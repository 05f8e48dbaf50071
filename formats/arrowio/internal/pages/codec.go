package pages

import (
	"slices"

	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/klauspost/compress/zstd"
)

// A Codec is a way to compress pages.
type Codec = compress.Compression

// Codecs gives the codecs by name.
var Codecs = map[string]Codec{
	"zstd":   compress.Codecs.Zstd,
	"snappy": compress.Codecs.Snappy,
	"gzip":   compress.Codecs.Gzip,
	"brotli": compress.Codecs.Brotli,
	"none":   compress.Codecs.Uncompressed,
}

// A compressor returns page compressed, in buf if it needs memory.
type compressor func(buf, page []byte) []byte

func newCompressor(codec Codec) (compressor, error) {
	switch codec {
	case compress.Codecs.Uncompressed:
		return func(buf, page []byte) []byte { return append(buf[:0], page...) }, nil
	case compress.Codecs.Zstd:
		// Floats have few matches but skewed bytes: without entropy coding of
		// blocks that are all literals they come out an eighth larger.
		// A window given before the level keeps blocks at their full 128 KiB.
		encoder, err := zstd.NewWriter(nil, zstd.WithWindowSize(256<<10), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
		return func(buf, page []byte) []byte { return encoder.EncodeAll(page, buf[:0]) }, err
	}
	library, err := compress.GetCodec(codec)
	return func(buf, page []byte) []byte {
		buf = slices.Grow(buf[:0], int(library.CompressBound(int64(len(page)))))
		return library.Encode(buf[:cap(buf)], page)
	}, err
}
