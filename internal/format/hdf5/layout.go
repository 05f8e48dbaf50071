package hdf5

import (
	"bytes"
	"context"
	"errors"
	"strconv"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/filter"
)

// A stored array is a dataset's elements, in an ordinary type.
type stored struct {
	storage.Array
	shape []int64
	typ   *h5.Type
}

// maxElementBytes bounds an element that must be held in memory to stand for unwritten ones.
const maxElementBytes = 1 << 28

// openStored says where a dataset's elements lie. Its depth counts the virtual datasets above it.
func (f *file) openStored(ctx context.Context, d *h5.Dataset, depth int) (stored, error) {
	s := stored{shape: d.Shape, typ: ordinary(d.Type)}
	if d.Null {
		s.shape = []int64{0}
	}
	if s.typ.Size > maxElementBytes {
		return s, errkind.Errorf(errkind.ErrUnsupported, "one of its elements is over the limit of 256 MiB")
	}
	var err error
	if d.Layout == h5.Virtual && !d.Null {
		s.Array, s.shape, err = f.openVirtual(ctx, d, s.typ, depth)
		return s, err
	}
	s.Array, err = f.locate(d, s.shape)
	if err != nil {
		return s, err
	}
	s.Array, err = inType(s.Array, d.Type, s.typ)
	return s, err
}

// locate returns a dataset's elements as they are stored.
func (f *file) locate(d *h5.Dataset, shape []int64) (storage.Array, error) {
	dense := &storage.Strided{Source: f.source, Shape: shape, Strides: grid.DenseStrides(shape, d.Type.Size)}
	switch {
	case d.Bytes == 0:
	case d.Layout == h5.Chunked:
		return f.chunked(d)
	case d.Layout == h5.Compact:
		dense.Source = storage.NewSource(bytes.NewReader(d.Data), d.Bytes)
	case len(d.External) > 0:
		dense.Source = f.externalSource(d)
	case d.Start == h5.Undefined:
		return &storage.Mosaic{Fill: d.Fill, Size: d.Type.Size, Costs: storage.Layout{Cheap: true}}, nil
	default:
		dense.Offset = f.Offset(d.Start)
	}
	if d.Bytes > 0 && !dense.Fits(d.Type.Size) {
		return nil, errkind.Errorf(errkind.ErrMalformed, "the layout is damaged: its values lie beyond any file")
	}
	return dense, nil
}

// chunks gives package storage the chunks of a dataset.
type chunks struct {
	*h5.Dataset
	pipeline filter.Pipeline
}

func (f *file) chunked(d *h5.Dataset) (storage.Array, error) {
	pipeline, err := h5.Pipeline(d.Filters)
	// A filter that failed on every chunk was skipped by all, and may have wrong
	// parameters without harm. One that is unknown is better refused at once.
	if errors.Is(err, errkind.ErrUnsupported) && d.Start != h5.Undefined {
		return nil, err
	}
	return &storage.Chunked{
		Chunks: chunks{d, pipeline}, Shape: d.Shape, Grid: grid.Regular(d.Chunk...), Size: d.Type.Size,
		Fill: storage.Block{Data: d.Fill}, File: f.Reader,
	}, nil
}

// Locate implements [storage.Chunks]. It refuses a large chunk that has too few
// bytes for its filters, before memory is taken for it.
func (c chunks) Locate(ctx context.Context, refs []storage.Ref) error {
	const large = 1 << 20
	err := c.Dataset.Locate(ctx, refs)
	if err != nil || c.ChunkBytes() < large {
		return err
	}
	for i := range refs {
		ref := &refs[i]
		if !ref.Absent && c.pipeline.MaxDecoded(ref.Length, uint32(ref.Tag)) < c.ChunkBytes() {
			return errkind.Errorf(errkind.ErrMalformed, "the chunk %v is damaged: its filters cannot make %s bytes of the %s that it has",
				ref.Cell[:len(c.Chunk)], display.Thousands(c.ChunkBytes()), display.Thousands(ref.Length))
		}
	}
	return nil
}

// Decode implements [storage.Chunks].
func (c chunks) Decode(_ context.Context, ref *storage.Ref, packed []byte, dst *storage.Chunk) error {
	return c.pipeline.Decode(dst.Data, packed, uint32(ref.Tag), filter.Range{Lo: dst.Lo, Hi: dst.Hi})
}

// filterNames has the filters that are read, and a few well-known others, by number.
var filterNames = map[int]string{
	1: "deflate", 2: "shuffle", 3: "fletcher32", 4: "szip", 5: "nbit", 6: "scaleoffset", 305: "lzo", 307: "bzip2",
	32000: "lzf", 32001: "blosc", 32004: "lz4", 32008: "bitshuffle", 32013: "zfp", 32015: "zstd", 32026: "blosc2",
}

// namesOfFilters words a dataset's filters for a listing.
func namesOfFilters(filters []h5.Filter) (names []string) {
	for _, one := range filters {
		name, ok := filterNames[one.ID]
		if !ok {
			name = "filter " + strconv.Itoa(one.ID)
		}
		names = append(names, name)
	}
	return names
}
