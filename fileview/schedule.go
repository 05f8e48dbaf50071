package fileview

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// pooledBlock is the mean block length below which ranks gain by pooling.
	pooledBlock = 32 << 10

	// fewSharers can each map the same pages of a local file in less time than
	// it takes them to exchange their data.
	fewSharers = 16
)

// A schedule is how rank 0 has decided that a collective call is to run.
type schedule struct {
	Pooled      bool
	Aggregators int
	Stripe      int64
	Lo, Hi      int64 // the span of all ranks' data
	Sparse      bool  // most of the span holds none
}

// schedule runs on rank 0, whose settings count.
func (v *View) schedule(requests []request) ([]schedule, error) {
	for rank, r := range requests {
		if r.Writing != requests[0].Writing {
			return nil, fmt.Errorf("ranks 0 and %d are in different collective calls", rank)
		}
	}
	busy := slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return r.N == 0 })
	slices.SortFunc(busy, func(a, b request) int { return cmp.Compare(a.Lo, b.Lo) })
	if len(busy) == 0 || !worthPooling(requests, busy) {
		return []schedule{{}}, nil
	}
	s := schedule{Pooled: true, Aggregators: min(v.aggregators, len(requests)), Lo: busy[0].Lo}
	var data float64
	for _, r := range busy {
		s.Hi, data = max(s.Hi, r.Hi), data+float64(r.N)
	}
	s.Sparse = 4*data < float64(s.Hi-s.Lo)
	// The stripe is shortened where several ranks ask for the same bytes, so that
	// an aggregator's messages together stay near the length that was set.
	stripe, unit := v.alignedStripe()
	s.Stripe = max(stripe/max(int64(depthOf(busy)), 1), 1)
	if s.Stripe > unit {
		s.Stripe -= s.Stripe % unit
	}
	return []schedule{s}, nil
}

// worthPooling is also given the requests that hold data, in the order of the
// file. Pooling pays where short blocks of different ranks interleave, and
// together fill much of their span.
func worthPooling(requests, busy []request) bool {
	if slices.ContainsFunc(requests, func(r request) bool { return r.Alone }) {
		return false
	}
	if slices.ContainsFunc(requests, func(r request) bool { return r.Strategy == TwoPhase }) {
		return true
	}
	var data, blocks, spans, covered float64
	var hi int64
	interleaved := false
	for _, r := range busy {
		interleaved = interleaved || r.Lo < hi && r.Blocks > 1
		data, blocks, spans = data+float64(r.N), blocks+float64(r.Blocks), spans+float64(r.Hi-r.Lo)
		covered += float64(max(r.Hi-max(r.Lo, hi), 0))
		hi = max(hi, r.Hi)
	}
	if !slices.ContainsFunc(busy, func(r request) bool { return !r.Local }) && spans <= fewSharers*covered {
		return false
	}
	return interleaved && data < pooledBlock*blocks && 2*data >= covered
}

// depthOf estimates how many ranks ask for one byte, at the place where most do.
func depthOf(busy []request) (deepest float64) {
	type edge struct {
		at     int64
		change float64
	}
	edges := make([]edge, 0, 2*len(busy))
	for _, r := range busy {
		density := float64(r.N) / float64(r.Hi-r.Lo)
		edges = append(edges, edge{r.Lo, density}, edge{r.Hi, -density})
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.change, b.change)) })
	var depth float64
	for _, e := range edges {
		depth += e.change
		deepest = max(deepest, depth)
	}
	return deepest
}
