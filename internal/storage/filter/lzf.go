package filter

// LZF is the format of liblzf, which h5py writes.
type LZF struct{ compressor }

// Decode implements [Codec].
func (LZF) Decode(dst, src []byte, _ Range) (int, error) {
	n, err := decodeLZF(dst, src, false)
	if err != nil {
		return 0, damaged("lzf", err)
	}
	return n, nil
}

// bloscLZ is Blosc's own codec: LZF with longer and farther matches.
type bloscLZ struct{ compressor }

func (bloscLZ) Decode(dst, src []byte, _ Range) (int, error) {
	n, err := decodeLZF(dst, src, true)
	if err != nil {
		return 0, damaged("blosclz", err)
	}
	return n, nil
}

// decodeLZF follows control bytes. The top three bits of each are the length of
// a match, or zero before literals. The other five are the high bits of the
// match's distance, or the count of literals.
func decodeLZF(dst, src []byte, blosc bool) (int, error) {
	const longMatch, farMatch = 7, 1<<13 - 1
	out := 0
	for in := 0; in < len(src); {
		length, low := int(src[in]>>5), int(src[in]&31)
		if blosc && in == 0 {
			length = 0 // The first byte's top bits are a version.
		}
		in++
		if length == 0 {
			count := low + 1
			if count > len(src)-in {
				return 0, errCut
			}
			if count > len(dst)-out {
				return 0, ErrTooLong
			}
			copy(dst[out:], src[in:in+count])
			in, out = in+count, out+count
			continue
		}
		for more := length == longMatch; more && in < len(src) && length <= len(dst); in++ {
			length += int(src[in])
			more = blosc && src[in] == 255
		}
		if in == len(src) {
			return 0, errCut
		}
		distance := low<<8 | int(src[in])
		in++
		if blosc && distance == farMatch {
			if len(src)-in < 2 {
				return 0, errCut
			}
			distance += int(src[in])<<8 | int(src[in+1])
			in += 2
		}
		length, distance = length+2, distance+1
		if length > len(dst)-out {
			return 0, ErrTooLong
		}
		if distance > out {
			return 0, errDistance
		}
		// A match may overlap itself, and then each copy doubles what can be copied.
		for from, end := out-distance, out+length; out < end; {
			out += copy(dst[out:end], dst[from:out])
		}
	}
	return out, nil
}
