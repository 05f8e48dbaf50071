package parquetread

import (
	"context"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/storage"
)

// estimateArrays finds how long each leaf's byte arrays are, so that a batch can
// be sized before any is decoded. Where the footer does not tell, a dictionary may
// hide any length. The header of the largest chunk's dictionary is then read.
func (f *file) estimateArrays(ctx context.Context) error {
	const dictionaryHeaderBytes = 64
	f.arrayLengths = make([]int64, len(f.leaves))
	var heads []blob.Range
	var leaves []int
	for leaf, n := range f.leaves {
		f.arrayLengths[leaf] = int64(n.width())
		if n.physical != typeByteArray || len(f.groups) == 0 {
			continue
		}
		var largest *columnChunk
		f.arrayLengths[leaf], largest = f.statedLength(leaf)
		if largest.arrayBytes == 0 && f.Check(largest.start, dictionaryHeaderBytes) == nil {
			heads = append(heads, blob.Range{Offset: largest.start, Data: make([]byte, dictionaryHeaderBytes)})
			leaves = append(leaves, leaf)
		}
	}
	if err := f.Read(ctx, heads...); err != nil {
		return err
	}
	for i, leaf := range leaves {
		// A header that is damaged is reported when its column is read.
		if h, err := parsePageHeader(heads[i].Data); err == nil && h.kind == dictionaryPage {
			f.arrayLengths[leaf] = max(f.arrayLengths[leaf], h.plainSize/max(h.slots, 1))
		}
	}
	return nil
}

// statedLength returns the length that the footer suggests for a leaf's arrays,
// and the leaf's largest chunk.
func (f *file) statedLength(leaf int) (length int64, largest *columnChunk) {
	var total, slots float64
	largest = &f.groups[0].chunks[leaf]
	for _, g := range f.groups {
		c := &g.chunks[leaf]
		if c.plainSize > largest.plainSize {
			largest = c
		}
		slots += float64(c.slots)
		if c.arrayBytes > 0 {
			total += float64(c.arrayBytes)
		} else {
			total += max(float64(c.plainSize), float64(c.slots)*float64(c.longestBound))
		}
	}
	return columnar.Share(total, slots), largest
}

// ItemBytes implements [columnar.Reader].
func (r *reader) ItemBytes() int64 {
	var slots, rows float64
	for _, g := range r.file.groups {
		slots, rows = slots+float64(g.chunks[r.leaf.leaf].slots), rows+float64(g.rows)
	}
	var slotBytes int64
	if r.column.HasArrays() {
		slotBytes = r.file.arrayLengths[r.leaf.leaf]
	}
	if r.column.Lists > 0 {
		slotBytes += int64(r.column.ValueSize() + (r.column.Lists-1)*storage.ReferenceSize)
	}
	return columnar.Share(slots*float64(slotBytes), rows)
}
