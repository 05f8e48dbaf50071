package fileview

import (
	"cmp"
	"fmt"
	"slices"
	"weak"

	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/segment"
)

// A workspace is the memory of one rank in a two-phase call.
type workspace struct {
	send     []ranks.Message
	outgoing []byte // holds the data of send
	inbox    ranks.Inbox

	data   []byte // an aggregator's range of the file
	mask   []byte // 1 where some rank has written data, else 0
	ones   []byte
	blocks []segment.Vector
}

// spareWorkspaces last until the next garbage collection. Beside a large heap
// that is far off, and a series of calls would leave a pile of them resident.
var spareWorkspaces = make(chan weak.Pointer[workspace], 256)

func getWorkspace() *workspace {
	for {
		select {
		case spare := <-spareWorkspaces:
			if w := spare.Value(); w != nil {
				return w
			}
		default:
			return new(workspace)
		}
	}
}

func putWorkspace(w *workspace) {
	select {
	case spareWorkspaces <- weak.Make(w):
	default:
	}
}

// sized returns n bytes, in buf if that is large enough.
func sized(buf []byte, n int64) []byte { return slices.Grow(buf[:0], int(n))[:n] }

// startMessages makes room for at most so many messages, of n bytes in all.
func (w *workspace) startMessages(n int64, messages int) {
	w.send, w.outgoing = w.send[:0], slices.Grow(w.outgoing[:0], int(n)+messages)
}

// addMessage returns the n bytes of a new message, which are followed by the
// spare one that ranks.Exchange wants.
func (w *workspace) addMessage(to int, n int64) []byte {
	start := len(w.outgoing)
	end := start + int(n)
	w.outgoing = w.outgoing[:end+1]
	message := w.outgoing[start : end : end+1]
	w.send = append(w.send, ranks.Message{Rank: to, Data: message})
	return message
}

// messageFrom returns what a rank has sent in the last exchange, which must be n bytes.
func (w *workspace) messageFrom(rank int, n int64) ([]byte, error) {
	var message []byte
	i, found := slices.BinarySearchFunc(w.inbox.Messages, rank, func(m ranks.Message, rank int) int { return cmp.Compare(m.Rank, rank) })
	if found {
		message = w.inbox.Messages[i].Data
	}
	if int64(len(message)) != n {
		return nil, fmt.Errorf("rank %d sent %d bytes where its layout has %d", rank, len(message), n)
	}
	return message, nil
}
