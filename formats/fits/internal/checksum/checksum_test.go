package checksum

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheStandardsExample(t *testing.T) {
	assert.Equal(t, "hcHjjc9ghcEghc9g", Encode(868229149))
}

func TestAnyPiecesMakeTheSumOfTheWords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		var data []byte
		var want uint64
		for range random.IntN(100) {
			word := random.Uint32() | -uint32(random.IntN(2))
			data, want = binary.BigEndian.AppendUint32(data, word), want+uint64(word)
			want = want&Balanced + want>>32
		}
		var s Sum
		for len(data) > 0 {
			n, _ := s.Write(data[:random.IntN(len(data)+1)])
			data = data[n:]
		}
		require.EqualValues(t, want, s.Value())
	}
}
