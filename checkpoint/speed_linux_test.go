package checkpoint

import (
	"context"
	"flag"
	"io"
	"math"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/rawbytes"
)

var benchMiB = flag.Int64("mib", 1024, "size of the benchmark's checkpoints")

type star struct {
	Position, Velocity [3]float64
	ID                 int64
	Mass, Charge       float32
}

// BenchmarkCheckpoint gives the times to save and load as ratios to plain calls
// on as many bytes, and the most resident memory that a call adds to the arrays:
//
//	go test ./checkpoint -run '^$' -bench Checkpoint -benchtime 5x
func BenchmarkCheckpoint(b *testing.B) {
	const width = 10_000
	rows := *benchMiB << 20 / (8 * width) &^ 3
	memory := make([]float64, (rows+4)*(width+4))
	for i := range memory {
		memory[i] = math.Sqrt(float64(i))
	}
	dense := memory[:rows*width]
	quarter := func(values []float64, rank int) *[]float64 {
		own := values[len(values)/4*rank:][:len(values)/4]
		return &own
	}
	stars := rawbytes.As[star](rawbytes.Of(dense))
	interior, err := datatype.Subarray([]int64{rows/2 + 2, width/2 + 2}, []int64{rows / 2, width / 2}, []int64{1, 1}, datatype.OrderC, datatype.Float64)
	require.NoError(b, err)
	spread := func(d datatype.Distribution, py, px int64) ItemOption {
		return WithDarray([]datatype.Distribution{datatype.DistBlock, d}, []int64{0, 0}, []int64{py, px})
	}
	for _, c := range []struct {
		name  string
		ranks int
		item  func(rank int) Item
	}{
		{"slice", 1, func(int) Item { return Slice("u", &dense) }},
		{"structs", 1, func(int) Item { return Slice("stars", &stars) }},
		{"rows", 4, func(rank int) Item { return Slice("u", quarter(dense, rank), WithRows()) }},
		{"blocks", 4, func(rank int) Item {
			return Slice("u", quarter(memory, rank), WithShape(rows, width), spread(datatype.DistBlock, 2, 2), WithMemory(interior))
		}},
		{"cyclic", 4, func(rank int) Item {
			return Slice("u", quarter(dense, rank), WithShape(rows, width), spread(datatype.DistCyclic, 1, 4))
		}},
	} {
		b.Run(c.name, func(b *testing.B) { compareWithPlain(b, rawbytes.Of(dense), c.ranks, c.item) })
	}
	b.Run("zstd", func(b *testing.B) {
		compareWithPlain(b, rawbytes.Of(dense), 1, func(int) Item { return Slice("u", &dense) }, WithCompression())
	})
}

// compareWithPlain reports the median time of each call over the rounds.
func compareWithPlain(b *testing.B, plain []byte, ranks int, item func(rank int) Item, opts ...Option) {
	series, seconds := mustSeries(b, b.TempDir()), map[string][]float64{}
	path := series.Path(0)
	var extra float64
	timed := func(name string, call func() error) {
		before := resetPeak(b)
		began, used := time.Now(), cpuTime(b)
		require.NoError(b, call())
		seconds[name] = append(seconds[name], time.Since(began).Seconds())
		seconds[name+" cpu"] = append(seconds[name+" cpu"], (cpuTime(b) - used).Seconds())
		extra = max(extra, peakMiB(b)-before)
	}
	collective := func(call func(context.Context, string, []Item, ...Option) error) func() error {
		return func() error {
			return comm.Run(b.Context(), ranks, func(ctx context.Context, c comm.Comm) error {
				return call(ctx, path, []Item{item(c.Rank())}, append([]Option{WithComm(c)}, opts...)...)
			})
		}
	}
	resume := func(more ...Option) func() error {
		return collective(func(ctx context.Context, _ string, items []Item, opts ...Option) error {
			_, err := mustSeries(b, series.dir, append(opts, more...)...).Load(ctx, items)
			return err
		})
	}
	for b.Loop() {
		timed("write", func() error { return writeAndSync(path, plain) })
		timed("read", func() error { return readInto(path, plain) })
		require.NoError(b, os.Remove(path))
		timed("save", collective(Save))
		timed("load", collective(Load))
		timed("series", resume())
		timed("one-pass", resume(WithOnePass()))
		timed("verify", func() error { _, err := Verify(b.Context(), path); return err })
		require.NoError(b, os.Remove(path))
	}
	median := func(name string) float64 { return medianOf(seconds[name]) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median("write"), "write-s")
	b.ReportMetric(median("read"), "read-s")
	b.ReportMetric(median("save")/median("write"), "save/write")
	b.ReportMetric(median("load")/median("read"), "load/read")
	b.ReportMetric(median("load cpu")/median("read cpu"), "load/read-cpu")
	b.ReportMetric(median("series")/median("read"), "series/read")
	b.ReportMetric(median("one-pass")/median("read"), "one-pass/read")
	b.ReportMetric(median("one-pass cpu")/median("read cpu"), "one-pass/read-cpu")
	b.ReportMetric(median("verify")/median("read"), "verify/read")
	b.ReportMetric(extra/float64(ranks), "MiB/rank")
}

func medianOf(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func writeAndSync(path string, data []byte) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Sync()
}

func readInto(path string, data []byte) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.ReadFull(f, data)
	return err
}

// resetPeak lowers the peak of resident memory to what is in use, and returns it.
func resetPeak(b *testing.B) float64 {
	debug.FreeOSMemory()
	require.NoError(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	return peakMiB(b)
}

func peakMiB(b *testing.B) float64 {
	kiB, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(readFile(b, "/proc/self/status"))[1]), 64)
	require.NoError(b, err)
	return kiB / 1024
}
