// Package hcompress decodes the H-compress coding of FITS tiles (FITS 4.0,
// section 10.4.4, and White 1992).
//
// The coder takes a two-dimensional Haar transform, divides its coefficients by
// a scale, and writes their magnitudes one bit plane at a time, as quadtrees.
// The signs come last.
package hcompress

import (
	"encoding/binary"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
)

// The header has a magic number, the rows, columns and scale in 32 bits each,
// the first coefficient in 64, and three counts of bit planes.
const (
	magic      = 0xDD99
	headerSize = 25
	maxPlanes  = 62
)

func malformed(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMalformed, "its HCOMPRESS stream "+format, args...)
}

// A Decoder keeps its buffers from one tile to the next. Its zero value is ready.
type Decoder struct {
	values, spare []int64
	nodes, below  []node
}

// Decode returns a tile's n pixels, which last until the next call. With a scale
// above 1 they are near the original ones, and so may exceed their type's range.
// smooth makes the errors of such a tile less blocky.
func (d *Decoder) Decode(src []byte, n int, smooth bool) ([]int64, error) {
	if len(src) < headerSize || binary.BigEndian.Uint16(src) != magic {
		return nil, malformed("lacks its header")
	}
	field := func(at int) int64 { return int64(int32(binary.BigEndian.Uint32(src[at:]))) }
	rows, columns, scale := field(2), field(6), field(10)
	if rows < 1 || columns < 1 || rows*columns != int64(n) {
		return nil, malformed("has %d × %d pixels, where the tile has %d", columns, rows, n)
	}
	d.values = slices.Grow(d.values[:0], n)[:n]
	clear(d.values)
	tile := plane{d.values, int(rows), int(columns), int(columns)}
	if err := d.readCoefficients(tile, [3]byte(src[22:]), src[headerSize:]); err != nil {
		return nil, err
	}
	d.values[0] = int64(binary.BigEndian.Uint64(src[14:]))
	if scale > 1 {
		for i := range d.values {
			d.values[i] *= scale
		}
	}
	var slack int64
	if smooth {
		slack = scale >> 1
	}
	d.invert(tile, slack)
	return d.values, nil
}

// A plane is a rectangle of numbers, whose rows lie stride apart.
type plane struct {
	values                []int64
	rows, columns, stride int
}

// part returns the rectangle of the given size that starts at a row and a column.
func (p plane) part(row, column, rows, columns int) plane {
	return plane{p.values[min(row*p.stride+column, len(p.values)):], rows, columns, p.stride}
}

// halved returns n divided by 2 so many times, rounded up.
func halved(n, times int) int { return (n + 1<<times - 1) >> times }
