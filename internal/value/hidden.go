package value

import "sync/atomic"

// A RangeWatch finds out whether a valid range hides every value that is read,
// which mostly means that the range is wrong. Several decoders may share one.
type RangeWatch struct{ hid, showed atomic.Bool }

// HidEverything reports whether the range has hidden values, and let none through.
func (w *RangeWatch) HidEverything() bool { return w.hid.Load() && !w.showed.Load() }

// Watch has the decoder report to w. It must come before the first use.
func (d *Decoder) Watch(w *RangeWatch) {
	d.watch = w
	if d.times != nil {
		d.times.watch = w
	}
}

// reportToWatch looks at a decoded batch, whose stored numbers are still in src.
func (d *Decoder) reportToWatch(dst *Values, src, valid []byte) {
	if d.watch.showed.Load() || dst.Len == 0 {
		return
	}
	dst.CountNulls()
	if dst.Nulls < dst.Len {
		d.watch.showed.Store(true)
		return
	}
	if d.watch.hid.Load() {
		return
	}
	// Fill values mostly lie outside the range too, but it is not what hides them.
	withoutRange := dst.Spare()
	withoutRange.Reset(int64(dst.Len))
	if len(valid) == dst.Len {
		keepOutside(withoutRange.Bitmap(), valid, 0)
	}
	if fills := realOf(d.number).masker(d.coding.Missing, nil, nil); fills != nil {
		fills.mask(withoutRange, src)
	}
	withoutRange.CountNulls()
	if withoutRange.Nulls < dst.Len {
		d.watch.hid.Store(true)
	}
}
