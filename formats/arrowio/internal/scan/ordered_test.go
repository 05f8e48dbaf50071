package scan

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A recorder is slowest on the earliest rows, and fails on those from failFrom on.
type recorder struct {
	emitted  *[]int64
	first    int64
	failFrom int64
}

func (r *recorder) Prepare(_ context.Context, first, _ int64) error {
	time.Sleep(time.Duration(100-first) * 20 * time.Microsecond)
	if r.first = first; first >= r.failFrom {
		return fmt.Errorf("row %d", first)
	}
	return nil
}

func (r *recorder) Emit() error {
	*r.emitted = append(*r.emitted, r.first)
	return nil
}

func TestRunKeepsTheOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(32))
	var emitted, done []int64
	workers := 0
	run := func(failFrom int64) error {
		emitted, done, workers = nil, nil, 0
		return Run(t.Context(), 0, 95, 15, func(int) Worker {
			workers++
			return &recorder{emitted: &emitted, failFrom: failFrom}
		}, func(n int64) { done = append(done, n) })
	}
	require.NoError(t, run(100))
	require.Equal(t, []int64{0, 15, 30, 45, 60, 75, 90}, emitted)
	require.Equal(t, []int64{15, 30, 45, 60, 75, 90, 95}, done)
	require.Equal(t, MaxWorkers, workers)

	require.EqualError(t, run(15), "row 15")
	require.Equal(t, []int64{0}, emitted)
}
