package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for n := range 60 {
				runs := make([]int, n)
				assert.NoError(t, Do(t.Context(), n, func(i int) error {
					return Do(t.Context(), 2, func(j int) error { // nested jobs must not wait for each other
						if j == 0 {
							runs[i]++
						}
						return nil
					})
				}))
				for _, count := range runs {
					assert.Equal(t, 1, count)
				}
			}
		})
	}
	callers.Wait()
}

func TestTasksRunAtOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for range 200 { // also while helpers of the last job are about to end
		var all sync.WaitGroup
		all.Add(3)
		assert.NoError(t, Do(t.Context(), 3, func(int) error {
			all.Done()
			all.Wait()
			return nil
		}))
	}
}

func TestNestedJobsAddNoWorkersToTheOuter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var running atomic.Int32
	assert.NoError(t, Do(t.Context(), 200, func(int) error {
		defer running.Add(-1)
		if n := running.Add(1); n > 2 {
			return fmt.Errorf("%d tasks at once", n)
		}
		return Do(t.Context(), 2, func(int) error { time.Sleep(50 * time.Microsecond); return nil })
	}))
}

func TestTheFirstFailureWins(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for first := range 100 {
		var before atomic.Int64
		err := Do(t.Context(), 100, func(i int) error {
			if i >= first {
				return fmt.Errorf("task %d", i)
			}
			before.Add(1)
			return nil
		})
		assert.EqualError(t, err, fmt.Sprint("task ", first))
		assert.EqualValues(t, first, before.Load())
	}
}

func TestCancellationStopsTheJob(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var runs atomic.Int64
	err := Do(ctx, 10_000, func(int) error {
		cancel()
		runs.Add(1)
		return nil
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.LessOrEqual(t, int(runs.Load()), runtime.GOMAXPROCS(0))
}
