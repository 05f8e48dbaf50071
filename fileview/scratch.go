package fileview

import (
	"weak"

	"github.com/dtio/dtio/segment"
)

// scratchSize is the size of the buffer that a call stages or sieves bytes in.
// It fits a core's second-level cache.
const scratchSize = 512 << 10

// spareScratch keeps no more buffers than have been in use at once. A sync.Pool
// would keep one for each core that a caller has ever run on.
var spareScratch = make(chan *[scratchSize]byte, 32)

func getScratch() *[scratchSize]byte {
	select {
	case scratch := <-spareScratch:
		return scratch
	default:
		return new([scratchSize]byte)
	}
}

func putScratch(scratch *[scratchSize]byte) {
	select {
	case spareScratch <- scratch:
	default:
	}
}

// A workspace is the memory of one rank in a two-phase call.
type workspace struct {
	send, recv [][]byte // by rank
	data       []byte   // an aggregator's range of the file
	mask       []byte   // 1 where some rank has written data, else 0
	ones       []byte
	blocks     []segment.Vector
}

// spareWorkspaces last until the next garbage collection. Beside a large heap
// that is far off, and a series of calls would leave a pile of them resident.
var spareWorkspaces = make(chan weak.Pointer[workspace], 256)

// getWorkspace returns one with empty messages for a group of the given size.
func getWorkspace(ranks int) *workspace {
	for {
		select {
		case spare := <-spareWorkspaces:
			if w := spare.Value(); w != nil && len(w.send) == ranks {
				return w
			}
		default:
			return &workspace{send: make([][]byte, ranks), recv: make([][]byte, ranks)}
		}
	}
}

func putWorkspace(w *workspace, rank int) {
	w.recv[rank] = nil // it shares memory with send[rank]
	for i := range w.send {
		w.send[i] = w.send[i][:0]
	}
	select {
	case spareWorkspaces <- weak.Make(w):
	default:
	}
}
