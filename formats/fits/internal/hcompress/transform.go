package hcompress

import (
	"math/bits"
	"slices"
)

// invert undoes the transform, from the coarsest level to the finest. At each,
// the tile's first corner holds sums and, beside and below them, differences.
// Smoothing may move a difference by up to slack.
func (d *Decoder) invert(tile plane, slack int64) {
	levels := bits.Len(uint(max(tile.rows, tile.columns) - 1))
	if levels == 0 {
		return
	}
	tile.values[0] = roundTo(tile.values[0], 2<<levels)
	for level := levels - 1; level >= 0; level-- {
		corner := tile.part(0, 0, halved(tile.rows, level), halved(tile.columns, level))
		d.interleave(corner)
		if slack > 0 {
			corner.smooth(slack)
		}
		corner.expand(level)
	}
}

// roundTo rounds to a multiple of a power of two, with halves away from zero.
func roundTo(x, unit int64) int64 {
	if x < 0 && unit > 1 {
		x--
	}
	return (x + unit>>1) & -unit
}

// towardZero takes an amount from the magnitude of x, for which 0 is positive.
func towardZero(x, amount int64) int64 {
	if x < 0 {
		return x + amount
	}
	return x - amount
}

// interleave moves the first half of the rows and of the columns to the even
// places, so that each square of four holds a sum and its three differences.
func (d *Decoder) interleave(p plane) {
	d.spare = slices.Grow(d.spare[:0], p.rows*p.columns)
	for row := range p.rows {
		d.spare = append(d.spare, p.values[row*p.stride:][:p.columns]...)
	}
	top, left := halved(p.rows, 1), halved(p.columns, 1)
	for row := range p.rows {
		from, to := d.spare[(row>>1+row&1*top)*p.columns:][:p.columns], p.values[row*p.stride:]
		for i, x := range from[:left] {
			to[2*i] = x
		}
		for i, x := range from[left:] {
			to[2*i+1] = x
		}
	}
}

// expand turns each square's sum and differences into the four sums of the next
// level, which at level 0 are pixels. The coder drops the low bits that follow
// from the others, since all four coefficients have the same parity.
func (p plane) expand(level int) {
	unit, shift := int64(1)<<level, 1
	if level == 0 {
		shift = 2
	}
	pair := func(first, second *int64) {
		slope := roundTo(*second, 2*unit)
		sum := towardZero(*first, slope&(2*unit))
		*first, *second = (sum-slope)>>shift, (sum+slope)>>shift
	}
	last := p.columns - 1
	for row := 0; row+1 < p.rows; row += 2 {
		upper, lower := p.values[row*p.stride:][:p.columns], p.values[(row+1)*p.stride:][:p.columns]
		for i := 0; i < last; i += 2 {
			twist := roundTo(lower[i+1], unit)
			low := twist & unit
			down := towardZero(roundTo(lower[i], 2*unit), low)
			across := towardZero(roundTo(upper[i+1], 2*unit), low)
			sum, next := upper[i], (twist^down^across)&(2*unit)
			if low == 0 {
				sum = towardZero(sum, next)
			} else {
				sum += low - next
			}
			upper[i], upper[i+1] = (sum-down-across+twist)>>shift, (sum-down+across-twist)>>shift
			lower[i], lower[i+1] = (sum+down-across-twist)>>shift, (sum+down+across+twist)>>shift
		}
		if last%2 == 0 {
			pair(&upper[last], &lower[last])
		}
	}
	if p.rows%2 == 0 {
		return
	}
	edge := p.values[(p.rows-1)*p.stride:]
	for i := 0; i < last; i += 2 {
		pair(&edge[i], &edge[i+1])
	}
	if last%2 == 0 {
		edge[last] >>= shift
	}
}

// smooth moves each difference toward what the neighbouring sums suggest, as far
// as the result stays monotonic. Squares at the edges lack a neighbour, and stay.
func (p plane) smooth(slack int64) {
	for row := 0; row < p.rows; row += 2 {
		for column := 0; column < p.columns; column += 2 {
			at := row*p.stride + column
			innerRow, innerColumn := row > 0 && row+2 < p.rows, column > 0 && column+2 < p.columns
			if innerRow {
				p.smoothSlope(at, p.stride, slack)
			}
			if innerColumn {
				p.smoothSlope(at, 1, slack)
			}
			if innerRow && innerColumn {
				p.smoothTwist(at, slack)
			}
		}
	}
}

// smoothSlope adjusts the difference that lies one step after the sum at a place.
func (p plane) smoothSlope(at, step int, slack int64) {
	v := p.values
	before, after := v[at]-v[at-2*step], v[at+2*step]-v[at]
	least, most := 4*min(max(before, after), 0), 4*max(min(before, after), 0)
	nudge(&v[at+step], before+after, least, most, 8, slack)
}

func (p plane) smoothTwist(at int, slack int64) {
	v, sum := p.values, p.values[at]
	down, across := 2*v[at+p.stride], 2*v[at+1]
	above, below := at-2*p.stride, at+2*p.stride
	// Each diagonal neighbour asks for a rise, of which the slopes give a part.
	rises := [4]int64{v[below+2] - sum, sum - v[below-2], sum - v[above+2], v[above-2] - sum}
	slopes := [4]int64{-down - across, down - across, across - down, down + across}
	least, most := min(rises[0], 0)+slopes[0], max(rises[0], 0)+slopes[0]
	wanted := rises[0]
	for i := 1; i < len(rises); i++ {
		least, most = max(least, min(rises[i], 0)+slopes[i]), min(most, max(rises[i], 0)+slopes[i])
		wanted += rises[i]
	}
	nudge(&v[at+p.stride+1], wanted, 16*least, 16*most, 64, slack)
}

// nudge moves x toward wanted/factor, once wanted is between least and most.
func nudge(x *int64, wanted, least, most, factor, slack int64) {
	if least < most {
		change := (min(max(wanted, least), most) - *x*factor) / factor
		*x += min(max(change, -slack), slack)
	}
}
