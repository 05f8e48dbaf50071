//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/testkit/pagecache"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

const combFileMiB = 32

// A comb is count blocks, one every stride bytes.
type comb struct{ count, block, stride int64 }

func across(block, stride int64) comb { return comb{combFileMiB << 20 / stride, block, stride} }

var combs = []comb{
	{1, 4 << 10, 4 << 10}, {1, 16 << 10, 16 << 10}, {1, 64 << 10, 64 << 10}, across(1<<20, 1<<20),
	{8, 8, 64}, {32, 8, 64}, {128, 8, 64},
	across(64, 256), across(64, 1<<10), across(64, 4<<10), across(64, 8<<10), across(64, 16<<10), across(64, 256<<10),
	across(1<<10, 2<<10), across(4<<10, 5<<10), across(16<<10, 17<<10), across(64<<10, 65<<10), across(256<<10, 257<<10),
}

// compareStrategies times each strategy and the planner's choice. A "cold" read
// starts with no page cached, a "first" with all cached but none mapped, and
// "again" repeats it. A "write" is to a new file.
func compareStrategies(ctx context.Context, dir string) error {
	path := filepath.Join(dir, "comb")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	defer table.Flush()
	fmt.Fprint(table, "µs\tblocks\tblock\tstride\tmapped\tvectored\tsieved\tauto\tchose\t\n")
	for _, state := range []string{"cold", "first", "again", "write"} {
		if err := fill(path, combFileMiB); err != nil {
			return err
		}
		for _, c := range combs {
			if !strings.Contains(state, *only) {
				continue
			}
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\t", state, c.count, c.block, c.stride)
			var chosen fileview.Strategy
			for _, s := range []fileview.Strategy{fileview.Mapped, fileview.Vectored, fileview.Sieved, fileview.Auto} {
				best := time.Duration(math.MaxInt64)
				for range *rounds {
					took, err := c.time(ctx, path, state, fileview.WithStrategy(s), fileview.WithReport(func(r fileview.Report) { chosen = r.Strategy }))
					if err != nil {
						return err
					}
					best = min(best, took)
				}
				fmt.Fprintf(table, "%.1f\t", best.Seconds()*1e6)
			}
			fmt.Fprintf(table, "%v\t\n", chosen)
		}
	}
	return nil
}

func (c comb) time(ctx context.Context, path, state string, opts ...fileview.Option) (took time.Duration, err error) {
	switch state {
	case "cold":
		err = pagecache.Evict(path)
	case "write":
		err = os.Remove(path)
	}
	if err != nil {
		return 0, err
	}
	f, err := mmapio.Open(path, mmapio.WithCreate())
	if err != nil {
		return 0, err
	}
	defer f.Close()
	filetype, err := datatype.HVector(c.count, c.block/4, c.stride, datatype.Int32)
	if err != nil {
		return 0, err
	}
	view, err := fileview.New(f, 0, datatype.Int32, filetype, datatype.External32, opts...)
	if err != nil {
		return 0, err
	}
	call, calls := view.ReadAt, 1
	switch state {
	case "again":
		calls = 3
	case "write":
		call = view.WriteAt
	}
	memory := segment.Buffer{Data: combMemory(), Type: datatype.Int32, Count: filetype.Elements()}
	for i := 0; i < calls && err == nil; i++ {
		began := time.Now()
		_, err = call(ctx, memory, 0)
		took = time.Since(began)
	}
	return took, err
}

// combMemory is touched once, so that no timed call pays for its pages.
var combMemory = sync.OnceValue(func() []byte { return bytes.Repeat([]byte{1}, combFileMiB<<20) })
