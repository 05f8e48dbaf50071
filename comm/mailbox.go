package comm

import (
	"errors"
	"sync"
)

var errOwnMessage = errors.New("a rank cannot wait for a message from itself: it must send it first")

// A mailbox holds the messages that a goroutine rank has not yet received.
type mailbox struct {
	mu      sync.Mutex
	queues  map[int][][]byte // by sender
	changed chan struct{}    // holds a token if a message may have come
}

func newMailbox() *mailbox { return &mailbox{changed: make(chan struct{}, 1)} }

func (b *mailbox) put(from int, message []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.queues == nil {
		b.queues = map[int][][]byte{}
	}
	b.queues[from] = append(b.queues[from], message)
	select {
	case b.changed <- struct{}{}:
	default:
	}
}

func (b *mailbox) take(from int) (message []byte, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	queue := b.queues[from]
	if len(queue) == 0 {
		return nil, false
	}
	message, queue[0] = queue[0], nil
	b.queues[from] = queue[1:]
	return message, true
}
