package writer

import (
	"fmt"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/format/gridded"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/rechunk"
)

// budgetFor returns the memory in which a plan is written. Nobody can make an input's
// chunks smaller, so a budget that nobody chose grows until it can decode one of them.
func budgetFor(plan *gridded.Plan, resources *storage.Resources) int64 {
	var largest int64
	for _, v := range plan.Vars {
		largest = max(largest, inputChunkBytes(v))
	}
	budget := resources.Memory()
	if resources.IsMemoryChosen() || largest > storage.MaxChunkBytes || rechunk.LargestChunk(budget, largest) >= usualChunk {
		return budget
	}
	// A chunk is in memory as it is stored, between two codecs, and as values.
	budget = 3*largest + budget/2
	resources.Note(fmt.Sprintf("a chunk of the input has %s, so the memory budget is raised to %s", display.Bytes(largest), display.Bytes(budget)))
	return budget
}

// inputChunkBytes returns the size of a variable's chunks if one must be decoded
// whole to read any of it, and else 0.
func inputChunkBytes(v *gridded.Var) int64 {
	stored, chunk := v.Array.Variable(), v.Array.ChunkShape()
	if chunk == nil || len(stored.Filters) == 0 {
		return 0
	}
	return product(stored.ElemSize(), chunk)
}
