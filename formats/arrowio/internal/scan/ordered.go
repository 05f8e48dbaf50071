package scan

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// MaxWorkers bounds memory on a machine with many cores: each worker holds a
// batch and its encoded form.
const MaxWorkers = 4

// A Worker turns batches of rows into output, one at a time.
type Worker interface {
	// Prepare reads and encodes the rows first..first+n, beside other workers.
	Prepare(ctx context.Context, first, n int64) error
	// Emit writes what Prepare made. Calls come one at a time, in row order.
	Emit() error
}

// Run passes so many rows, from start on, to workers in batches. It asks for a worker
// by its number, which is below MaxWorkers, and reports how many rows are done after
// each Emit. No goroutine outlives it.
func Run(ctx context.Context, start, rows, batch int64, worker func(int) Worker, progress func(done int64)) error {
	if rows == 0 {
		return ctx.Err()
	}
	// One more than the cores, since a worker idles while it waits for its turn.
	n := int(min((rows-1)/batch+1, MaxWorkers, int64(runtime.GOMAXPROCS(0)+1)))
	turns := make([]chan struct{}, n)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	group, ctx := errgroup.WithContext(ctx)
	for i := range n {
		w := worker(i)
		group.Go(func() error {
			for first := int64(i) * batch; first < rows; first += int64(n) * batch {
				count := min(batch, rows-first)
				if err := step(ctx, w, start+first, count, turns[i]); err != nil {
					return err
				}
				progress(first + count)
				turns[(i+1)%n] <- struct{}{}
			}
			return nil
		})
	}
	return group.Wait()
}

// step holds back a batch's error until its turn, so that the error reported
// is always the one in the earliest row.
func step(ctx context.Context, w Worker, first, n int64, turn <-chan struct{}) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := w.Prepare(ctx, first, n)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-turn:
	}
	if err != nil {
		return err
	}
	return w.Emit()
}
