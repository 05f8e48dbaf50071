package segment

import (
	"context"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
	"github.com/dtio/dtio/internal/fault"
)

// Copy copies the elements of src into those of dst, and converts them from one
// representation to the other. Both must hold the same sequence of basic types,
// or the error is a [*SignatureError] and nothing has moved.
//
// Elements of type byte match any others. They then stand for the packed form of
// those others in the byte side's Rep, so the typed side decides the conversion.
func Copy(dst, src Buffer) error {
	for _, b := range []*Buffer{&src, &dst} {
		if err := b.Check(); err != nil {
			return err
		}
	}
	c := copier{dst: newSide(&dst, 0), src: newSide(&src, 0), exact: true}
	_, err := c.copy(context.Background())
	return err
}

// CopyRange is [Copy] for a part: n bytes of the packed stream of src in src.Rep
// from srcFirst on go into that of dst in dst.Rep from dstFirst on. It returns
// the bytes put into dst, or 0 and an error. If the two Reps differ, the range
// must start and end between elements.
//
// Only the bytes that the range touches must lie in Data, which can therefore
// be a window on a long layout, with a negative Origin. A memory fault, as in
// the mapping of a truncated file, gives [ErrFault].
func CopyRange(ctx context.Context, dst Buffer, dstFirst int64, src Buffer, srcFirst, n int64) (int64, error) {
	return copyRangeReplacing(ctx, dst, dstFirst, src, srcFirst, n, nil)
}

func init() { engine.CopyRangeReplacing = copyRangeReplacing }

// copyRangeReplacing is how this module's readers turn a fill value into NaN as they copy.
func copyRangeReplacing(ctx context.Context, dst Buffer, dstFirst int64, src Buffer, srcFirst, n int64, r *engine.Replacing) (int64, error) {
	if _, err := src.stretch(srcFirst, n); err != nil {
		return 0, err
	}
	if _, err := dst.stretch(dstFirst, 0); err != nil {
		return 0, err
	}
	c := copier{dst: newSide(&dst, dstFirst), src: newSide(&src, srcFirst), replacing: r}
	c.src.end = srcFirst + n
	return c.copy(ctx)
}

// A side is a range of a buffer's own packed stream.
type side struct {
	Buffer
	l          *loop.Loop
	first, end int64
}

func newSide(b *Buffer, first int64) side {
	l := b.loop(b.Rep)
	return side{*b, l, first, b.addressable(l)}
}

// checkBounds returns an error unless the range lies in Data.
func (s *side) checkBounds() error {
	if lo, hi, ok := s.reach(s.l); ok && lo >= 0 && hi <= int64(len(s.Data)) {
		return nil
	}
	lo, hi, err := s.span(s.l, s.first, s.end-s.first)
	if err != nil {
		return err
	}
	return s.holds(lo, hi)
}

// dense returns the side's range as a slice, if it is contiguous.
func (s *side) dense() []byte {
	if s.l.Tiled().Blocks > 1 && (s.l.Item().Blocks > 1 || s.end > s.l.Item().Size) {
		return nil
	}
	start := s.Origin + s.l.Item().Offset
	return s.Data[start+s.first : start+s.end]
}

// translate returns where a position between elements lies in the stream in rep.
func (s *side) translate(pos int64, rep datatype.Rep) (int64, error) {
	if s.Type.Bounds(rep).Size == s.l.Item().Size {
		return pos, nil
	}
	elements, _ := s.Type.ElementsIn(pos, s.Rep)
	return s.Type.BytesFor(elements, rep)
}

// bind returns the transfer between the side and its stream in rep, and the range in that stream.
func (s *side) bind(rep datatype.Rep, unpack bool) (t engine.Transfer, first, n int64, err error) {
	t = engine.Transfer{Plan: engine.For(s.l, basic.Rep(rep)), Data: s.Data, Origin: s.Origin, Unpack: unpack}
	end, err := s.translate(s.end, rep)
	if err == nil && end > t.Plan.Items*t.Plan.Size {
		err = s.overflow()
	}
	if err == nil {
		first, err = s.translate(s.first, rep)
	}
	return t, first, end - first, err
}

