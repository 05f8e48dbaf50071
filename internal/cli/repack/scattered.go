package repack

import (
	"maps"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

const (
	// A layout is scattered where no more than fewBlocks in a row fit a piece.
	fewBlocks = 8
	maxBlocks = 1 << 18 // in a scattered batch
)

// unit returns a basic type that can stand for all the job's elements, on both
// sides, or nil if there is none.
func (j Job) unit() *datatype.Type {
	switch {
	case j.LayoutRep == j.StreamRep:
		return datatype.Byte
	case j.bounds().Size != j.packedSize(): // a value may not fit, and the error must give its true index
		return nil
	}
	return j.Type.Basic()
}

// isScattered reports whether p, which is not the last piece, is too small to
// be worth a call of the engine.
func (j Job) isScattered(count int64, p piece) bool {
	blocks, err := j.buffer(nil, 0, count).CountVectors(p.first, p.size)
	return err == nil && blocks <= fewBlocks && p.size <= j.batchSize()/4 && j.unit() != nil
}

// A blockList is the blocks that start in one window, and their places in a batch.
type blockList struct{ lens, offsets, places []int64 }

// scatteredBatch deals the blocks from element number at on out to their
// windows, each of which becomes one piece. It also returns the next element.
func (j Job) scatteredBatch(count, at int64) (b batch, next int64, err error) {
	if b.streamFirst, err = j.Type.BytesFor(at, j.LayoutRep); err != nil {
		return b, 0, err
	}
	next, _ = j.Type.ElementsIn(b.streamFirst+min(j.batchSize(), count*j.packedSize()-b.streamFirst), j.LayoutRep)
	_, size, err := j.byteRange(at, max(next-at, 1), j.LayoutRep)
	if err != nil {
		return b, 0, err
	}
	blocks := make([]segment.Vector, min(size, maxBlocks))
	n, _, err := j.buffer(nil, 0, count).Vectors(blocks, b.streamFirst, size)
	if err != nil {
		return b, 0, err
	}
	lists, width := map[int64]*blockList{}, j.unit().Bounds(j.LayoutRep).Size
	for _, block := range blocks[:n] {
		key := block.Offset / (pieceSpans * j.batchSize())
		l := lists[key]
		if l == nil {
			l = new(blockList)
			lists[key] = l
		}
		l.lens, l.offsets, l.places = append(l.lens, block.Length/width), append(l.offsets, block.Offset), append(l.places, b.streamSize)
		b.streamSize += block.Length
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		p, err := j.listedPiece(lists[key])
		if err != nil {
			return b, 0, err
		}
		b.windows = append(b.windows, window{p.low, p.high, []piece{p}})
	}
	next, _ = j.Type.ElementsIn(b.streamFirst+b.streamSize, j.LayoutRep)
	return b, next, nil
}

func (j Job) listedPiece(l *blockList) (p piece, err error) {
	if p.inFile, err = datatype.HIndexed(l.lens, l.offsets, j.unit()); err != nil {
		return p, err
	}
	bounds := p.inFile.Bounds(j.LayoutRep)
	p.size, p.streamSize, p.low, p.high = bounds.Size, bounds.Size, bounds.TrueLB, bounds.TrueLB+bounds.TrueExtent
	p.inBatch, err = datatype.HIndexed(l.lens, l.places, j.unit())
	return p, err
}
