// Package parallel spreads short tasks over the cores.
//
// Waking a sleeping thread takes as long as copying a few hundred kilobytes, so
// a helper that has finished one job spins briefly for the next before it ends.
// The caller never waits for a helper to start: it takes whatever is left.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// linger is how long an idle helper looks for another job.
const linger = 100 * time.Microsecond

var (
	posted   atomic.Pointer[job] // the job that idle helpers join
	spinning atomic.Int32        // idle helpers
)

// Do calls task for 0 to n-1 on up to GOMAXPROCS goroutines, the caller's among
// them. After a failure it starts no later task but still runs the earlier
// ones, so the error is that of the first task that fails.
func Do(ctx context.Context, n int, task func(i int) error) error {
	return DoAtMost(ctx, n, n, task)
}

// DoAtMost is [Do] on at most so many goroutines, for tasks that each take much memory.
func DoAtMost(ctx context.Context, n, most int, task func(i int) error) error {
	workers := 1
	if min(n, most) > 1 {
		workers = min(n, most, runtime.GOMAXPROCS(0))
	}
	if workers == 1 {
		return serial(ctx, n, task)
	}
	j := &job{ctx: ctx, task: task, lanes: make([]lane, workers)}
	for i := range j.lanes {
		j.lanes[i].next.Store(int64(n) * int64(i) / int64(workers))
		j.lanes[i].end = int64(n) * int64(i+1) / int64(workers)
	}
	j.failed.Store(int64(n))
	j.left.Store(int64(n))
	j.done.Add(1)
	idle := 0
	if posted.CompareAndSwap(nil, j) { // else the idle helpers are another caller's
		idle = int(spinning.Load())
	}
	for range workers - 1 - idle {
		go help(j)
	}
	j.work(0)
	posted.CompareAndSwap(j, nil)
	if !spin(func() bool { return j.left.Load() == 0 }) {
		j.done.Wait()
	}
	return j.err
}

func serial(ctx context.Context, n int, task func(i int) error) error {
	for i := range n {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}

type job struct {
	ctx    context.Context
	task   func(i int) error
	lanes  []lane
	joined atomic.Int32
	left   atomic.Int64 // tasks neither finished nor skipped
	done   sync.WaitGroup

	mu     sync.Mutex
	failed atomic.Int64 // the first task that failed
	err    error
}

// A lane is the tasks that one worker does first. A job that is repeated then
// finds its data in the cache of the same core.
type lane struct {
	next atomic.Int64
	end  int64
	_    [48]byte // a cache line to itself
}

func (j *job) work(home int) {
	var taken int64
	for k := range j.lanes {
		l := &j.lanes[(home+k)%len(j.lanes)]
		for i := l.next.Add(1) - 1; i < l.end; i = l.next.Add(1) - 1 {
			if taken++; i < j.failed.Load() {
				j.run(i)
			}
		}
	}
	if taken > 0 && j.left.Add(-taken) == 0 {
		j.done.Done()
	}
}

func (j *job) run(i int64) {
	err := j.ctx.Err()
	if err == nil {
		err = j.task(int(i))
	}
	if err == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if i < j.failed.Load() {
		j.failed.Store(i)
		j.err = err
	}
}

func help(j *job) {
	for {
		// Helpers left over from nested jobs must not overfill this one.
		if home := int(j.joined.Add(1)); home < len(j.lanes) {
			j.work(home)
		}
		last := j
		another := func() bool {
			j = posted.Load()
			return j != nil && j != last
		}
		spinning.Add(1)
		spin(another)
		spinning.Add(-1)
		// A caller may have counted on this helper until just now.
		if !another() {
			return
		}
	}
}

// spin polls ready for a short while, and lets other goroutines run meanwhile.
func spin(ready func() bool) bool {
	for start := time.Now(); time.Since(start) < linger; runtime.Gosched() {
		for range 2000 {
			if ready() {
				return true
			}
		}
	}
	return false
}
