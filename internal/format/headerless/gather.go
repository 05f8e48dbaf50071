package headerless

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/segment"
)

// pack returns the region in which each block holds its items without gaps.
func (l *Layout) pack(r Region, it item, items int64) (Region, error) {
	block, err := datatype.Contiguous(items, l.Type)
	if err != nil {
		return r, err
	}
	r.Offset += l.offset()
	return r.Gather(block, it.rep)
}

// Gather returns the region of just the bytes that a type picks from each block.
func (r Region) Gather(block *datatype.Type, rep datatype.Rep) (Region, error) {
	blocks, err := datatype.HVector(max(r.Count, 1), 1, r.Stride, block)
	if err != nil {
		return r, err
	}
	// A filetype's displacements count from its start, and its tiles may not overlap.
	b := blocks.Bounds(rep)
	if blocks, err = datatype.HIndexedBlock(1, []int64{-b.TrueLB}, blocks); err != nil {
		return r, err
	}
	if blocks, err = datatype.Resized(blocks, 0, b.TrueExtent); err != nil {
		return r, err
	}
	g := &gatherer{file: r.File, size: b.Size, picked: segment.Buffer{Origin: r.Offset + b.TrueLB, Type: blocks, Count: 1, Rep: rep}}
	if b.Size > 0 {
		if g.view, err = fileview.New(r.File, g.picked.Origin, datatype.Byte, blocks, rep); err != nil && !errors.Is(err, fileview.ErrInvalid) {
			return r, err
		}
	}
	r.File, r.Source, r.Offset = g, storage.NewSource(g, g.size), 0
	r.Size = block.Bounds(rep).Size
	r.Stride = r.Size
	return r, nil
}

// gatherer reads the packed stream of a layout in a file, unconverted.
type gatherer struct {
	file   io.ReaderAt
	size   int64
	picked segment.Buffer // without Data
	view   *fileview.View // nil if the layout goes back in the file, which no view may
}

// ReadAt implements io.ReaderAt.
func (g *gatherer) ReadAt(p []byte, offset int64) (int, error) {
	if offset >= g.size {
		return 0, io.EOF
	}
	n, err := g.read(p[:min(int64(len(p)), g.size-offset)], offset)
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (g *gatherer) read(p []byte, offset int64) (n int, err error) {
	if g.view != nil {
		n, err := g.view.ReadAt(context.Background(), segment.Buffer{Data: p, Type: datatype.Byte, Count: int64(len(p)), Rep: g.picked.Rep}, offset)
		return int(n), err
	}
	vectors, err := g.picked.AllVectors(offset, int64(len(p)))
	if err != nil {
		return 0, err
	}
	for v := range vectors {
		got, err := g.file.ReadAt(p[n:][:v.Length], v.Offset)
		if n += got; int64(got) < v.Length {
			return n, err
		}
	}
	return n, nil
}

// Release drops the file's mapped pages behind a part of the stream.
func (g *gatherer) Release(offset, n int64) {
	file, ok := g.file.(interface{ Release(offset, n int64) })
	if lo, hi, err := g.picked.Span(offset, n); ok && err == nil {
		file.Release(lo, hi-lo)
	}
}
