package storage

import (
	"context"
	"io"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/grid"
)

// Chunked is an array whose elements lie in chunks. A format fills in the
// fields and implements [Chunks]; this package does the fetching, the
// scheduling on all cores and the copying. The fields must not change once it is read.
type Chunked struct {
	Chunks Chunks
	// Shape is the array's, and Grid cuts it.
	Shape []int64
	Grid  grid.Grid
	// Size is the bytes of one element in a decoded chunk: a whole record, if
	// the array has members. Their types and byte orders are the variable's.
	Size int64
	// Order lists the dimensions from the slowest in a chunk to the fastest.
	// Nil is C order.
	Order []int
	// Clipped says that a chunk at the edge holds only what lies within Shape,
	// as in FITS. Otherwise it is stored whole, as in HDF5 and Zarr.
	Clipped bool
	// Fill is the element, as a decoded chunk would hold it, that stands for all
	// of an absent chunk. Without Data it is zeros.
	Fill Block
	// Nullable says that decoded chunks may have Valid, and ItemBytes, if not
	// zero, that they have Items: about so many bytes for each element.
	Nullable  bool
	ItemBytes int64
	// MaxDecoded, if not nil, returns the most bytes that a chunk of so many can
	// decode to. One that falls short is refused before memory is taken for it.
	MaxDecoded func(packed int64) int64

	// File holds the chunks whose Ref has no Key, and Store those that have one.
	File  io.ReaderAt
	Store blob.Store
}

// Chunks is all that a chunked format implements. Calls come from many
// goroutines at once.
type Chunks interface {
	// Locate completes each of refs, of which only Cell is set. They are in C
	// order and may be thousands, so that an index can be walked a level at a time.
	Locate(ctx context.Context, refs []Ref) error
	// Decode turns the bytes that ref names into elements. It must not keep or
	// change packed. Its error gets the chunk's key or position put before it.
	Decode(ctx context.Context, ref *Ref, packed []byte, dst *Chunk) error
}

// A Ref says where a chunk's bytes are.
type Ref struct {
	// Cell is the chunk's number along each dimension.
	Cell []int64
	// Absent says that the chunk was never written, and so is all Fill.
	Absent bool
	// Key names an object of the Store, or is empty for the File.
	Key string
	// Offset and Length give the bytes. A Length of [Whole] takes the entire
	// object, whose absence means an absent chunk. With a Length of 0 nothing is
	// fetched, and Decode finds what it needs itself.
	Offset, Length int64
	// Plain says that the bytes are the elements. Only those that are wanted are
	// then read, and Decode is not called. Any other Length than the chunk's is an error.
	Plain bool
	// Tag is for the format to tell Decode more, such as a mask of filters.
	Tag uint64
	// Detail is for what does not fit in Tag, such as a pointer to the chunk's scale.
	Detail any
}

// Whole is the [Ref.Length] of a chunk that is an object of its own.
const Whole = -1

// A Chunk receives decoded elements.
type Chunk struct {
	// Data has exactly the chunk's length on entry, and any content. Decode fills
	// it in place, since it may be the reader's own memory. Valid and Items are
	// empty, and may have capacity from an earlier chunk.
	Block
	// Shape is the chunk's, in the array's order of dimensions.
	Shape []int64
	// Only the bytes of Data from Lo up to Hi will be read. A codec that can
	// skip the others may do so.
	Lo, Hi int64
}
