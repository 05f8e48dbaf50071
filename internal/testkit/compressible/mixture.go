// Package compressible makes data that takes compressors down all their paths.
package compressible

import (
	"math/bits"
	"math/rand/v2"
)

// Mixture returns n bytes: stretches of literals from alphabets of all sizes and
// skews, with matches of all lengths and distances.
func Mixture(rng *rand.Rand, n int) []byte {
	data := []byte{0}
	for len(data) < n {
		alphabet, longest, farthest := 1<<rng.IntN(9), 4<<rng.IntN(8), 2<<rng.IntN(15)
		matches, skewed := rng.Float64()*rng.Float64(), rng.IntN(3) == 0
		for end := len(data) + rng.IntN(n); len(data) < end; {
			switch {
			case rng.Float64() < matches:
				distance := 1 + rng.IntN(min(len(data), farthest))
				for range 3 + rng.IntN(longest) {
					data = append(data, data[len(data)-distance])
				}
			case skewed:
				data = append(data, byte(8*bits.TrailingZeros32(rng.Uint32())+rng.IntN(8)))
			default:
				data = append(data, byte(rng.IntN(alphabet)))
			}
		}
	}
	return data[:n]
}
