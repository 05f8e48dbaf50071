package value

import (
	"math"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/engine/kernel"
)

// planVerbatim finds the commonest codings: none at all, and floats with one
// fill value. The engine does those in the pass that copies the values.
func (d *Decoder) planVerbatim() {
	if d.of.Nullable || !d.inPlace || d.coding.FlipSign || d.number == datatype.Bool || d.unpacked != nil {
		return
	}
	switch r := d.stored.(type) {
	case nil:
		d.verbatim = true
	case *rule[float32]:
		d.verbatim = r.oneFillAtMost()
		if d.verbatim && len(r.fills) == 1 {
			d.fill = kernel.NewReplacer(4, uint64(math.Float32bits(r.fills[0])), quietNaN32)
		}
	case *rule[float64]:
		d.verbatim = r.oneFillAtMost()
		if d.verbatim && len(r.fills) == 1 {
			d.fill = kernel.NewReplacer(8, math.Float64bits(r.fills[0]), quietNaN64)
		}
	}
}

// oneFillAtMost reports whether at most one bit pattern, NaNs aside, is null.
// A float has two zeros.
func (r *rule[S]) oneFillAtMost() bool {
	return !r.ranged && (len(r.fills) == 0 || len(r.fills) == 1 && r.fills[0] != 0)
}

// Verbatim reports whether decoding for a typed read changes no value, but for
// those that fill, if it is not nil, turns into NaN.
func (d *Decoder) Verbatim() (fill *kernel.Replacer, ok bool) { return d.fill, d.verbatim }
