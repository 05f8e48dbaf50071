package formats

import "github.com/dtio/dtio/internal/model"

// An Index chooses along one dimension, for [Array.Pick]. The zero Index takes all.
type Index struct{ term model.Term }

// At takes one index and drops the dimension. A negative index counts from the end.
func At(index int64) Index { return Index{model.Term{Start: &index, Single: true}} }

// Range takes the indices from start up to, but without, stop. As in numpy, a
// negative bound counts from the end, and one beyond the end stops there.
func Range(start, stop int64) Index { return Index{model.Term{Start: &start, Stop: &stop}} }

// From takes the indices from start to the end.
func From(start int64) Index { return Index{model.Term{Start: &start}} }

// All takes every index.
func All() Index { return Index{} }

// Step takes every n'th index of a range. A negative n goes backwards, so
// All().Step(-1) reverses a dimension.
func (x Index) Step(n int64) Index {
	x.term.Step = &n
	return x
}

// Pick is [Array.Slice] with numbers in place of text. It takes an Index for each
// of the first dimensions, and all of the later ones:
//
//	a.Pick(formats.At(0), formats.Range(10, 20).Step(2)) // a.Slice("0,10:20:2")
func (a *Array) Pick(indices ...Index) (*Array, error) {
	terms := make([]model.Term, len(indices))
	for i, x := range indices {
		terms[i] = x.term
	}
	return exportArray(a.model().Pick(terms))
}

// ChunkShape returns the shape of the chunks in which the file stores the array,
// or nil if it has none. A chunk costs as much to read in part as whole.
func (a *Array) ChunkShape() []int64 { return a.model().ChunkShape() }
