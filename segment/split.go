package segment

import (
	"context"
	"errors"
	"runtime"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/fault"
	"github.com/dtio/dtio/internal/parallel"
)

// ErrFault marks memory that could not be read or written, such as the mapping
// of a file that has been truncated.
var ErrFault = fault.Err

// All sizes are bytes of the packed stream.
const (
	minSplit      = 256 << 10 // below this, other cores cost more than they give
	minTask       = 32 << 10
	maxTask       = 4 << 20 // bounds the wait for a cancellation or the garbage collector
	tasksEachCore = 8       // enough that a slow core's share can be taken over
)

// A shortfall is the failure of one task of a split range.
type shortfall struct {
	error
	moved int64
}

// split calls move on all cores for pieces of the n bytes from first on, cut
// where the plan allows. It returns the bytes before the first failure.
func split(ctx context.Context, plan *engine.Plan, first, n int64, move func(from, to int64) (int64, error)) (int64, error) {
	size := int64(maxTask)
	if cores := int64(runtime.GOMAXPROCS(0)); cores > 1 {
		size = min(max(n/(cores*tasksEachCore), minTask), maxTask)
	}
	size = (size + plan.Grain - 1) / plan.Grain * plan.Grain
	// Cuts lie at multiples of size in the whole stream, where tiles start.
	skip := first % size
	cut := func(i int) int64 {
		if at := int64(i)*size - skip; i > 0 && at < n {
			return max(plan.Floor(first+at)-first, 0)
		}
		return min(int64(i), 1) * n
	}
	err := parallel.Do(ctx, int((n+skip-1)/size+1), func(i int) error {
		from, to := cut(i), cut(i+1)
		if from == to {
			return nil
		}
		if moved, err := fault.Guard(func() (int64, error) { return move(from, to) }); err != nil {
			return shortfall{err, from + moved}
		}
		return nil
	})
	if s, ok := errors.AsType[shortfall](err); ok {
		return s.moved, s.error
	}
	if err != nil {
		return 0, err
	}
	return n, nil
}

func runSplit(ctx context.Context, t engine.Transfer, stream []byte, first int64) (int, error) {
	t.Total = int64(len(stream))
	n, err := split(ctx, t.Plan, first, int64(len(stream)), func(from, to int64) (int64, error) {
		n, err := t.Run(stream[from:to], first+from)
		return int64(n), err
	})
	return int(n), err
}

// locate gives a range error the index of the element at byte pos of b's stream in rep.
func (b *Buffer) locate(err error, pos int64, rep datatype.Rep) error {
	if bad, ok := errors.AsType[*external32.RangeError](err); ok {
		bad.Index, _ = b.Type.ElementsIn(pos, rep)
	}
	return err
}
