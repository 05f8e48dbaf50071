package filter

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMaxDecodedAdmitsTheLongestRuns(t *testing.T) {
	zeros := make([]byte, 4<<20)
	for _, codec := range []interface {
		Codec
		Encoder
	}{Gzip{Level: 9}, Zstd{}, Blosc{Size: 4}} {
		packed, err := codec.Encode(nil, zeros)
		require.NoError(t, err)
		assert.GreaterOrEqual(t, Pipeline{codec}.MaxDecoded(int64(len(packed)), 0), int64(len(zeros)), "%T", codec)
	}
}

func TestMaxDecodedFollowsThePipeline(t *testing.T) {
	p := Pipeline{Shuffle{4}, LZF{}, Zlib{}, Fletcher32{}}
	assert.Equal(t, int64(10*88*1032), p.MaxDecoded(10, 0))
	assert.Equal(t, int64(10*1032), p.MaxDecoded(10, 1<<1))
	assert.Equal(t, int64(24), Pipeline{&scaleOffset{count: 6, size: 4}, Zlib{}}.MaxDecoded(10, 0))
	assert.Equal(t, int64(math.MaxInt64), Pipeline{Zlib{}, Bzip2{}}.MaxDecoded(10, 0))
}
