package storage

import (
	"math/rand/v2"
	"testing"

	"github.com/dtio/dtio/internal/rawbytes"
)

func TestCellsAreMoreDimensions(t *testing.T) {
	values := make([]int64, 4*5*2*3)
	for i := range values {
		values[i] = int64(i)
	}
	records := &Memory{Block: Block{Data: rawbytes.Of(values)}, Shape: []int64{4, 5}, Size: 2 * 3 * 8}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		requireSlicesAgree(t, rng, Cells(records, []int64{2, 3}, 8), []int64{4, 5, 2, 3}, values)
	}
}
