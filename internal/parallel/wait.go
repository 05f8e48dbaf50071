package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// Wait is [Do] for tasks that mostly wait, as for a network. It runs up to so many
// at once, however few the cores are, and starts them in order.
func Wait(ctx context.Context, n, most int, task func(i int) error) error {
	j := &job{ctx: ctx, task: task}
	j.failed.Store(int64(n))
	var (
		next atomic.Int64
		all  sync.WaitGroup
	)
	for range min(n, most) {
		all.Go(func() {
			for i := next.Add(1) - 1; i < j.failed.Load(); i = next.Add(1) - 1 {
				j.run(i)
			}
		})
	}
	all.Wait()
	return j.err
}
