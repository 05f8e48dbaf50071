package fileview

import (
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/engine/loop"
	"github.com/dtio/dtio/internal/fault"
	"github.com/dtio/dtio/segment"
)

// A piece is the next n bytes of a transfer, which lie in the file from lo to hi.
type piece struct{ n, lo, hi int64 }

func (p piece) span() int64 { return p.hi - p.lo }

// eachPiece hands the rest of the transfer to move, which advances t.done, in
// pieces that span at most limit bytes.
func (t *transfer) eachPiece(ctx context.Context, limit int64, move func(piece) error) error {
	for t.done < t.n {
		if err := ctx.Err(); err != nil {
			return err
		}
		p, err := t.next(limit)
		if err != nil {
			return err
		}
		if err := move(p); err != nil {
			return err
		}
	}
	return nil
}

// next returns the longest piece of whole elements that crosses no multiple of
// limit in the file, but at least one element. Systems cache and store files in
// aligned units, and move whole ones fastest.
func (t *transfer) next(limit int64) (p piece, err error) {
	at, left := t.first+t.done, t.n-t.done
	p.lo, _, err = t.span(at, 1)
	if err != nil {
		return p, err
	}
	p.n = t.whole(t.below(at, left, reach(p.lo, limit-p.lo%limit)))
	for k := int64(1); p.n == 0; k++ { // a filetype of bytes can part an element
		p.n = t.whole(k)
	}
	p.lo, p.hi, err = t.span(at, p.n)
	return p, err
}

// deliver copies a piece out of data, which holds the file from p.lo on. If the
// file ends before p.hi, it copies what is there and returns io.EOF.
func (t *transfer) deliver(ctx context.Context, p piece, data []byte) error {
	at, n := t.first+t.done, p.n
	if int64(len(data)) < p.span() {
		n = t.whole(t.below(at, n, p.lo+int64(len(data))))
	}
	if n > 0 {
		if err := t.copy(ctx, t.over(data, p.lo, at+n), n, false); err != nil {
			return err
		}
	}
	t.done += n
	if n < p.n {
		return io.EOF
	}
	return nil
}

// place copies a piece into data, which stands for the file from p.lo on.
func (t *transfer) place(ctx context.Context, p piece, data []byte) error {
	return t.copy(ctx, t.over(data, p.lo, t.first+t.done+p.n), p.n, true)
}

// copy moves the next n bytes between memory and a window on the file.
func (t *transfer) copy(ctx context.Context, file segment.Buffer, n int64, writing bool) (err error) {
	at, from := t.first+t.done, t.inMemory(t.done)
	switch {
	case t.etype.Basic() == datatype.Byte && t.memory.Rep != t.rep && (*loop.Loop)(t.memory.Type.Loop(t.rep)).Item().HasBytes:
		// The engine would convert the values of the file that face those bytes.
		return t.copyUntyped(ctx, file, n, writing)
	case writing:
		_, err = segment.CopyRange(ctx, file, at, t.memory, from, t.inMemory(t.done+n)-from)
	default:
		_, err = copyRangeReplacing(ctx, t.memory, from, file, at, n, t.replacing)
	}
	if err != nil && t.untyped(err) {
		return t.copyUntyped(ctx, file, n, writing)
	}
	return err
}

// untyped reports whether a copy that failed should be made again with the file
// as bare bytes. An etype of byte lets memory hold other elements than the
// filetype; and a value out of range is to be numbered as memory has it.
func (t *transfer) untyped(err error) bool {
	_, mismatch := errors.AsType[*segment.SignatureError](err)
	_, outOfRange := errors.AsType[*external32.RangeError](err)
	return outOfRange || t.etype.Basic() == datatype.Byte && (mismatch || errors.Is(err, datatype.ErrInvalid))
}

// copyUntyped moves the next n bytes with memory's type alone deciding how
// they are converted.
func (t *transfer) copyUntyped(ctx context.Context, file segment.Buffer, n int64, writing bool) (err error) {
	scratch := getScratch()
	defer putScratch(scratch)
	for k := t.done; k < t.done+n && err == nil; k += scratchSize {
		chunk := scratch[:min(scratchSize, t.done+n-k)]
		if writing {
			err = t.pack(chunk, k)
			if err == nil {
				err = scatter(ctx, file, t.first+k, chunk)
			}
			continue
		}
		err = gather(ctx, chunk, file, t.first+k)
		if err == nil {
			err = t.unpack(chunk, k)
		}
	}
	return err
}

// pack fills dst with memory's stream from first on, in the file's representation.
// Memory may be the mapping of another file, and so may fault.
func (t *transfer) pack(dst []byte, first int64) error {
	_, err := fault.Guard(func() (int, error) { return segment.Pack(dst, t.memory, first, t.rep) })
	return err
}

// unpack is the reverse of pack.
func (t *transfer) unpack(src []byte, first int64) error {
	_, err := fault.Guard(func() (int, error) { return segment.Unpack(t.memory, src, first, t.rep) })
	return err
}

func bytesIn(data []byte, rep datatype.Rep) segment.Buffer {
	return segment.Buffer{Data: data, Type: datatype.Byte, Count: int64(len(data)), Rep: rep}
}

// gather fills dst with the stream of file from first on, unconverted.
func gather(ctx context.Context, dst []byte, file segment.Buffer, first int64) error {
	_, err := segment.CopyRange(ctx, bytesIn(dst, file.Rep), 0, file, first, int64(len(dst)))
	return err
}

// scatter is the reverse of gather.
func scatter(ctx context.Context, file segment.Buffer, first int64, src []byte) error {
	_, err := segment.CopyRange(ctx, file, first, bytesIn(src, file.Rep), 0, int64(len(src)))
	return err
}
