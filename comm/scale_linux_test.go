package comm

import (
	"context"
	"fmt"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkScale has every rank of a ring pass 1 KiB to its neighbour, again and
// again, and gives the processor time for one message.
func BenchmarkScale(b *testing.B) {
	const messages = 1 << 18
	for _, n := range []int{16, 256, 1024, 4096} {
		b.Run(fmt.Sprintf("neighbour/ranks=%d", n), func(b *testing.B) {
			before := cpuTime(b)
			for b.Loop() {
				require.NoError(b, Run(b.Context(), n, func(ctx context.Context, c Comm) (err error) {
					src, dst := bufferOf(slices.Repeat([]float64{1}, 128)...), bufferOf(make([]float64, 128)...)
					for i := 0; i < messages/n && err == nil; i++ {
						err = SendReceive(ctx, c, (c.Rank()+1)%n, src, (c.Rank()+n-1)%n, dst)
					}
					return err
				}))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(cpuTime(b)-before)/float64(b.N*messages), "cpu-ns/message")
		})
	}
}

// cpuTime returns the nanoseconds that the process has used.
func cpuTime(b *testing.B) int64 {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}
