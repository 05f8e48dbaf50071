package fileview

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/segment"
)

// A transfer is one read or write in progress. It moves n bytes of the view's
// stream, from first on, in order.
type transfer struct {
	*View
	memory   segment.Buffer
	first, n int64
	done     int64
	releases bool // mapped pages, as it passes them
	alone    bool // nobody else writes within its span
	tally    Report

	replacing  *engine.Replacing // nil unless a read was given one
	conversion *conversion       // only with a Representation, and then memory is its bytes
}

func (t *transfer) start(v *View, memory segment.Buffer, offset int64) error {
	first, err := v.position(offset)
	if err != nil {
		t.View = v
		return err
	}
	return t.startAt(v, memory, first)
}

func (t *transfer) startAt(v *View, memory segment.Buffer, first int64) error {
	t.View, t.memory, t.first = v, memory, first
	t.releases, t.alone = v.streaming, v.soleWriter
	if memory.Count == 0 {
		return nil
	}
	if err := memory.Check(); err != nil {
		return err
	}
	if memory.Type.Size() == 0 {
		return nil
	}
	if err := v.checkMemory(memory.Type); err != nil {
		return err
	}
	if memory.Type.Basic() == datatype.Byte {
		t.memory.Rep = v.rep // or the engine would convert the file's values to fill them
	} else if v.representation != nil {
		if err := t.startConversion(); err != nil {
			return err
		}
	}
	n, ok := checked.Mul(t.memory.Count, t.memory.Type.Bounds(v.rep).Size)
	if _, fits := checked.Add(first, n); !ok || !fits {
		return fmt.Errorf("the reach of %d items from byte %d of the view %w", memory.Count, first, datatype.ErrOverflow)
	}
	t.n = n
	return nil
}

// startUnplaced starts a transfer whose offset is not yet known, and returns its
// length in etypes. A transfer that is bound to fail thus moves no shared pointer.
func (t *transfer) startUnplaced(v *View, memory segment.Buffer, writing bool) (etypes int64, err error) {
	if err := t.startAt(v, memory, 0); err != nil {
		return 0, err
	}
	if t.n%v.etypeSize != 0 {
		return 0, invalid("the shared pointer counts etypes of %d bytes, so it cannot move by %d bytes", v.etypeSize, t.n)
	}
	return t.n / v.etypeSize, t.prepare(writing)
}

// placeAt gives such a transfer its offset.
func (t *transfer) placeAt(offset int64) (err error) {
	t.first, err = t.position(offset)
	if err == nil && t.n > math.MaxInt64-t.first {
		err = fmt.Errorf("the reach of %d bytes from offset %d %w", t.n, offset, datatype.ErrOverflow)
	}
	return err
}

// finish returns what ReadAt and WriteAt do.
func (t *transfer) finish(err error) (int64, error) {
	if t.report != nil {
		t.report(t.tally)
	}
	if t.conversion != nil {
		return t.conversion.inMemory(t.done), t.named(err)
	}
	return t.inMemory(t.done), t.named(err)
}

// inMemory converts a count of the transfer's bytes to memory's element sizes.
func (t *transfer) inMemory(k int64) int64 {
	m := &t.memory
	switch {
	case k == 0 || m.Rep == t.rep:
		return k
	case k == t.n:
		return m.Count * m.Type.Bounds(m.Rep).Size
	}
	return resize(m.Type, k, t.rep, m.Rep)
}

// resize returns the size in to of the whole elements among the first k bytes
// of a stream of typ in from. Both streams are known not to overflow.
func resize(typ *datatype.Type, k int64, from, to datatype.Rep) int64 {
	elements, _ := typ.ElementsIn(k, from)
	k, _ = typ.BytesFor(elements, to)
	return k
}

// whole rounds a count of the next bytes down to whole elements of memory.
func (t *transfer) whole(k int64) int64 {
	if t.done+k == t.n {
		return k
	}
	return max(resize(t.memory.Type, t.done+k, t.rep, t.rep)-t.done, 0)
}

func (t *transfer) read(ctx context.Context) error {
	if err := ctx.Err(); err != nil || t.n == 0 {
		return err
	}
	if t.tileSize == 0 {
		return io.EOF
	}
	p, err := t.readPlan()
	if err != nil {
		return err
	}
	if storage, ok := t.reader.(rangeReader); ok && (t.strategy == Auto || t.strategy == TwoPhase) {
		t.tally.Strategy = Sieved
		return t.readRanges(ctx, storage)
	}
	t.tally.Strategy = p.strategy
	if p.strategy == Mapped {
		err = t.readMapped(ctx, p)
		if !t.mayFallBack(err) {
			return err
		}
		t.tally.Strategy = p.unmappedRead()
	}
	if t.tally.Strategy == Sieved {
		return t.readSieved(ctx)
	}
	return t.readVectored(ctx)
}

func (t *transfer) write(ctx context.Context) error {
	if err := ctx.Err(); err != nil || t.n == 0 {
		return err
	}
	p, err := t.writePlan()
	if err != nil {
		return err
	}
	t.tally.Strategy = p.strategy
	if p.strategy == Sieved {
		return t.writeSieved(ctx)
	}
	if !t.alone {
		unlock, err := t.holdOffSieves(ctx, p.lo, p.span())
		if err != nil {
			return err
		}
		defer unlock()
	}
	if p.strategy == Mapped {
		err = t.writeMapped(ctx, p.hi)
		if !t.mayFallBack(err) {
			return err
		}
		t.tally.Strategy = Vectored
	}
	return t.writeVectored(ctx)
}

// mayFallBack reports whether a mapping that the planner chose, and not the
// caller, turned out not to be on offer.
func (t *transfer) mayFallBack(err error) bool {
	return err != nil && t.strategy != Mapped && errors.Is(err, errors.ErrUnsupported)
}
