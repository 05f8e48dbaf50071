package h5

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/storage"
)

// The kinds of chunk index, by their numbers in a layout (appendix C).
const (
	indexOldTree = iota
	indexSingle
	indexImplicit
	indexFixedArray
	indexExtensibleArray
	indexTree
)

// A chunkIndex is what a layout says of how to find a dataset's chunks.
type chunkIndex struct {
	kind       int
	chunkBytes int64
	// rawEdges says that chunks which reach beyond the shape skip every filter.
	rawEdges bool
	// singleSize and singleMask are those of an only chunk.
	singleSize int64
	singleMask uint32

	// The header of whichever index there is, once it has been read.
	tree       atomic.Pointer[btree2]
	fixed      atomic.Pointer[fixedArray]
	extensible atomic.Pointer[extensibleArray]
}

// header returns what read returns, which it keeps in p. A failure is not kept,
// since it may be a cancellation.
func header[T any](p *atomic.Pointer[T], read func() (*T, error)) (*T, error) {
	if h := p.Load(); h != nil {
		return h, nil
	}
	h, err := read()
	if err == nil {
		p.Store(h)
	}
	return h, err
}

// parseIndex reads the end of a layout message of version 4 or 5.
func (d *Dataset) parseIndex(c *cursor, flags int) error {
	const rawEdges, filteredSingle = 1, 2
	x := &d.index
	x.kind, x.rawEdges, x.singleSize = c.u8(), flags&rawEdges != 0, x.chunkBytes
	// The headers of the indexes repeat the parameters that are skipped here.
	switch x.kind {
	case indexSingle:
		if flags&filteredSingle != 0 {
			x.singleSize, x.singleMask = c.length(), uint32(c.u32())
		}
		for i, n := range d.Shape {
			if n > d.Chunk[i] {
				return damagedLayout("its only chunk is smaller than the dataset")
			}
		}
	case indexImplicit:
	case indexFixedArray:
		c.skip(1)
	case indexExtensibleArray:
		c.skip(5)
	case indexTree:
		c.skip(6)
	default:
		return unsupported("its chunks have an index of the unknown type %d", x.kind)
	}
	d.Start = c.address()
	return nil
}

// ChunkBytes returns the size of a chunk whose filters are undone.
func (d *Dataset) ChunkBytes() int64 { return d.index.chunkBytes }

// Locate finds chunks, as [storage.Chunks] asks. A ref's Tag has a bit set for
// each filter that its chunk skips. Its Cell may go on beyond the dataset's
// dimensions, with zeros. Only the nodes on the way to these chunks are read.
func (d *Dataset) Locate(ctx context.Context, refs []storage.Ref) error {
	for i := range refs {
		refs[i] = storage.Ref{Cell: refs[i].Cell, Absent: true}
	}
	if d.Start == Undefined || len(refs) == 0 {
		return nil
	}
	switch d.index.kind {
	case indexOldTree:
		return d.locateInOldTree(ctx, refs)
	case indexTree:
		return d.locateInTree(ctx, refs)
	case indexFixedArray:
		return d.locateInFixedArray(ctx, refs)
	case indexExtensibleArray:
		return d.locateInExtensibleArray(ctx, refs)
	case indexImplicit:
		return d.locateImplicitly(refs)
	}
	for i := range refs {
		if err := d.place(&refs[i], d.Start, d.index.singleSize, d.index.singleMask); err != nil {
			return err
		}
	}
	return nil
}

// place completes a ref from an index's entry.
func (d *Dataset) place(ref *storage.Ref, at Address, size int64, mask uint32) error {
	if at == Undefined {
		return nil
	}
	every := uint32(1)<<len(d.Filters) - 1
	if d.index.rawEdges && d.isPartial(ref.Cell) {
		mask = every
	}
	plain := mask&every == every
	if size > d.File.available(at) {
		return d.File.beyondEnd(d.chunkName(ref), at, size)
	}
	if size == 0 || size > MaxChunkBytes || plain && size != d.index.chunkBytes {
		return malformed("the index of its chunks is damaged: it gives the %s a size of %d bytes", d.chunkName(ref), size)
	}
	ref.Absent, ref.Offset, ref.Length, ref.Plain, ref.Tag = false, d.File.Offset(at), size, plain, uint64(mask)
	return nil
}

func (d *Dataset) chunkName(ref *storage.Ref) string {
	return fmt.Sprintf("chunk %v", ref.Cell[:len(d.Chunk)])
}

func (d *Dataset) isPartial(cell []int64) bool {
	for i, n := range d.Chunk {
		if (cell[i]+1)*n > d.Shape[i] {
			return true
		}
	}
	return false
}

// placeEntry completes a ref from an entry of a newer index: an address and, if
// there are filters, a size and a mask. HDF5 2 widened the size, so its width
// is whatever the entry has to spare.
func (d *Dataset) placeEntry(ref *storage.Ref, entry []byte) error {
	c := d.File.cursor(entry)
	at := c.address()
	if len(d.Filters) == 0 {
		return d.place(ref, at, d.index.chunkBytes, 0)
	}
	size := c.count(len(c.rest) - 4)
	return d.place(ref, at, size, uint32(c.u32()))
}

// isEntrySize reports whether placeEntry can read entries of n bytes.
func (d *Dataset) isEntrySize(n int) bool {
	n -= d.File.addressSize
	if len(d.Filters) == 0 {
		return n == 0
	}
	return n > 4 && n <= 4+8
}

// A numbering gives each chunk its place in an index that is an array.
type numbering [MaxRank]int64

// numbering counts chunks in C order over the greatest shape that the dataset
// may have, with one dimension moved to the front. It also returns a bound on
// the numbers within the present shape.
func (d *Dataset) numbering(slowest int) (strides numbering, bound int64, err error) {
	var m checked.Math
	chunks := func(i int, length int64) int64 { return m.Add(length, d.Chunk[i]-1) / d.Chunk[i] }
	stride := int64(1)
	for i := len(d.Chunk) - 1; i >= 0; i-- {
		if i != slowest {
			strides[i], stride = stride, m.Mul(stride, chunks(i, d.Max[i]))
		}
	}
	strides[slowest], bound = stride, m.Mul(stride, chunks(slowest, d.Shape[slowest]))
	if m.Overflow {
		return strides, 0, damagedLayout("it has more chunks than its index can number")
	}
	return strides, bound, nil
}

func (s *numbering) of(cell []int64) (number int64) {
	for i, n := range cell[:min(len(cell), MaxRank)] {
		number += n * s[i]
	}
	return number
}

// locateImplicitly finds chunks that were all allocated at once, side by side.
func (d *Dataset) locateImplicitly(refs []storage.Ref) error {
	strides, bound, err := d.numbering(0)
	if err != nil {
		return err
	}
	size := d.index.chunkBytes
	if bound > Unlimited/4/size || len(d.Filters) > 0 {
		return damagedLayout("its chunks cannot do without an index")
	}
	for i := range refs {
		if err := d.place(&refs[i], d.Start+Address(strides.of(refs[i].Cell)*size), size, 0); err != nil {
			return err
		}
	}
	return nil
}
