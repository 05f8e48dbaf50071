package storage

import "slices"

// A train is plain chunks that lie back to back in the file and side by side in the
// array, and of which a read wants the same part. It is fetched and copied as one
// chunk with one more dimension, which spares small chunks most of their cost.

// couple makes a train of a wanted chunk and those that follow it in hand. A train
// has at most most bytes, with no more than gap unwanted bytes between its chunks.
func (r *chunkedRead) couple(first *wanted, gap, most int64) {
	ref := &r.refs[first.ref]
	if !ref.Plain || first.len() == 0 || ref.Length-first.len() > gap {
		return
	}
	for next := first.ref + 1; next < len(r.refs) && first.len()+ref.Length <= most && r.follows(next); next++ {
		first.hi += ref.Length
		first.followers++
	}
}

// follows reports whether chunk i in hand continues a train that ends with the one before it.
func (r *chunkedRead) follows(i int) bool {
	last, next, dim := &r.refs[i-1], &r.refs[i], r.along
	if next.Absent || !next.Plain || next.Length != last.Length || next.Offset-last.Offset != last.Length ||
		next.Offset+next.Length < 0 || next.Key != last.Key || !slices.Equal(next.Cell[:dim], last.Cell[:dim]) {
		return false
	}
	lastPieces, nextPieces := r.overlap(i - 1)[dim], r.overlap(i)[dim]
	if len(lastPieces) > 1 || len(nextPieces) > 1 {
		return false
	}
	lastStart, lastLength := r.extent(dim, last.Cell[dim])
	nextStart, nextLength := r.extent(dim, next.Cell[dim])
	a, b := &lastPieces[0], &nextPieces[0]
	return nextLength == lastLength && b.Start-nextStart == a.Start-lastStart && b.Step == a.Step && b.N == a.N && b.Position == a.Position+a.N
}
