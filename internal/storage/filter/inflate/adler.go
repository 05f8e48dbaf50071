package inflate

import "hash/adler32"

// Adler32 returns the checksum of RFC 1950.
func Adler32(data []byte) uint32 {
	// The weighted sum of a run fits in 32 bits.
	const modulus, step, run = 65521, 64, 4096
	if !accelerated {
		return adler32.Checksum(data)
	}
	low, high := uint64(1), uint64(0)
	for len(data) >= step {
		n := min(len(data), run) &^ (step - 1)
		plain, weighted := adlerSums(&data[0], n)
		high = (high + uint64(n)*low + uint64(weighted)) % modulus
		low = (low + uint64(plain)) % modulus
		data = data[n:]
	}
	for _, b := range data {
		low += uint64(b)
		high += low
	}
	return uint32(high%modulus<<16 | low%modulus)
}
