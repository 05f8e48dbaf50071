package parquetread

import (
	"encoding/binary"
	"errors"
	"math"
)

var errDeltas = errors.New("a page of deltas has an impossible header")

// deltas reads integers in DELTA_BINARY_PACKED (Encodings.md, "Delta Encoding").
// A copy of it goes on from the same place.
type deltas struct {
	data                 []byte // after the current miniblock
	miniblocks, perBlock int    // miniblocks in a block, and values in each of them
	left                 uint64 // deltas after the current miniblock
	last, least          uint64
	atFirst              bool // last is the first value, and has not been given

	widths []byte // of the block's later miniblocks
	packed []byte
	bit    uint64
	width  uint
	ready  int // deltas left in the current miniblock
}

func newDeltas(data []byte) (deltas, error) {
	var header [4]uint64
	for i := range header {
		x, n := binary.Uvarint(data)
		if n <= 0 {
			return deltas{}, errShortPage
		}
		header[i], data = x, data[n:]
	}
	block, miniblocks, count := header[0], header[1], header[2]
	if block == 0 || miniblocks == 0 || block > math.MaxInt32 || miniblocks > block || block%(8*miniblocks) != 0 || count > math.MaxInt32 {
		return deltas{}, errDeltas
	}
	return deltas{
		data: data, miniblocks: int(miniblocks), perBlock: int(block / miniblocks),
		left: max(count, 1) - 1, last: uint64(unzigzag(header[3])), atFirst: count > 0,
	}, nil
}

// advance starts the next miniblock.
func (d *deltas) advance() error {
	if d.left == 0 {
		return errShortPage
	}
	if len(d.widths) == 0 {
		least, n := binary.Uvarint(d.data)
		if n <= 0 || len(d.data)-n < d.miniblocks {
			return errShortPage
		}
		d.least, d.widths, d.data = uint64(unzigzag(least)), d.data[n:][:d.miniblocks], d.data[n+d.miniblocks:]
	}
	d.width, d.widths = uint(d.widths[0]), d.widths[1:]
	count := min(uint64(d.perBlock), d.left)
	switch {
	case d.width > 64:
		return errDeltas
	case count*uint64(d.width) > 8*uint64(len(d.data)):
		return errShortPage
	}
	d.packed, d.bit, d.ready, d.left = d.data, 0, int(count), d.left-count
	d.data = d.data[min(uint64(d.perBlock)*uint64(d.width)/8, uint64(len(d.data))):]
	return nil
}

// read fills dst with the next values. Those of 32 bits are in the low half.
func (d *deltas) read(dst []uint64) error {
	if d.atFirst && len(dst) > 0 {
		dst[0], d.atFirst = d.last, false
		dst = dst[1:]
	}
	for len(dst) > 0 {
		if d.ready == 0 {
			if err := d.advance(); err != nil {
				return err
			}
		}
		part := dst[:min(len(dst), d.ready)]
		unpack(part, d.packed, d.bit, d.width)
		last, least := d.last, d.least
		for i, delta := range part {
			last += least + delta
			part[i] = last
		}
		d.last, d.bit, d.ready = last, d.bit+uint64(len(part))*uint64(d.width), d.ready-len(part)
		dst = dst[len(part):]
	}
	return nil
}

// rest returns the bytes that follow the last value.
func (d deltas) rest() ([]byte, error) {
	for d.left > 0 {
		if err := d.advance(); err != nil {
			return nil, err
		}
	}
	return d.data, nil
}
