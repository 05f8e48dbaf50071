package comm

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/segment"
)

// NoRank stands for the missing neighbour at the edge of a grid. Nothing is sent
// to it, and a receive from it leaves the buffer as it is.
const NoRank = -1

// ErrMismatch reports a message that does not hold the values which its receiver
// expects: there are more, fewer, or of another type.
var ErrMismatch = errors.New("the message does not match the buffer")

// Send sends the values of src to the rank to, which calls [Receive]. It does not
// wait for that call: it makes a copy, which is kept until it is received.
// Messages from one rank to another arrive in the order in which they were sent.
//
// The error is [errors.ErrUnsupported] unless c is a [Messenger].
func Send(ctx context.Context, c Comm, to int, src segment.Buffer) error {
	m, err := messengerOf(c)
	if err != nil || to == NoRank {
		return err
	}
	message, err := encode(src)
	if err != nil {
		return fmt.Errorf("the message for rank %d: %w", to, err)
	}
	return m.Send(ctx, to, message)
}

// Receive waits for the next message from the rank from, and puts its values into
// dst. The two ranks' datatypes may differ in layout, but must hold the same
// values. Otherwise the error is [ErrMismatch], and dst is left as it is.
//
// The error is [errors.ErrUnsupported] unless c is a [Messenger].
func Receive(ctx context.Context, c Comm, from int, dst segment.Buffer) error {
	m, err := messengerOf(c)
	if err != nil || from == NoRank {
		return err
	}
	message, err := m.Receive(ctx, from)
	if err != nil {
		return err
	}
	return decode(dst, message, from)
}

// SendReceive is [Send] and then [Receive]: one step of a halo exchange. The two
// buffers may be parts of one array.
//
// It also works if c is not a [Messenger]. It is then collective, so a rank with
// no neighbour must call it too, with [NoRank].
func SendReceive(ctx context.Context, c Comm, to int, src segment.Buffer, from int, dst segment.Buffer) error {
	if _, ok := c.(Messenger); !ok && c != nil {
		return sendReceiveAll(ctx, c, to, src, from, dst)
	}
	if err := Send(ctx, c, to, src); err != nil {
		return err
	}
	return Receive(ctx, c, from, dst)
}

func sendReceiveAll(ctx context.Context, c Comm, to int, src segment.Buffer, from int, dst segment.Buffer) (err error) {
	var send []ranks.Message
	if to != NoRank {
		var message []byte
		message, err = encode(src)
		send, err = []ranks.Message{{Rank: to, Data: message}}, cmp.Or(checkPeer(ctx, c, to), err)
	}
	var in ranks.Inbox
	if err := ranks.Exchange(ctx, c, send, &in, err); err != nil {
		return err
	}
	for _, m := range in.Messages {
		if m.Rank != from {
			return errkind.Errorf(ErrMismatch, "rank %d sent a message to rank %d, which expects none from it in this call", m.Rank, c.Rank())
		}
	}
	switch {
	case from == NoRank:
		return nil
	case len(in.Messages) == 0:
		return errkind.Errorf(ErrMismatch, "rank %d expects a message from rank %d, which sent it none in this call", c.Rank(), from)
	}
	return decode(dst, in.Messages[0].Data, from)
}

func messengerOf(c Comm) (Messenger, error) {
	if c == nil {
		return nil, errNilComm
	}
	m, ok := c.(Messenger)
	if !ok {
		return nil, fmt.Errorf("a %T is no Messenger, so use SendReceive on every rank: %w", c, errors.ErrUnsupported)
	}
	return m, nil
}

// A label describes the values of a message. It follows them, as the name, the
// count in eight bytes, and the length of the name in one.
type label struct {
	name  string // of the basic type that all values have
	count int64
}

const (
	labelSize = 9 // without the name
	mixedName = "mixed"
)

func labelOf(b segment.Buffer) label {
	if b.Count == 0 || b.Type.Size() == 0 {
		return label{name: datatype.Byte.String()}
	}
	l := label{mixedName, b.Count * b.Type.Elements()}
	if basic := b.Type.Basic(); basic != nil {
		l.name = basic.String()
	}
	return l
}

// matches lets bytes stand for any values, as a copy does.
func (l label) matches(other label) bool {
	untyped := datatype.Byte.String()
	return l == other || l.name == untyped || other.name == untyped
}

// packedSize takes the zero Buffer for an empty one.
func packedSize(b segment.Buffer) (int, error) {
	if b.Count == 0 {
		return 0, nil
	}
	if err := b.Check(); err != nil {
		return 0, err
	}
	size, err := b.PackedSize(datatype.Native)
	if err == nil && size > math.MaxInt/2 {
		err = fmt.Errorf("its %d bytes are too many for this machine", size)
	}
	return int(size), err
}

func encode(src segment.Buffer) ([]byte, error) {
	size, err := packedSize(src)
	if err != nil {
		return nil, err
	}
	l := labelOf(src)
	message := make([]byte, size, size+len(l.name)+labelSize+1) // a collective step appends one more
	if size > 0 {
		if _, err := segment.Pack(message, src, 0, datatype.Native); err != nil {
			return nil, err
		}
	}
	message = binary.LittleEndian.AppendUint64(append(message, l.name...), uint64(l.count))
	return append(message, byte(len(l.name))), nil
}

func decode(dst segment.Buffer, message []byte, from int) error {
	size, err := packedSize(dst)
	if err != nil {
		return fmt.Errorf("the buffer for the message from rank %d: %w", from, err)
	}
	nameEnd := len(message) - labelSize
	if nameEnd < 0 || int(message[len(message)-1]) > nameEnd {
		return errkind.Errorf(ErrMismatch, "the message from rank %d is bare bytes, which only the Comm's own Receive method takes", from)
	}
	values := message[:nameEnd-int(message[len(message)-1])]
	sent := label{string(message[len(values):nameEnd]), int64(binary.LittleEndian.Uint64(message[nameEnd:]))}
	wanted := labelOf(dst)
	if len(values) != size || !sent.matches(wanted) {
		return errkind.Errorf(ErrMismatch, "rank %d sent %d %s values in %d bytes, but the buffer takes %d %s values in %d bytes",
			from, sent.count, sent.name, len(values), wanted.count, wanted.name, size)
	}
	if size > 0 {
		_, err = segment.Unpack(dst, values, 0, datatype.Native)
	}
	return err
}
