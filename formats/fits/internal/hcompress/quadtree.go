package hcompress

import (
	"math/bits"
	"slices"
)

// readCoefficients reads the four quadrants of the transform into a tile of
// zeros. The two that hold differences in one direction share a count of planes.
func (d *Decoder) readCoefficients(tile plane, planes [3]byte, src []byte) error {
	top, left := halved(tile.rows, 1), halved(tile.columns, 1)
	bottom, right := tile.rows-top, tile.columns-left
	quadrants := [...]plane{
		tile.part(0, 0, top, left), tile.part(0, left, top, right),
		tile.part(top, 0, bottom, left), tile.part(top, left, bottom, right),
	}
	r := bitReader{data: src}
	for i, quadrant := range quadrants {
		count := planes[(i+1)/2]
		if count > maxPlanes {
			return malformed("has %d bit planes", count)
		}
		for bit := int(count) - 1; bit >= 0; bit-- {
			if err := d.readPlane(&r, quadrant, 1<<bit); err != nil {
				return err
			}
		}
	}
	if r.take(4) != 0 {
		return malformed("lacks the mark that ends its bit planes")
	}
	r.position = (r.position + 7) &^ 7
	for i, x := range tile.values {
		if x != 0 && r.take(1) != 0 {
			tile.values[i] = -x
		}
	}
	return r.check()
}

// The four bits that start a bit plane say how it is written.
const (
	plainPlane    = 0x0
	quadtreePlane = 0xf
)

// readPlane sets one bit in those numbers of q that have it.
func (d *Decoder) readPlane(r *bitReader, q plane, bit int64) error {
	switch r.take(4) {
	case plainPlane:
		for row := 0; row < q.rows; row += 2 {
			for column := 0; column < q.columns; column += 2 {
				q.mark(row, column, r.take(4), bit)
			}
		}
	case quadtreePlane:
		for _, leaf := range d.readQuadtree(r, q.rows, q.columns) {
			q.mark(2*int(leaf.row), 2*int(leaf.column), leaf.quarters, bit)
		}
	default:
		return malformed("has a bit plane of no known kind")
	}
	return r.check()
}

// mark sets a bit in the square of four numbers that starts at a row and a
// column. The bits of quarters, from the top, stand for them in C order.
func (p plane) mark(row, column int, quarters uint8, bit int64) {
	for ; quarters != 0; quarters &= quarters - 1 {
		which := 3 - bits.TrailingZeros8(quarters)
		if r, c := row+which>>1, column+which&1; r < p.rows && c < p.columns {
			p.values[r*p.stride+c] |= bit
		}
	}
}

// A node is a square of a bit plane, and says which of its quarters have a bit set.
type node struct {
	row, column int32 // among the squares of its size
	quarters    uint8
}

// readQuadtree returns the squares of 2 × 2 that have a bit set. Each level has
// a code for every such square, in the reverse of C order.
func (d *Decoder) readQuadtree(r *bitReader, rows, columns int) []node {
	d.nodes = append(d.nodes[:0], node{quarters: r.quarters()})
	for level := bits.Len(uint(max(rows, columns, 1)-1)) - 1; level > 0; level-- {
		height, width := int32(halved(rows, level)), int32(halved(columns, level))
		d.below = d.below[:0]
		for parents := d.nodes; len(parents) > 0; {
			n := slices.IndexFunc(parents, func(p node) bool { return p.row != parents[0].row })
			if n < 0 {
				n = len(parents)
			}
			for half := int32(1); half >= 0; half-- {
				if row := 2*parents[0].row + half; row < height {
					d.readRow(r, parents[:n], row, width)
				}
			}
			parents = parents[n:]
		}
		d.nodes, d.below = d.below, d.nodes
	}
	return d.nodes
}

// readRow reads the codes of those children of parents that lie in one row.
func (d *Decoder) readRow(r *bitReader, parents []node, row, width int32) {
	for _, p := range parents {
		for side := int32(1); side >= 0; side-- {
			if column := 2*p.column + side; column < width && p.quarters&(8>>(row&1<<1|side)) != 0 {
				d.below = append(d.below, node{row, column, r.quarters()})
			}
		}
	}
}

// A bitReader reads from the top of each byte down. Zeros follow its end.
type bitReader struct {
	data     []byte
	position uint64
}

func (r *bitReader) check() error {
	if r.position > 8*uint64(len(r.data)) {
		return malformed("ends before its last pixel")
	}
	return nil
}

// peek returns the next n bits, at most eight.
func (r *bitReader) peek(n uint) uint8 {
	var window uint16
	if at, size := r.position>>3, uint64(len(r.data)); at+1 < size {
		window = uint16(r.data[at])<<8 | uint16(r.data[at+1])
	} else if at < size {
		window = uint16(r.data[at]) << 8
	}
	return uint8(window << (r.position & 7) >> (16 - n))
}

func (r *bitReader) take(n uint) uint8 {
	x := r.peek(n)
	r.position += uint64(n)
	return x
}

const longestCode = 6

// codes has the fixed Huffman code of each set of quarters.
var codes = [16]string{
	"111110", "000", "001", "1000", "010", "1001", "11010", "11011",
	"011", "11100", "1010", "11101", "1011", "11110", "111111", "1100",
}

// decodings says, for the next six bits, which code they start with.
var decodings = func() (table [1 << longestCode]struct{ quarters, length uint8 }) {
	for quarters, code := range codes {
		first, free := 0, longestCode-len(code)
		for _, digit := range code {
			first = first<<1 | int(digit-'0')
		}
		for i := range 1 << free {
			entry := &table[first<<free+i]
			entry.quarters, entry.length = uint8(quarters), uint8(len(code))
		}
	}
	return table
}()

func (r *bitReader) quarters() uint8 {
	entry := decodings[r.peek(longestCode)]
	r.position += uint64(entry.length)
	return entry.quarters
}
