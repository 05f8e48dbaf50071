package ranks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// patience is how long a cancelled rank waits for the others to reach the same
// step. After that it leaves, which breaks the group for good.
const patience = 2 * time.Second

// A Message is bytes for a rank, or from one.
type Message struct {
	Rank int
	Data []byte
}

// An Inbox holds what one step has delivered, and reuses its memory in the next.
type Inbox struct {
	Messages []Message // in the order of their ranks

	arena []byte   // for a sparse Comm
	dense [][]byte // for any other
}

// A sparse Comm can leave out the messages of an exchange that say nothing new.
type sparse interface {
	// ExchangeSparse is an Exchange, and so pairs with that method on ranks whose
	// Comm is wrapped. Every rank that send does not list is given usual. In the
	// order of the ranks, receive is lent each message but those equal to usual.
	ExchangeSparse(ctx context.Context, usual []byte, send []Message, receive func(from int, data []byte)) error
}

// The last byte of each message holds the kind of step, and what the rest is.
type stepKind byte

const (
	stepAgree stepKind = 0xA0 + iota<<2
	stepExchange
	stepGather
	stepScatter
)

const (
	tagNothing byte = iota
	tagData
	tagFailure
	tagCancelled
	tagMask = 3
)

// A verdict is an error of the whole group that one rank has found.
type verdict struct{ error }

func (v verdict) Unwrap() error { return v.error }

func step(ctx context.Context, c Comm, kind stepKind, send []Message, in *Inbox, own error) error {
	if own == nil {
		own = ctx.Err()
	}
	r := receipt{kind: kind, own: own, comm: c}
	usual, tagged := []byte{byte(kind) + tagNothing}, make([]Message, 0, len(send))
	in.Messages, in.arena = in.Messages[:0], in.arena[:0]
	if own != nil {
		usual, send = append(post(c, own), byte(kind)|tagOf(own)), nil
		r.note(c.Rank(), usual)
	}
	for _, m := range send {
		if m.Rank == c.Rank() {
			in.Messages = append(in.Messages, m)
		} else {
			tagged = append(tagged, Message{m.Rank, append(m.Data, byte(kind)|tagData)})
		}
	}
	patient, stop := outlast(ctx)
	defer stop()
	if err := in.fill(patient, &r, usual, tagged); err != nil {
		if cause := ctx.Err(); cause != nil && !errors.Is(err, cause) {
			return fmt.Errorf("%w: %w", err, cause)
		}
		return err
	}
	slices.SortFunc(in.Messages, func(a, b Message) int { return cmp.Compare(a.Rank, b.Rank) })
	return r.outcome()
}

func tagOf(err error) byte {
	if errors.Is(err, context.Canceled) {
		return tagCancelled
	}
	return tagFailure
}

// fill makes the exchange, and adds the messages that hold data to the inbox.
func (in *Inbox) fill(ctx context.Context, r *receipt, usual []byte, send []Message) error {
	if s, ok := r.comm.(sparse); ok {
		return s.ExchangeSparse(ctx, usual, send, func(from int, message []byte) {
			if r.note(from, message) {
				in.Messages = append(in.Messages, Message{from, in.keep(message[:len(message)-1])})
			}
		})
	}
	all := slices.Repeat([][]byte{usual}, r.comm.Size())
	for _, m := range send {
		all[m.Rank] = m.Data
	}
	if len(in.dense) != len(all) {
		in.dense = make([][]byte, len(all))
	}
	if err := r.comm.Exchange(ctx, all, in.dense); err != nil {
		return err
	}
	for from, message := range in.dense {
		if r.note(from, message) {
			in.Messages = append(in.Messages, Message{from, message[:len(message)-1]})
		}
	}
	return nil
}

// keep copies data into the arena. A full arena stays with the messages in it.
func (in *Inbox) keep(data []byte) []byte {
	if len(data) > cap(in.arena)-len(in.arena) {
		in.arena = make([]byte, 0, cap(in.arena)+max(cap(in.arena), len(data)))
	}
	start := len(in.arena)
	in.arena = append(in.arena, data...)
	return slices.Clip(in.arena[start:])
}

// A receipt works out the result of a step from the tags of its messages.
type receipt struct {
	comm Comm
	kind stepKind
	own  error

	stray   error
	failure Message // with its tag; Data is nil if no rank has failed
}

// note reports whether a message holds data. Of several failures it keeps that of
// the lowest rank. A cancellation is often the effect of another failure, so it
// comes last.
func (r *receipt) note(from int, message []byte) bool {
	if len(message) == 0 || stepKind(message[len(message)-1]&^tagMask) != r.kind {
		if r.stray == nil {
			r.stray = outOfStep(from)
		}
		return false
	}
	tag := message[len(message)-1] & tagMask
	if tag < tagFailure {
		return tag == tagData
	}
	kept := r.failure.Data
	if kept == nil || cmp.Or(cmp.Compare(tag, kept[len(kept)-1]&tagMask), cmp.Compare(from, r.failure.Rank)) < 0 {
		r.failure = Message{from, slices.Clone(message)}
	}
	return false
}

func (r *receipt) outcome() error {
	if r.stray != nil || r.failure.Data == nil {
		return r.stray
	}
	err := r.own
	if r.failure.Rank != r.comm.Rank() {
		err = collect(r.comm, r.failure.Data[:len(r.failure.Data)-1])
	}
	if v, ok := err.(verdict); ok { //nolint:errorlint // a verdict is never wrapped
		return v.error
	}
	if r.comm.Size() > 1 {
		return fmt.Errorf("rank %d: %w", r.failure.Rank, err)
	}
	return err
}

// outlast returns a context that ends a while after ctx does.
func outlast(ctx context.Context) (patient context.Context, stop func()) {
	if ctx.Done() == nil {
		return ctx, func() {}
	}
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unhook := context.AfterFunc(ctx, func() {
		select {
		case <-patient.Done():
		case <-time.After(patience):
			cancel()
		}
	})
	return patient, func() { unhook(); cancel() }
}
