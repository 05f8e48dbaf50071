package inflate

import "encoding/binary"

// The fast loops test their bounds once for a few tokens, and so stop this far
// from the ends of the buffers.
const (
	// inMargin covers the kernel's two reads of 8 bytes.
	inMargin = 16
	// outMargin covers a token, the longest match, and a copy's excess.
	outMargin = maxTokenMatch + maxMatch + maxTokenMatch
	// maxRun bounds the output of one call of the kernel, which cannot be preempted.
	maxRun = 1 << 20
)

// symbols decodes the rest of a block. A fast loop takes all that is usual, and
// stops before anything else, errors included. That is then decoded with care.
func (d *decoder) symbols(t *tables) error {
	inLimit, outLimit := len(d.src)-inMargin, len(d.dst)-outMargin
	for !d.cut() {
		if int(d.position/8) <= inLimit && d.out <= outLimit {
			if d.useKernel {
				limit := d.out + min(outLimit-d.out, maxRun)
				out, position := decodeTokens(&t.steps[0], t.indexBits, &d.dst[0], uintptr(d.out), uintptr(limit), &d.src[0], d.position, uintptr(inLimit))
				d.out, d.position = int(out), position
			} else {
				d.decodeTokensPortable(t, inLimit, outLimit)
			}
		}
		end, err := d.carefulSymbol(t)
		if end || err != nil {
			return err
		}
	}
	return errCut
}

func (d *decoder) decodeTokensPortable(t *tables, inLimit, outLimit int) {
	dst, src, out, position := d.dst, d.src, d.out, d.position
	mask := (uint64(1)<<t.indexBits - 1) & (1<<maxIndexBits - 1)
	for int(position/8) <= inLimit && out <= outLimit {
		window := binary.LittleEndian.Uint64(src[position/8:]) >> (position % 8)
		step, token := t.steps[window&mask], t.tokens[window&mask]
		if step&unusual == literals {
			for i := 0; i < 4 && step&unusual == literals; i++ { // A window holds four indexes.
				binary.LittleEndian.PutUint16(dst[out:], uint16(token))
				out += token.size()
				position += uint64(step & widthMask)
				window >>= step & widthMask
				step, token = t.steps[window&mask], t.tokens[window&mask]
			}
			continue
		}
		length, distance, width := token.size(), token.number(window, step), step&widthMask
		if step&unusual != shortMatch {
			window >>= width
			e := t.distances[window%(1<<distanceBits)]
			if step&unusual == unusual || e == 0 {
				break
			}
			length, distance = distance, e.number(window, uint8(e.size()))
			width += uint8(e.size())
		}
		if distance > out {
			break
		}
		if step&unusual == shortMatch {
			*(*[maxTokenMatch]byte)(dst[out:]) = [maxTokenMatch]byte(dst[out-distance:])
		} else {
			copyMatch(dst[out-distance:out+length], distance)
		}
		out += length
		position += uint64(width)
	}
	d.out, d.position = out, position
}

// copyMatch repeats the first distance bytes of span through the rest of it.
func copyMatch(span []byte, distance int) {
	for done := distance; done < len(span); {
		done += copy(span[done:], span[:done])
	}
}

// carefulSymbol decodes a literal, a match or the end of the block, and tests every bound.
func (d *decoder) carefulSymbol(t *tables) (end bool, err error) {
	symbol, width := t.lengthCode.decode(d.window())
	d.position += uint64(width)
	switch {
	case width == 0 || symbol >= lengthSymbols:
		return false, errSymbol
	case symbol == endOfBlock:
		return true, nil
	case symbol > endOfBlock:
		return false, d.carefulMatch(t, symbol)
	case d.out == len(d.dst):
		return false, ErrFull
	}
	d.dst[d.out] = byte(symbol)
	d.out++
	return false, nil
}

func (d *decoder) carefulMatch(t *tables, symbol int) error {
	length, extra := lengthOf(symbol)
	length += d.take(extra)
	symbol, width := t.distanceCode.decode(d.window())
	d.position += uint64(width)
	if width == 0 || symbol >= distanceSymbols {
		return errSymbol
	}
	distance, extra := distanceOf(symbol)
	distance += d.take(extra)
	if distance > d.out {
		return errDistance
	}
	if length > len(d.dst)-d.out {
		return ErrFull
	}
	copyMatch(d.dst[d.out-distance:d.out+length], distance)
	d.out += length
	return nil
}
