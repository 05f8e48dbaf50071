// Package segment copies data between layouts.
//
// A [Buffer] is memory with the datatype that describes it. Its packed stream is
// its elements in the type's order, with no holes. [Copy] moves the elements of
// one buffer into another; [Pack] and [Unpack] are copies with the stream on one
// side, and can start and stop at any byte of it. Values change representation
// in the same pass, and large copies use every core.
//
// Nothing here has state, so calls on different destination bytes may run at
// once. A source and its destination may share memory, as in a halo exchange,
// but no byte may belong to both. A source may name a byte twice. If a
// destination does, which MPI forbids, that byte gets one of the values meant
// for it, and which one is not defined.
package segment

import (
	"errors"
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
	"github.com/dtio/dtio/internal/rawbytes"
)

// ErrShortBuffer marks a layout that reaches outside its Data. No byte has moved.
var ErrShortBuffer = errors.New("buffer too short")

// A Buffer is Count items of Type in memory: MPI's (buffer, count, datatype).
type Buffer struct {
	Data   []byte
	Origin int64 // index in Data of displacement 0
	Type   *datatype.Type
	Count  int64
	Rep    datatype.Rep // of the values in Data
}

// BufferOf returns the buffer of a slice, with the type that [datatype.Of] gives
// T. It shares the slice's memory. Set Type, Count and Origin to pick a part.
func BufferOf[T any](values []T) (Buffer, error) {
	t, err := datatype.Of[T]()
	if err != nil {
		return Buffer{}, err
	}
	// Of has refused every T that holds a pointer.
	return Buffer{Data: rawbytes.Of(values), Type: t, Count: int64(len(values))}, nil
}

// PackedSize returns the length of b's packed stream in rep.
func (b Buffer) PackedSize(rep datatype.Rep) (int64, error) {
	if !b.valid(rep) {
		return 0, b.invalid(rep)
	}
	size, ok := checked.Mul(b.Count, b.Type.Bounds(rep).Size)
	if !ok {
		return 0, b.overflow()
	}
	return size, nil
}

// Check returns an error unless b is valid and every element lies in Data.
func (b Buffer) Check() error {
	if !b.valid(b.Rep) {
		return b.invalid(b.Rep)
	}
	return b.check(b.loop(b.Rep))
}

func (b *Buffer) valid(stream datatype.Rep) bool {
	return b.Type != nil && b.Count >= 0 && b.Rep < basic.Reps && stream < basic.Reps
}

func (b *Buffer) invalid(stream datatype.Rep) error {
	switch {
	case b.Type == nil:
		return fmt.Errorf("%w: the buffer has no type", datatype.ErrInvalid)
	case b.Count < 0:
		return fmt.Errorf("%w: the buffer's count, %d, is negative", datatype.ErrInvalid, b.Count)
	}
	return fmt.Errorf("%w: %v is not a representation", datatype.ErrInvalid, max(b.Rep, stream))
}

func (b *Buffer) overflow() error {
	return fmt.Errorf("the size or reach of %d items from byte %d on %w", b.Count, b.Origin, datatype.ErrOverflow)
}

func (b *Buffer) loop(rep datatype.Rep) *loop.Loop { return (*loop.Loop)(b.Type.Loop(rep)) }

// check returns an error unless the whole layout lies in Data.
func (b *Buffer) check(l *loop.Loop) error {
	if b.Count == 0 || l.Item().Node == nil {
		return nil
	}
	lo, hi, ok := b.reach(l)
	if !ok {
		return b.overflow()
	}
	return b.holds(lo, hi)
}

// reach returns the indices in Data of a layout that is not empty.
func (b *Buffer) reach(l *loop.Loop) (lo, hi int64, ok bool) {
	var m checked.Math
	last, start := (b.Count-1)*l.Extent(), m.Add(b.Origin, l.Item().Offset)
	lo, hi = m.Add(start, l.Item().Lo+min(0, last)), m.Add(start, l.Item().Hi+max(0, last))
	return lo, hi, b.Count <= l.Items() && !m.Overflow
}

func (b *Buffer) holds(lo, hi int64) error {
	if lo < 0 || hi > int64(len(b.Data)) {
		return b.short(lo, hi)
	}
	return nil
}

func (b *Buffer) short(lo, hi int64) error {
	if lo < 0 {
		return fmt.Errorf("%w: the layout starts %d bytes before the data: raise Origin", ErrShortBuffer, -lo)
	}
	return fmt.Errorf("%w: the layout needs %d bytes but the data has %d", ErrShortBuffer, hi, len(b.Data))
}

// stretch checks that b's own stream has n bytes from first on, and returns its loop.
func (b *Buffer) stretch(first, n int64) (*loop.Loop, error) {
	if !b.valid(b.Rep) {
		return nil, b.invalid(b.Rep)
	}
	l := b.loop(b.Rep)
	if size := b.addressable(l); first < 0 || n < 0 || first > size-n {
		return nil, outside(first, n, size)
	}
	return l, nil
}

// addressable returns the length of b's own stream, or as much as int64 reaches.
func (b *Buffer) addressable(l *loop.Loop) int64 {
	if l.Item().Node == nil {
		return 0
	}
	return min(b.Count, l.Items()) * l.Item().Size
}

// filling returns the size of a destination that gets one long piece of n bytes,
// on the guess that the other pieces follow before any of it is read.
func (b *Buffer) filling(l *loop.Loop, n int64) int64 {
	if n < minTask {
		return 0
	}
	return min(b.addressable(l), int64(len(b.Data)))
}

func outside(first, n, size int64) error {
	return fmt.Errorf("%w: %d bytes from byte %d on are not in a packed stream of %d", datatype.ErrInvalid, n, first, size)
}
