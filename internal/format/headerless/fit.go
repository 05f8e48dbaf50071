package headerless

import (
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
)

// fit resolves the shape against a block's size, and counts its items. The
// items must fill the block, since spare bytes mostly mean a wrong type or
// shape. A user who gives an offset may be picking a part, so then the item's
// variable only gets a note.
func (l *Layout) fit(it item, r Region) (shape []int64, items int64, err error) {
	found := fmt.Sprintf("%s has %d bytes", r.What, r.Size)
	room := r.Size - l.offset()
	switch {
	case room < 0:
		return nil, 0, usage("the offset is %d, but %s", l.offset(), found)
	case l.offset()+it.bounds.TrueLB < 0:
		return nil, 0, usage("the type reaches %d bytes back from its start, so it needs an offset of at least that", -it.bounds.TrueLB)
	case l.offset() > 0:
		found = fmt.Sprintf("%s has %d bytes after the offset of %d (%d in all)", r.What, room, l.offset(), r.Size)
	}
	if shape = slices.Clone(l.Shape); shape == nil {
		shape = []int64{-1}
	}
	factors := []int64{it.bounds.Extent}
	for _, n := range shape {
		factors = append(factors, max(n, 1))
	}
	slab, ok := checked.Product(factors...)
	if !ok {
		return nil, 0, usage("the size of shape %s of %s overflows 64 bits; %s", commas(shape), it.name, found)
	}
	if !slices.Contains(shape, 0) {
		items = slab / it.bounds.Extent
	}
	held, exact := it.countIn(room)
	if i := slices.Index(shape, -1); i >= 0 {
		if !exact || held%items != 0 {
			return nil, 0, usage("shape %s of %s needs a multiple of %d bytes, but %s", commas(shape), it.name, slab, found)
		}
		shape[i] = held / items
		return shape, held, nil
	}
	needs := fmt.Sprintf("shape %s of %s needs %d bytes, but %s", commas(shape), it.name, items*it.bounds.Extent, found)
	switch {
	case held < items:
		return nil, 0, usage("%s", needs)
	case held == items && exact:
	case l.Offset == nil:
		return nil, 0, errkind.WithHint(usage("%s", needs), "offset 0", "reads only its start")
	default:
		it.Notes = []string{needs + "; the rest is not read"}
	}
	return shape, items, nil
}

// countIn returns how many items have all their values within so many bytes,
// and whether nothing is left over but some of the last one's trailing gap.
func (it item) countIn(bytes int64) (n int64, exact bool) {
	b := it.bounds
	end := b.TrueLB + b.TrueExtent
	if bytes < end || bytes == 0 {
		return 0, bytes == 0
	}
	gap := max(b.LB+b.Extent-end, 0)
	return (bytes-end)/b.Extent + 1, (bytes-end)%b.Extent <= gap
}
