package chunks

import (
	"fmt"

	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/storage/filter"
)

// selfDescribing are the codecs whose bytes say all that decoding needs.
var selfDescribing = map[string]filter.Codec{
	"blosc": filter.Blosc{}, "zstd": filter.Zstd{}, "gzip": filter.Gzip{}, "zlib": filter.Zlib{},
	"lz4": filter.LZ4Sized{}, "bz2": filter.Bzip2{},
}

// newPipeline returns the codecs of an array whose elements are of type t.
func newPipeline(codecs []meta.Codec, t *meta.Type) (filter.Pipeline, error) {
	var pipeline filter.Pipeline
	for _, c := range codecs {
		// Rounding leaves nothing to undo.
		if c.Name == "bitround" {
			continue
		}
		codec, err := newCodec(c, t)
		if err != nil {
			return nil, err
		}
		pipeline = append(pipeline, codec)
	}
	return pipeline, nil
}

func newCodec(c meta.Codec, t *meta.Type) (filter.Codec, error) {
	if codec, ok := selfDescribing[c.Name]; ok {
		return codec, nil
	}
	switch c.Name {
	case "shuffle":
		return newShuffle(c)
	case "packbits":
		return packBits{}, nil
	case "delta", "fixedscaleoffset", "quantize", "astype":
		codec, err := newConversion(c, t)
		if err != nil {
			return nil, fmt.Errorf("its codec %q: %w", c.Name, err)
		}
		return codec, nil
	case "pickle":
		return nil, unsupported("it holds pickled Python objects, which only Python can read")
	}
	codec, err := newChecksum(c)
	if codec == nil && err == nil {
		return nil, unsupported("its codec %q is not one that can be decoded", c.Name)
	}
	return codec, err
}

func newShuffle(c meta.Codec) (filter.Codec, error) {
	const defaultSize, mostSize = 4, 1 << 30
	given := c.Config.Get("elementsize")
	if given.IsNull() {
		return filter.Shuffle{Size: defaultSize}, nil
	}
	size, ok := given.Int()
	if !ok || size < 0 || size > mostSize {
		return nil, malformed("its shuffle codec has the elementsize %v", given)
	}
	return filter.Shuffle{Size: int(size)}, nil
}

// packBits has eight bools in a byte, after a byte that counts the spare bits.
type packBits struct{}

func (packBits) MaxEncoded(n int) int { return n/8 + 2 }

func (packBits) Decode(dst, src []byte, _ filter.Range) (int, error) {
	if len(src) == 0 || src[0] > 7 || len(src) == 1 && src[0] > 0 {
		return 0, malformed("packbits: its count of spare bits is damaged")
	}
	count := 8*int64(len(src)-1) - int64(src[0])
	if count > int64(len(dst)) {
		return 0, malformed("packbits: %w", filter.ErrTooLong)
	}
	for i := range int(count) {
		dst[i] = src[1+i/8] >> (7 - i%8) & 1
	}
	return int(count), nil
}
