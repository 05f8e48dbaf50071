package fileview

import (
	"errors"
	"fmt"

	"github.com/dtio/dtio/internal/disk"
	"github.com/dtio/dtio/segment"
)

// The planner's thresholds, in bytes. docs/views.md has their measurements.
const (
	// callCost is about as many cached bytes as a read copies in the time that
	// one more call takes. A hole shorter than this is cheaper read than skipped.
	callCost = 4 << 10

	// smallSpan is the longest range that is read with a single call even where
	// it could be mapped: the call is cheaper than a page's first touch.
	smallSpan = 16 << 10

	// longBlock is the mean block length from which a call for each block writes
	// faster than a mapping does.
	longBlock = 512 << 10

	// fewBlocks can be written one by one in the time that it takes to map.
	fewBlocks = 16

	page = 4 << 10
)

// A plan describes one range of a view, and how to move it.
type plan struct {
	first int64
	piece
	blocks    int64
	scattered bool // most holes are longer than callCost
	sparse    bool // most pages of the span hold none of the data
	strategy  Strategy
}

// survey describes a range from a sample of its blocks.
func (l *layout) survey(first, n int64) (p plan, err error) {
	p.first, p.n = first, n
	p.lo, p.hi, err = l.span(first, n)
	if err != nil {
		return p, err
	}
	tiles := l.upTo(first + n)
	p.blocks, err = tiles.CountVectors(first, n)
	if err != nil || p.blocks < 2 || p.span() <= smallSpan {
		return p, err
	}
	var sample [16]segment.Vector
	var holes, long, passed int64
	for part := range int64(4) {
		skip := n / 4 * part
		count, _, err := tiles.Vectors(sample[:], first+skip, n-skip)
		if err != nil {
			return p, err
		}
		for i := 1; i < count; i++ {
			hole := max(sample[i].Offset-sample[i-1].Offset-sample[i-1].Length, 0)
			holes++
			passed += min(hole, page)
			if hole > callCost {
				long++
			}
		}
	}
	p.scattered = 2*long > holes
	touched := float64(n) + float64(p.blocks)*float64(passed)/float64(holes)
	p.sparse = 4*touched < float64(p.span())
	return p, nil
}

// readPlan keeps its result, since programs often repeat a read.
func (t *transfer) readPlan() (*plan, error) {
	if p := t.lastPlan.Load(); p != nil && p.first == t.first && p.n == t.n {
		return p, nil
	}
	p, err := t.survey(t.first, t.n)
	if err != nil {
		return nil, err
	}
	p.strategy, err = t.forced()
	if err != nil {
		return nil, err
	}
	if p.strategy == Auto {
		p.strategy = t.chooseRead(&p)
	}
	if p.sparse && t.mapper != nil {
		t.prefetch(&p)
	}
	t.lastPlan.Store(&p)
	return &p, nil
}

func (v *View) forced() (Strategy, error) {
	switch {
	case v.strategy == TwoPhase:
		return Auto, nil
	case v.strategy == Mapped && v.mapper == nil:
		return Auto, fmt.Errorf("the storage cannot be mapped, so open it with mmapio.Open: %w", errors.ErrUnsupported)
	}
	return v.strategy, nil
}

func (v *View) chooseRead(p *plan) Strategy {
	// A scan touches each page once, and a call is cheaper than a first touch.
	if v.mapper == nil || p.span() <= smallSpan || v.streaming && p.scattered {
		return p.unmappedRead()
	}
	return Mapped
}

func (p *plan) unmappedRead() Strategy {
	if p.blocks == 1 || p.scattered {
		return Vectored
	}
	return Sieved
}

func (t *transfer) writePlan() (plan, error) {
	if err := t.checkWritable(); err != nil {
		return plan{}, err
	}
	p, err := t.survey(t.first, t.n)
	if err != nil {
		return p, err
	}
	p.strategy, err = t.forced()
	if p.strategy == Auto {
		p.strategy = t.chooseWrite(&p)
	}
	return p, err
}

func (t *transfer) chooseWrite(p *plan) Strategy {
	switch {
	case p.blocks <= fewBlocks || p.n/p.blocks >= longBlock || p.scattered:
		return Vectored
	case t.local():
		return Mapped
	case t.alone:
		return Sieved
	}
	return Vectored
}

// prefetch has the disk fetch the pages of a sparse read side by side, if they
// are not cached. Blocks less than a page apart are asked for together.
func (v *View) prefetch(p *plan) {
	middle, _, err := v.span(p.first+p.n/2, 1)
	if err != nil {
		return
	}
	first, n := p.first, p.n
	disk.Prefetch(v.mapper, middle, func(yield func(off, n int64) bool) {
		var lo, hi, total int64
		more := true
		_ = v.eachBlock(first, n, func(b segment.Vector) bool { // advice only
			if hi > 0 && b.Offset > hi+page {
				total += hi - lo + page
				more, hi = yield(lo, hi-lo) && total < maxPrefetch, 0
			}
			if hi == 0 {
				lo = b.Offset
			}
			hi = max(hi, b.Offset+b.Length)
			return more
		})
		if more {
			yield(lo, min(hi-lo, maxPrefetch))
		}
	})
}

// maxPrefetch bounds the time for which a prefetch cannot be cancelled.
const maxPrefetch = 64 << 20
