package ranks

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// A board is a Comm whose ranks share memory, and so can share error values.
type board interface {
	PostError(err error) (ticket int)
	PostedError(ticket int) error
}

// post returns a ticket plus one, or 0, then whether the error is a verdict, and
// then the encoded error. Both the ticket and the text travel, since a wrapper may
// hide the board from some of the ranks.
func post(c Comm, err error) []byte {
	ticket := 0
	if b, ok := c.(board); ok {
		ticket = b.PostError(err) + 1
	}
	message := binary.AppendUvarint(nil, uint64(ticket))
	if _, ok := err.(verdict); ok { //nolint:errorlint // a verdict is never wrapped
		return append(append(message, 1), EncodeError(err)...)
	}
	return append(append(message, 0), EncodeError(err)...)
}

func collect(c Comm, message []byte) error {
	ticket, n := binary.Uvarint(message)
	if n <= 0 || n == len(message) {
		return ErrOutOfStep
	}
	if b, ok := c.(board); ok && ticket > 0 {
		return b.PostedError(int(ticket - 1))
	}
	err := DecodeError(message[n+1:])
	if message[n] == 1 {
		return verdict{err}
	}
	return err
}

// impliedKinds are matched by Is methods, so a chain need not hold them.
var impliedKinds = []error{
	fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, errors.ErrUnsupported,
	context.Canceled, context.DeadlineExceeded,
}

// EncodeError prepares err for another process: its text, and that of every
// error that it wraps.
func EncodeError(err error) []byte {
	texts := appendChain(nil, err)
	for _, kind := range impliedKinds {
		if errors.Is(err, kind) {
			texts = append(texts, kind.Error())
		}
	}
	return []byte(strings.Join(texts, "\x00"))
}

func appendChain(texts []string, err error) []string {
	if err == nil {
		return texts
	}
	texts = append(texts, strings.ReplaceAll(err.Error(), "\x00", `\0`))
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			texts = appendChain(texts, inner)
		}
	}
	return appendChain(texts, errors.Unwrap(err))
}

// DecodeError returns an error with the text of the encoded one. errors.Is
// matches it with the same sentinel values, which it knows by their text.
func DecodeError(message []byte) error {
	return &remoteError{strings.Split(string(message), "\x00")}
}

type remoteError struct{ chain []string }

func (e *remoteError) Error() string        { return e.chain[0] }
func (e *remoteError) Is(target error) bool { return slices.Contains(e.chain, target.Error()) }
