package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A worker is the memory that one goroutine needs to fetch, decode and deliver chunks.
type worker struct {
	copier
	packed  []byte
	decoded Block
	chunk   Chunk
	source  dense

	// Of the chunk in hand.
	start, shape, strides []int64
	bytes                 int64
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// maxPooled bytes of a buffer stay with an idle worker.
const maxPooled = 32 << 20

func (w *worker) release() {
	w.chunk, w.source = Chunk{}, dense{}
	if cap(w.packed) > maxPooled || cap(w.decoded.Data) > maxPooled || w.decoded.Items.bytes() > maxPooled {
		w.packed, w.decoded = nil, Block{}
	}
	workers.Put(w)
}

// fetch returns the bytes of f, in *buf if they fit. It marks an absent object's chunk so.
func (r *chunkedRead) fetch(ctx context.Context, f *fetch, buf *[]byte) ([]byte, error) {
	ref := &r.refs[f.chunks[0].ref]
	switch {
	case ref.Absent || f.chunks[0].view:
		return nil, nil
	case ref.Length == Whole:
		data, err := r.Store.Get(ctx, ref.Key, *buf, r.maxPacked())
		if errors.Is(err, fs.ErrNotExist) {
			ref.Absent = true
			return nil, nil
		}
		if cap(data) > cap(*buf) {
			*buf = data
		}
		return data, r.named(ref, err)
	case f.len() == 0:
		return nil, nil
	}
	*buf = Sized(*buf, f.len())
	var err error
	switch {
	case r.remote:
		err = r.withReader(ctx, ref, func(reader io.ReaderAt) error {
			return blob.ReadRanges(ctx, reader, []blob.Range{{Offset: f.lo, Data: *buf}})
		})
	case f.object != nil:
		err = f.object.read(ctx, r.Store, ref.Key, *buf, f.lo)
	default:
		err = blob.ReadFull(r.File, *buf, f.lo)
	}
	if errors.Is(err, errkind.ErrTruncated) {
		last := f.chunks[len(f.chunks)-1]
		ref = &r.refs[last.ref+last.followers]
	}
	return *buf, r.named(ref, err)
}

// withReader calls use on the file or the object that holds a chunk.
func (r *chunkedRead) withReader(ctx context.Context, ref *Ref, use func(io.ReaderAt) error) error {
	if ref.Key == "" {
		return use(r.File)
	}
	object, err := r.Store.Open(ctx, ref.Key)
	if err != nil {
		return err
	}
	defer object.Close()
	return use(object)
}

// finish decodes and delivers the chunks of a fetch.
func (w *worker) finish(ctx context.Context, r *chunkedRead, f *fetch, packed []byte) error {
	for _, c := range f.chunks {
		ref, own := &r.refs[c.ref], packed
		if c.len() > 0 {
			own = packed[c.lo-f.lo : c.hi-f.lo : c.hi-f.lo]
		}
		w.locate(r, ref)
		var err error
		switch {
		case ref.Absent:
			err = w.deliverFill(r, c.ref)
		case c.view:
			err = w.readThroughView(ctx, r, c.ref)
		case !ref.Plain:
			err = w.decode(ctx, r, c.ref, own)
		case ref.Length == Whole && int64(len(own)) != w.bytes:
			err = wrongSize(int64(len(own)), w.bytes)
		default:
			err = w.deliverPlain(r, c, own)
		}
		if err != nil {
			return r.named(ref, err)
		}
	}
	return nil
}

// locate works out the place, the shape and the strides of a chunk.
func (w *worker) locate(r *chunkedRead, ref *Ref) {
	rank := len(ref.Cell)
	w.start, w.shape = slices.Grow(w.start[:0], rank)[:rank], slices.Grow(w.shape[:0], rank)[:rank]
	w.strides = slices.Grow(w.strides[:0], rank)[:rank]
	elements := int64(1)
	for i := rank - 1; i >= 0; i-- {
		dim := i
		if r.Order != nil {
			dim = r.Order[i]
		}
		start, n := r.extent(dim, ref.Cell[dim])
		w.start[dim], w.shape[dim], w.strides[dim] = start, n, elements
		elements *= n
	}
	w.bytes = elements * r.Size
}

// used returns the bytes of the located chunk that the request reads.
func (w *worker) used(r *chunkedRead, i int) span {
	var first, last int64
	for dim, pieces := range r.overlap(i) {
		lo, hi := pieces[0].Start, pieces[0].Start
		for _, p := range pieces {
			lo, hi = min(lo, p.Start, p.Last()), max(hi, p.Start, p.Last())
		}
		first += (lo - w.start[dim]) * w.strides[dim]
		last += (hi - w.start[dim]) * w.strides[dim]
	}
	return span{first * r.Size, (last + 1) * r.Size}
}

func (w *worker) decode(ctx context.Context, r *chunkedRead, i int, packed []byte) error {
	// The codecs say more exactly what is wrong with a chunk that costs little to try.
	const large = 1 << 20
	if w.bytes >= large && r.MaxDecoded != nil && r.MaxDecoded(int64(len(packed))) < w.bytes {
		return errkind.Errorf(errkind.ErrMalformed, "it is damaged: its codecs cannot make %s bytes of the %s that it has",
			display.Thousands(w.bytes), display.Thousands(int64(len(packed))))
	}
	ref, used := &r.refs[i], w.used(r, i)
	keep := r.cached && r.Resources.cache.admits(r.keyOf(ref), w.bytes, r.remote)
	var direct []byte
	if keep {
		w.chunk.Block, used = Block{Data: Sized(nil, w.bytes)}, span{0, w.bytes}
	} else if direct = w.ownPlace(r, i); direct != nil {
		w.chunk.Block = Block{Data: direct}
	} else {
		w.decoded.Reset(1, w.bytes, Layout{})
		w.chunk.Block = w.decoded
		if r.ItemBytes == 0 {
			w.chunk.Items = nil
		}
	}
	w.chunk.Shape, w.chunk.Lo, w.chunk.Hi = w.shape, used.lo, used.hi
	data := w.chunk.Data
	if err := r.Chunks.Decode(ctx, ref, packed, &w.chunk); err != nil {
		return err
	}
	if int64(len(w.chunk.Data)) != w.bytes {
		return wrongSize(int64(len(w.chunk.Data)), w.bytes)
	}
	if len(data) > 0 && &w.chunk.Data[0] != &data[0] {
		copy(data, w.chunk.Data)
		w.chunk.Data = data
	}
	switch {
	case direct != nil:
		return nil
	case keep:
		kept := w.chunk.Block
		r.Resources.cache.put(r.keyOf(ref), &kept)
	case r.Nullable || r.ItemBytes > 0:
		w.decoded = w.chunk.Block
	}
	return w.deliver(r, i, &w.chunk.Block)
}

// ownPlace returns the reader's memory for the located chunk, if all of the chunk
// goes there as it is, and else nil.
func (w *worker) ownPlace(r *chunkedRead, i int) []byte {
	t := &r.Targets[0]
	if len(r.Targets) > 1 || r.Nullable || r.ItemBytes > 0 || len(t.Cell) > 0 || t.Size() != r.Size || !isNative(&t.Member) {
		return nil
	}
	at := t.Origin
	for dim, pieces := range r.overlap(i) {
		p := pieces[0]
		if len(pieces) > 1 || p.N != w.shape[dim] || p.N > 1 && (p.Step != 1 || t.Strides[dim] != w.strides[dim]) {
			return nil
		}
		at += p.Position * t.Strides[dim]
	}
	return t.Block.Data[at*r.Size:][:w.bytes:w.bytes]
}

// isNative reports whether a member's stored bytes are those that it has in memory.
func isNative(m *Member) bool {
	if m.Rep == datatype.Native {
		return true
	}
	size := m.Unit.Size()
	ordinary := size == m.Unit.Bounds(m.Rep).Size && m.Unit != datatype.LongDouble && m.Unit != datatype.LongDoubleComplex && m.Unit != datatype.Bool
	return ordinary && (size == 1 || (m.Rep == datatype.External32) == rawbytes.BigEndian)
}

// deliver copies the located chunk to the targets.
func (w *worker) deliver(r *chunkedRead, i int, b *Block) error {
	w.source = dense{Block: b, size: r.Size, start: w.start, strides: w.strides}
	return w.deliverSource(r, i)
}

// deliverPlain copies the located chunk and its followers from the bytes fetched for them.
func (w *worker) deliverPlain(r *chunkedRead, c wanted, fetched []byte) error {
	w.chunk.Block = Block{Data: fetched}
	w.source = dense{Block: &w.chunk.Block, size: r.Size, start: w.start, strides: w.strides, skipped: max(c.lo-r.refs[c.ref].Offset, 0)}
	if c.followers > 0 {
		w.source.train, w.source.along = engine.Level{N: int64(1 + c.followers), Src: w.bytes / r.Size, Dst: r.overlap(c.ref)[r.along][0].N}, r.along
	}
	return w.deliverSource(r, c.ref)
}

func (w *worker) deliverFill(r *chunkedRead, i int) error {
	w.chunk.Block = r.fillElement()
	w.source = dense{Block: &w.chunk.Block, size: r.Size}
	return w.deliverSource(r, i)
}

// fillElement returns the element that an absent chunk holds.
func (r *chunkedRead) fillElement() Block {
	r.fillOnce.Do(func() {
		r.fill = r.Chunked.Fill
		if len(r.fill.Data) == 0 {
			r.fill.Data = Sized(nil, r.Size)
		}
	})
	return r.fill
}

func (w *worker) deliverSource(r *chunkedRead, i int) error {
	if r.ItemBytes > 0 {
		w.source.items = &r.items
	}
	for t := range r.Targets {
		if err := w.copier.deliver(&r.Targets[t], &w.source, r.overlap(i)); err != nil {
			return err
		}
	}
	return nil
}

// readThroughView reads a large plain chunk as the strided array that it is.
func (w *worker) readThroughView(ctx context.Context, r *chunkedRead, i int) error {
	ref := &r.refs[i]
	err := r.withReader(ctx, ref, func(reader io.ReaderAt) error {
		if ref.Length == Whole {
			size, err := reader.(blob.Object).Size(ctx)
			if err != nil {
				return err
			}
			if size != w.bytes {
				return wrongSize(size, w.bytes)
			}
		}
		chunk := &Strided{Source: NewSource(reader, ref.Offset+w.bytes), Offset: ref.Offset, Shape: w.shape}
		for _, stride := range w.strides {
			chunk.Strides = append(chunk.Strides, stride*r.Size)
		}
		return eachBox(r.overlap(i), nil, func(pieces []grid.Piece) error {
			part := r.Request
			part.Region, part.Targets = make(grid.Region, len(pieces)), slices.Clone(r.Targets)
			for dim, p := range pieces {
				part.Region[dim] = grid.Of(grid.Run{Start: p.Start - w.start[dim], Step: p.Step, N: p.N})
				for t := range part.Targets {
					part.Targets[t].Origin += p.Position * part.Targets[t].Strides[dim]
				}
			}
			return chunk.Read(ctx, part)
		})
	})
	if ref.Length == Whole && errors.Is(err, fs.ErrNotExist) {
		return w.deliverFill(r, i)
	}
	return err
}

// eachBox visits every way to take one piece from each dimension.
func eachBox(o overlap, taken []grid.Piece, visit func([]grid.Piece) error) error {
	if len(o) == 0 {
		return visit(taken)
	}
	for _, p := range o[0] {
		if err := eachBox(o[1:], append(taken, p), visit); err != nil {
			return err
		}
	}
	return nil
}
