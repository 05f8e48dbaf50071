package segment

import (
	"context"
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/basic"
)

// Pack writes the packed stream of src in rep from its byte first on, until dst
// is full or the stream ends, and returns the bytes written. The range may start
// and end inside an element. A value that rep cannot hold ends the call with an
// *external32.RangeError, and n is then the bytes before that value.
//
// A short Pack or [Unpack] does not catch memory faults, since that would add
// half to the time of a small item. For a mapped file use [Copy] or [CopyRange].
func Pack(dst []byte, src Buffer, first int64, rep datatype.Rep) (n int, err error) {
	return src.transfer(dst, first, rep, false)
}

// Unpack is the reverse of [Pack]: src is a piece of the packed stream of dst in
// rep, from its byte first on. It returns the bytes used, and writes to no hole.
//
// Pieces may come in any order, with two exceptions, both for an element that is
// split between calls. The pieces of a converted long double, and of an integer
// that narrows into a dst that is not Native, must come in order.
func Unpack(dst Buffer, src []byte, first int64, rep datatype.Rep) (n int, err error) {
	return dst.transfer(src, first, rep, true)
}

func (b *Buffer) transfer(stream []byte, first int64, rep datatype.Rep, unpack bool) (int, error) {
	if !b.valid(rep) {
		return 0, b.invalid(rep)
	}
	plan := engine.Known(b.loop(b.Rep), basic.Rep(rep))
	if plan != nil && b.Count == 1 && first == 0 && plan.MoveItem(b.Data, b.Origin, stream, unpack) {
		return int(plan.Size), nil
	}
	return b.transferRange(stream, first, rep, unpack)
}

func (b *Buffer) transferRange(stream []byte, first int64, rep datatype.Rep, unpack bool) (int, error) {
	l := b.loop(b.Rep)
	plan := engine.For(l, basic.Rep(rep))
	if err := b.check(l); err != nil {
		return 0, err
	}
	if b.Count > plan.Items {
		return 0, b.overflow()
	}
	size := b.Count * plan.Size
	if first < 0 || first > size {
		return 0, outside(first, int64(len(stream)), size)
	}
	stream = stream[:min(int64(len(stream)), size-first)]
	if len(stream) == 0 {
		return 0, nil
	}
	t := engine.Transfer{Plan: plan, Data: b.Data, Origin: b.Origin, Unpack: unpack}
	if unpack {
		t.Filling = b.filling(l, int64(len(stream)))
	}
	var n int
	var err error
	if len(stream) < minSplit {
		n, err = t.Run(stream, first)
	} else {
		n, err = runSplit(context.Background(), t, stream, first)
	}
	if err != nil {
		err = b.locate(err, first+int64(n), rep)
	}
	return n, err
}

// PackSlice returns the whole packed stream of the values in rep. Padding and
// blank fields are left out.
func PackSlice[T any](values []T, rep datatype.Rep) ([]byte, error) {
	b, size, err := sliceStream(values, rep)
	if err != nil {
		return nil, err
	}
	stream := make([]byte, size)
	if _, err := Pack(stream, b, 0, rep); err != nil {
		return nil, err
	}
	return stream, nil
}

// UnpackSlice fills dst from a packed stream in rep that holds just as many values.
func UnpackSlice[T any](dst []T, stream []byte, rep datatype.Rep) error {
	b, size, err := sliceStream(dst, rep)
	if err != nil {
		return err
	}
	if size != len(stream) {
		return fmt.Errorf("%w: %d values take %d bytes, but the stream has %d", datatype.ErrInvalid, len(dst), size, len(stream))
	}
	_, err = Unpack(b, stream, 0, rep)
	return err
}

func sliceStream[T any](values []T, rep datatype.Rep) (Buffer, int, error) {
	b, err := BufferOf(values)
	if err != nil {
		return b, 0, err
	}
	size, err := b.PackedSize(rep) // at most the slice's own bytes
	return b, int(size), err
}
