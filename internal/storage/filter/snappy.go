package filter

import "github.com/klauspost/compress/snappy"

// Snappy is one block of Snappy, without the framing of its streams.
type Snappy struct{ compressor }

// Decode implements [Codec].
func (Snappy) Decode(dst, src []byte, _ Range) (int, error) {
	n, err := snappy.DecodedLen(src)
	if err == nil && n > len(dst) {
		return 0, damaged("snappy", ErrTooLong)
	}
	if err == nil {
		_, err = snappy.Decode(dst[:n:n], src)
	}
	if err != nil {
		return 0, damagedf("snappy", "the block is damaged")
	}
	return n, nil
}
