package checkpoint

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
)

// BenchmarkScale saves and loads one array of 16 MiB on more and more goroutine
// ranks. It gives the processor time of each call, and the peak resident memory of
// the whole process:
//
//	go test -run '^$' -bench Scale -benchtime 3x ./checkpoint ./comm
func BenchmarkScale(b *testing.B) {
	const height, width = 4096, 512
	spreads := map[string]func(c comm.Comm) ItemOption{
		"rows": func(comm.Comm) ItemOption { return WithRows() },
		"boxes": func(c comm.Comm) ItemOption {
			block, err := comm.BlockOf(c, height, width)
			assert.NoError(b, err)
			return WithBox(block.Start, block.Count)
		},
	}
	for _, name := range []string{"rows", "boxes"} {
		for _, ranks := range []int{16, 256, 1024, 4096} {
			b.Run(fmt.Sprintf("%s/ranks=%d", name, ranks), func(b *testing.B) {
				all, path := ramp(0, height*width), tempPath(b)
				items := make([][]Item, ranks)
				require.NoError(b, comm.Run(b.Context(), ranks, func(_ context.Context, c comm.Comm) error {
					own := all[len(all)/ranks*c.Rank():][:len(all)/ranks]
					items[c.Rank()] = []Item{Slice("u", &own, WithShape(height, width), spreads[name](c))}
					return nil
				}))
				seconds, peak := map[string][]float64{}, map[string]float64{}
				measure := func(name string, call func(context.Context, string, []Item, ...Option) error) {
					resetPeak(b)
					used := cpuTime(b)
					require.NoError(b, comm.Run(b.Context(), ranks, func(ctx context.Context, c comm.Comm) error {
						return call(ctx, path, items[c.Rank()], WithComm(c))
					}))
					seconds[name] = append(seconds[name], (cpuTime(b) - used).Seconds())
					peak[name] = max(peak[name], peakMiB(b))
				}
				for b.Loop() {
					measure("save", Save)
					clear(all)
					measure("load", Load)
					require.True(b, slices.Equal(all, ramp(0, len(all))))
				}
				b.ReportMetric(0, "ns/op")
				for name := range seconds {
					b.ReportMetric(medianOf(seconds[name]), name+"-cpu-s")
					b.ReportMetric(peak[name], name+"-MiB")
				}
			})
		}
	}
}
