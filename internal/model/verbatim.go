package model

import (
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/kernel"
)

// planVerbatim finds the commonest codings: none at all, and floats with one
// fill value. The engine does those in the pass that copies the values.
func (c *codec) planVerbatim() {
	if !c.inPlace || c.coding.FlipSign || c.number == datatype.Bool || c.unpacked != nil {
		return
	}
	switch r := c.stored.(type) {
	case nil:
		c.verbatim = true
	case *rule[float32]:
		if c.verbatim = r.oneFillAtMost(); c.verbatim && len(r.fills) == 1 {
			c.fill = kernel.NewReplacer(4, uint64(math.Float32bits(r.fills[0])), quietNaN32)
		}
	case *rule[float64]:
		if c.verbatim = r.oneFillAtMost(); c.verbatim && len(r.fills) == 1 {
			c.fill = kernel.NewReplacer(8, math.Float64bits(r.fills[0]), quietNaN64)
		}
	}
}

// oneFillAtMost reports whether at most one bit pattern, NaNs aside, is null.
// A float has two zeros.
func (r *rule[S]) oneFillAtMost() bool {
	return !r.ranged && (len(r.fills) == 0 || len(r.fills) == 1 && r.fills[0] != 0)
}

// readVerbatim reads the whole array with one copy.
func (r *typedRead) readVerbatim() error {
	a, ctx := r.array, r.ctx
	if a.codec.fill == nil {
		return a.stored.readMapped(ctx, a.ds, r.dst, 0, a.Len())
	}
	// A source that is opened now may keep its context, and r.replacing is used again.
	if _, err := a.stored.whole(ctx, a.ds); err != nil {
		return err
	}
	r.replacing.Start(ctx, r.dst, a.codec.fill)
	err := a.stored.readMapped(&r.replacing, a.ds, r.dst, 0, a.Len())
	if err == nil {
		r.replacing.Finish()
	}
	return err
}
