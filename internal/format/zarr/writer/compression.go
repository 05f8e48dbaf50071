package writer

import "github.com/dtio/dtio/internal/storage/filter"

// A codec is a compressor, and how each version of the metadata names it.
type codec struct {
	encoder filter.Encoder // nil for none
	v2      any
	v3      []any
}

// newCodec returns the named compressor for elements of a size.
func newCodec(name string, size int64) (codec, error) {
	const zstdLevel, gzipLevel = 1, 5
	switch name {
	case "", "blosc":
		return codec{
			filter.Blosc{Size: int(size), Level: zstdLevel},
			object{{"id", "blosc"}, {"cname", "zstd"}, {"clevel", zstdLevel}, {"shuffle", 1}, {"blocksize", 0}},
			[]any{named("blosc", object{{"typesize", size}, {"cname", "zstd"}, {"clevel", zstdLevel}, {"shuffle", "shuffle"}, {"blocksize", 0}}...)},
		}, nil
	case "zstd":
		return codec{
			filter.Zstd{Level: zstdLevel},
			object{{"id", "zstd"}, {"level", zstdLevel}},
			[]any{named("zstd", member{"level", zstdLevel}, member{"checksum", false})},
		}, nil
	case "gzip":
		return codec{
			filter.Gzip{Level: gzipLevel},
			object{{"id", "gzip"}, {"level", gzipLevel}},
			[]any{named("gzip", member{"level", gzipLevel})},
		}, nil
	case "none":
		return codec{}, nil
	}
	return codec{}, invalid("a Zarr store's compression is blosc, zstd, gzip or none, not %q", name)
}
