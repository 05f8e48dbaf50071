package hdf5

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/grid"
)

// maxNumberedSources bounds the sources that one pattern of names may stand for.
const maxNumberedSources = 1 << 20

// unlimitedDim returns the dimension along which a selection has no end, or -1.
func unlimitedDim(stripes []grid.Stripe) int {
	return slices.IndexFunc(stripes, func(s grid.Stripe) bool { return s.Count == h5.Unlimited || s.Block == h5.Unlimited })
}

// numbered returns the name of the source of a block.
func (n sourceName) numbered(block int64) sourceName {
	if !strings.Contains(n.file+n.path, "%") {
		return n
	}
	r := strings.NewReplacer("%%", "%", "%b", strconv.FormatInt(block, 10))
	return sourceName{r.Replace(n.file), r.Replace(n.path)}
}

// addUnlimited adds the tiles of a mapping that goes on along a dimension for
// as long as its sources do: either one source that grows, or one for each block.
func (v *virtual) addUnlimited(ctx context.Context, one tile, dim int) error {
	sourceDim := unlimitedDim(one.picked.Stripes)
	if sourceDim < 0 {
		return v.addNumbered(ctx, one, dim)
	}
	one.name = one.name.numbered(0)
	s, err := v.source(ctx, one.name)
	if err != nil {
		return one.explain(err)
	}
	if len(one.picked.Stripes) != len(s.shape) {
		return errWildSelection
	}
	picked, place := one.picked.Stripes[sourceDim], one.place[dim]
	if picked.Block == 0 || place.Block == 0 {
		return nil
	}
	// Whole blocks make one tile, and a last one that is cut short another.
	n := picked.Below(s.shape[sourceDim])
	for first := int64(0); first < n; {
		pickedPart := leading(picked, first, n-first)
		placePart := leading(place, first, pickedPart.Len())
		pickedPart = leading(picked, first, placePart.Len())
		if pickedPart.Len() != placePart.Len() || len(v.tiles) > maxNumberedSources {
			return errkind.Errorf(errkind.ErrUnsupported, "it is a virtual dataset whose unlimited selections have unlike blocks, which is not supported")
		}
		part := one
		part.picked.Stripes, part.place = slices.Clone(one.picked.Stripes), slices.Clone(one.place)
		part.picked.Stripes[sourceDim], part.place[dim] = pickedPart, placePart
		v.add(part)
		first += placePart.Len()
	}
	return nil
}

// leading returns the longest stripe among n of an unlimited stripe's indices, from a rank on.
func leading(s grid.Stripe, rank, n int64) grid.Stripe {
	switch within := rank % s.Block; {
	case s.IsSolid():
		return grid.Span(s.Start+rank, n)
	case within > 0 || n < s.Block:
		return grid.Span(s.At(rank), min(n, s.Block-within))
	}
	return grid.Stripe{Start: s.At(rank), Stride: s.Stride, Count: n / s.Block, Block: s.Block}
}

// addNumbered adds a tile for each block, up to the first whose source is
// absent: that is how such a dataset says where it ends.
func (v *virtual) addNumbered(ctx context.Context, pattern tile, dim int) error {
	place := pattern.place[dim]
	if place.Block == h5.Unlimited || pattern.name.numbered(0) == pattern.name.numbered(1) {
		return errWildSelection
	}
	for block := range int64(maxNumberedSources) {
		one := pattern
		one.name, one.place = pattern.name.numbered(block), slices.Clone(pattern.place)
		_, err := v.source(ctx, one.name)
		if block > 0 && errors.Is(err, errAbsentSource) {
			return nil
		}
		if err != nil {
			return one.explain(err)
		}
		place.Count = block + 1
		end, ok := endOf(place)
		if !ok {
			return errWildSelection
		}
		one.place[dim] = grid.Span(end-place.Block, place.Block)
		v.add(one)
	}
	return errkind.Errorf(errkind.ErrUnsupported, "the virtual dataset has more sources than the limit of %d", maxNumberedSources)
}
