package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/dtio/dtio/internal/storage"
)

// leastGarbage is made between two collections. A small job never makes so much,
// and one that opens many files would otherwise spend a quarter of its time collecting.
const leastGarbage = 16 << 20

// paceCollector sets when garbage is collected. A conversion's heap is a few large
// buffers without pointers. Collecting it early costs little, and keeps garbage from
// doubling the resident memory.
func paceCollector(converting bool) {
	percent := uint64(100)
	if converting {
		percent = 25
	}
	var pace func(struct{})
	pace = func(struct{}) {
		const leastHeap = 4 << 20 // which the runtime scales by the percentage too
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(max(percent, 100*leastGarbage/max(live[0].Value.Uint64(), leastHeap))))
		runtime.AddCleanup(new([64]byte), pace, struct{}{}) // after the next collection
	}
	pace(struct{}{})
}

// limitGarbage keeps the process near a budget for buffers. Each core pools the
// buffers of the last chunk that it decoded, and only collections free those.
func limitGarbage(budget int64) {
	budget = min(max(budget, storage.DefaultMemory), math.MaxInt64/2)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), budget+budget/4))
}
