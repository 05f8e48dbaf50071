package checkpoint

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/format/checksums"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func TestChecksumIsCRC32C(t *testing.T) {
	assert.Equal(t, uint32(0xe3069283), checksums.Of([]byte("123456789")))
}

func TestSharesAddUpToTheChecksum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		chunk := shared.Pattern(r.Int64N(70_000))
		size := int64(len(chunk))
		edges, sum := randomEdges(r, size, 1+r.IntN(6)), checksumOfZeros(size)
		for i, end := range edges[1:] {
			sum ^= share(chunk[edges[i]:end], size-end)
		}
		require.Equal(t, checksums.Of(chunk), sum)
	}
}
