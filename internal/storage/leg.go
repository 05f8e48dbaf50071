package storage

import (
	"cmp"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/grid"
)

// A leg is the part of one dimension that a single transfer takes: a run, or
// many short ones that lie close together, such as the rows that a range selects.
type leg struct {
	engine.Level // for several runs, Src is only the dimension's stride
	// offset and origin place its first byte in the source and in memory.
	offset, origin int64
	// srcs and dsts list the elements of several runs in the source's order. They
	// count from offset and origin.
	srcs, dsts []int64
}

// A transfer costs as much to set up as listing longRun elements does, so shorter
// runs share one if a dimension has over manyRuns.
const (
	longRun  = 64
	manyRuns = 8
)

// legsOf cuts a dimension into legs, given the bytes from one index to
// the next in the source and from one position to the next in memory.
func legsOf(x grid.Indices, stride, pitch int64) []leg {
	var legs []leg
	origin := int64(0)
	for runs := x.Runs; len(runs) > 0; {
		n := 1
		if len(x.Runs) > manyRuns {
			n = neighbours(runs, stride)
		}
		s := legOf(runs[0], stride, pitch)
		if n > 1 {
			s = listed(runs[:n], stride, pitch)
		}
		s.origin += origin
		legs, runs, origin = append(legs, s), runs[n:], origin+s.N*pitch
	}
	return legs
}

// neighbours returns how many of the first runs, at least one, are short and lie
// within releaseBytes, so that their pages can be released together.
func neighbours(runs []grid.Run, stride int64) int {
	lo, hi := runs[0].Start, runs[0].Start
	for i, r := range runs {
		lo, hi = min(lo, r.Start, r.Last()), max(hi, r.Start, r.Last())
		if r.N >= longRun || (hi-lo)*stride > releaseBytes {
			return max(i, 1)
		}
	}
	return len(runs)
}

// legOf returns one run. A filetype must ascend, so reversing falls to memory.
func legOf(r grid.Run, stride, pitch int64) leg {
	if r.Step < 0 {
		return leg{Level: engine.Level{N: r.N, Src: -r.Step * stride, Dst: -pitch}, offset: r.Last() * stride, origin: (r.N - 1) * pitch}
	}
	return leg{Level: engine.Level{N: r.N, Src: r.Step * stride, Dst: pitch}, offset: r.Start * stride}
}

func listed(runs []grid.Run, stride, pitch int64) leg {
	type element struct{ index, position int64 }
	var elements []element
	for _, r := range runs {
		for i := range r.N {
			elements = append(elements, element{r.Start + i*r.Step, int64(len(elements))})
		}
	}
	slices.SortFunc(elements, func(a, b element) int { return cmp.Compare(a.index, b.index) })
	n, first := len(elements), elements[0].index
	s := leg{Level: engine.Level{N: int64(n), Src: stride}, offset: first * stride, srcs: make([]int64, n), dsts: make([]int64, n)}
	for i, e := range elements {
		s.srcs[i], s.dsts[i] = (e.index-first)*stride, e.position*pitch
	}
	return s
}

// around returns the datatypes of the leg's two sides, given those of one element.
func (s *leg) around(src, dst *datatype.Type) (outerSrc, outerDst *datatype.Type, err error) {
	if s.srcs != nil {
		outerSrc, err = datatype.HIndexedBlock(1, s.srcs, src)
		if err == nil {
			outerDst, err = datatype.HIndexedBlock(1, s.dsts, dst)
		}
		return outerSrc, outerDst, err
	}
	outerSrc, err = datatype.HVector(s.N, 1, s.Src, src)
	if err == nil {
		outerDst, err = datatype.HVector(s.N, 1, s.Dst, dst)
	}
	return outerSrc, outerDst, err
}
