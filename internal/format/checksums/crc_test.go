package checksums

import (
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestUpdateAgreesWithTheStandardLibrary(t *testing.T) {
	source, data := rand.NewChaCha8([32]byte{}), make([]byte, 4500)
	_, _ = source.Read(data)
	for n := range 4400 {
		b, before := data[n%67:][:n], uint32(source.Uint64())
		require.Equal(t, crc32.Update(before, castagnoli(), b), Update(before, b), n)
	}
}

func BenchmarkChunk(b *testing.B) {
	chunk := make([]byte, 4096)
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		Of(chunk)
	}
}
