package blob

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/parallel"
)

// Each calls task for 0 to n-1, where each task makes a few calls to a store: on
// every core if the store is local, and many at once if each is a round trip.
func Each(ctx context.Context, store Store, n int, task func(ctx context.Context, i int) error) error {
	const inFlight = 64
	if !IsRemote(store) {
		return parallel.Do(ctx, n, func(i int) error { return task(ctx, i) })
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return task(running, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
