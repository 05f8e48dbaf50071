// Package ranks builds the steps of collective calls on comm.Comm. In each step
// every rank says whether it has failed, and all return the same error if any
// has. A rank that fails must therefore still take the next step, and pass its
// error to it. A context that has ended counts as such a failure, and leaves
// the group fit for further steps, such as cleaning up.
//
// No step has every rank hear from every other, so among goroutines a step costs
// each rank only as much as its own messages.
package ranks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A Comm is a comm.Comm. It is declared again because package comm uses this one.
type Comm interface {
	Rank() int
	Size() int
	Exchange(ctx context.Context, send, recv [][]byte) error
}

// ErrOutOfStep says that the ranks are not all in the same collective call.
var ErrOutOfStep = errors.New("all ranks must make the same calls in the same order")

func outOfStep(rank int) error {
	return fmt.Errorf("rank %d is in another collective call: %w", rank, ErrOutOfStep)
}

// Agree returns nil on every rank if err is nil on every rank, and otherwise
// the same error on all. It is also a barrier.
func Agree(ctx context.Context, c Comm, err error) error {
	return step(ctx, c, stepAgree, nil, new(Inbox), err)
}

// Exchange is Agree, and also delivers the messages, of which there is at most
// one for each rank. It appends a byte to each, so spare
// capacity there is overwritten, and saves a copy. A rank's message to itself is
// not copied at all.
func Exchange(ctx context.Context, c Comm, send []Message, in *Inbox, err error) error {
	return step(ctx, c, stepExchange, send, in, err)
}

// Gather is Agree, and also gives rank 0 the message of every rank. It treats
// the message as Exchange does.
func Gather(ctx context.Context, c Comm, message []byte, err error) ([]Message, error) {
	var in Inbox
	if err := step(ctx, c, stepGather, []Message{{0, message}}, &in, err); err != nil {
		return nil, err
	}
	return in.Messages, nil
}

// Broadcast is Agree, and also returns the message of the rank root.
func Broadcast(ctx context.Context, c Comm, root int, message []byte, err error) ([]byte, error) {
	var send []Message
	if c.Rank() == root {
		send = toAll(c, message)
	}
	return scatter(ctx, c, send, err)
}

func toAll(c Comm, message []byte) []Message {
	// The spare byte lets all messages share one copy once they are tagged.
	message = append(make([]byte, 0, len(message)+1), message...)
	send := make([]Message, c.Size())
	for rank := range send {
		send[rank] = Message{rank, message}
	}
	return send
}

// scatter has one rank send a message to each.
func scatter(ctx context.Context, c Comm, send []Message, err error) ([]byte, error) {
	var in Inbox
	if err := step(ctx, c, stepScatter, send, &in, err); err != nil {
		return nil, err
	}
	if len(in.Messages) != 1 {
		return nil, fmt.Errorf("%d ranks take themselves for the root: %w", len(in.Messages), ErrOutOfStep)
	}
	return in.Messages[0].Data, nil
}

// Decide is Agree, and also has rank 0 call decide with the question of every
// rank. Each rank returns its answer: decide gives one for each rank, or one for
// all. An error of decide is the group's, and so names no rank.
//
// Questions and answers travel as JSON, so text that may not be UTF-8, such as a
// path, must be a []byte.
func Decide[Q, A any](ctx context.Context, c Comm, question Q, err error, decide func(all []Q) ([]A, error)) (answer A, _ error) {
	// The type's name goes first, since JSON would take some other calls' questions for a Q.
	kind := fmt.Appendf(nil, "%T ", question)
	var text []byte
	if err == nil {
		text, err = json.Marshal(question)
	}
	messages, err := Gather(ctx, c, slices.Concat(kind, text), err)
	if err != nil {
		return answer, err
	}
	var send []Message
	if c.Rank() == 0 {
		send, err = answerAll(c, kind, messages, decide)
	}
	if err != nil {
		err = verdict{err}
	}
	text, err = scatter(ctx, c, send, err)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(text, &answer)
	return answer, err
}

func answerAll[Q, A any](c Comm, kind []byte, messages []Message, decide func([]Q) ([]A, error)) ([]Message, error) {
	questions := make([]Q, len(messages))
	for rank, m := range messages {
		text, ok := bytes.CutPrefix(m.Data, kind)
		if !ok || json.Unmarshal(text, &questions[rank]) != nil {
			return nil, outOfStep(rank)
		}
	}
	answers, err := decide(questions)
	if err != nil {
		return nil, err
	}
	send := make([]Message, len(answers))
	for rank, answer := range answers {
		text, err := json.Marshal(answer)
		if err != nil {
			return nil, err
		}
		send[rank] = Message{rank, text}
	}
	if len(send) == 1 {
		return toAll(c, send[0].Data), nil
	}
	return send, nil
}