type copier struct {
	dst, src  side
	exact     bool // all of dst must be filled
	replacing *engine.Replacing
}

func (c *copier) copy(ctx context.Context) (int64, error) {
	mixed, err := c.match()
	if err != nil || c.src.first == c.src.end {
		return 0, err
	}
	for _, s := range []*side{&c.src, &c.dst} {
		if err := s.checkBounds(); err != nil {
			return 0, err
		}
	}
	if mixed {
		_, err = c.pairUp(func(dst, src side, rep datatype.Rep) error { return move(ctx, &dst, &src, rep, nil) })
	} else {
		err = move(ctx, &c.dst, &c.src, c.streamRep(), c.replacing)
	}
	if err != nil {
		return 0, err
	}
	return c.dst.end - c.dst.first, nil
}

// streamRep returns the representation in which the two sides meet: that of a
// side of bytes, or else of a dense one, whose memory then is the stream.
func (c *copier) streamRep() datatype.Rep {
	if !c.dst.untyped() && (c.src.untyped() || c.dst.dense() == nil && c.src.dense() != nil) {
		return c.src.Rep
	}
	return c.dst.Rep
}

// move copies between two ranges that are the same stream in rep.
func move(ctx context.Context, dst, src *side, rep datatype.Rep, replacing *engine.Replacing) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	filling := dst.filling(dst.l, dst.end-dst.first)
	if stream := dst.dense(); stream != nil && dst.Rep == rep {
		return src.direct(ctx, stream, rep, false, filling, replacing)
	}
	if stream := src.dense(); stream != nil && src.Rep == rep {
		return dst.direct(ctx, stream, rep, true, filling, nil)
	}
	return staged(ctx, dst, src, rep)
}

// direct packs or unpacks the side, with the other side's memory as the stream.
func (s *side) direct(ctx context.Context, stream []byte, rep datatype.Rep, unpack bool, filling int64, replacing *engine.Replacing) error {
	t, first, n, err := s.bind(rep, unpack)
	if err != nil {
		return err
	}
	t.Filling = filling
	if replacing != nil {
		t.Replacer = replacing.Claim(stream, s.l, basic.Rep(rep))
	}
	var moved int
	if n < minSplit {
		moved, err = fault.Guard(func() (int, error) { return t.Run(stream, first) })
	} else {
		moved, err = runSplit(ctx, t, stream, first)
	}
	return s.locate(err, first+int64(moved), rep)
}

// stageSize is the piece of the stream that waits in L2 between two layouts.
const stageSize = 128 << 10

var stages = sync.Pool{New: func() any { return new([stageSize]byte) }}

// A relay packs and unpacks by turns, where neither side is the stream.
type relay struct {
	pack, unpack       engine.Transfer
	srcFirst, dstFirst int64
}

func staged(ctx context.Context, dst, src *side, rep datatype.Rep) (err error) {
	var r relay
	var n int64
	r.pack, r.srcFirst, n, err = src.bind(rep, false)
	if err != nil {
		return err
	}
	r.unpack, r.dstFirst, _, err = dst.bind(rep, true)
	if err != nil {
		return err
	}
	converter, plan, first := src, r.pack.Plan, r.srcFirst
	if src.Rep == rep {
		converter, plan, first = dst, r.unpack.Plan, r.dstFirst
	}
	if n < minSplit {
		n, err = fault.Guard(func() (int64, error) { return r.run(0, n) })
	} else {
		shared := r // only a large copy pays for a relay on the heap
		n, err = split(ctx, plan, first, n, shared.run)
	}
	return converter.locate(err, first+n, rep)
}

func (r *relay) run(from, to int64) (int64, error) {
	stage := stages.Get().(*[stageSize]byte)
	defer stages.Put(stage)
	for at := from; at < to; at += stageSize {
		piece := stage[:min(to-at, stageSize)]
		n, err := r.pack.Run(piece, r.srcFirst+at)
		if n > 0 { // the values before one that fails arrive too
			if put, unpackErr := r.unpack.Run(piece[:n], r.dstFirst+at); unpackErr != nil {
				n, err = put, unpackErr
			}
		}
		if err != nil {
			return at - from + int64(n), err
		}
	}
	return to - from, nil
}
