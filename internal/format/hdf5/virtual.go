package hdf5

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
)

// maxVirtualDepth bounds how many virtual datasets may lie one upon another.
const maxVirtualDepth = 4

// A virtual dataset is a mosaic of parts of others.
type virtual struct {
	file  *file
	typ   *h5.Type
	shape []int64
	depth int
	tiles []*tile

	sources memo[sourceName, source]
}

type sourceName struct{ file, path string }

// A sourceID is the same for all names of a source. With the depth in it, no
// source waits for itself.
type sourceID struct {
	objectID
	depth int
}

type source struct {
	stored
	file *file
}

// A tile is the part of a source that one mapping places. The source is opened
// when it is first read, so an absent one spoils only its own part.
type tile struct {
	*virtual
	name   sourceName
	picked h5.Selection
	place  []grid.Stripe
}

// openVirtual returns a virtual dataset in the ordinary type t, and its shape,
// which depends on the sources if a mapping is unlimited.
func (f *file) openVirtual(ctx context.Context, d *h5.Dataset, t *h5.Type, depth int) (storage.Array, []int64, error) {
	if depth == maxVirtualDepth {
		return nil, d.Shape, errkind.Errorf(errkind.ErrUnsupported, "virtual datasets form a loop, or lie more than %d deep", maxVirtualDepth)
	}
	v := &virtual{file: f, typ: t, shape: slices.Clone(d.Shape), depth: depth}
	mappings, err := d.Mappings()
	if err != nil {
		return nil, d.Shape, err
	}
	if err := v.addTiles(ctx, mappings); err != nil {
		return nil, d.Shape, err
	}
	fill, err := convertedBytes(d.Fill, d.Type, t)
	mosaic := &storage.Mosaic{Fill: fill, Size: t.Size}
	for _, one := range v.tiles {
		mosaic.Tiles = append(mosaic.Tiles, storage.Tile{Place: one.place, Array: one})
	}
	// The sources are mostly alike, so the first says how to read them all.
	if len(v.tiles) > 0 {
		if first, failure := v.tiles[0].open(ctx); failure == nil {
			mosaic.Costs = first.Layout()
		}
	}
	return mosaic, v.shape, err
}

func (v *virtual) addTiles(ctx context.Context, mappings []h5.Mapping) error {
	grows := make([]bool, len(v.shape))
	for _, m := range mappings {
		if m.Virtual.None {
			continue
		}
		place, err := stripesOf(m.Virtual, v.shape)
		if err != nil {
			return err
		}
		one := tile{v, sourceName{m.File, m.Path}, m.Source, place}
		if dim := unlimitedDim(place); dim >= 0 {
			grows[dim] = true
			err = v.addUnlimited(ctx, one, dim)
		} else {
			one.name = one.name.numbered(0)
			v.add(one)
		}
		if err != nil {
			return err
		}
	}
	return v.settleShape(grows)
}

func (v *virtual) add(one tile) {
	if !slices.ContainsFunc(one.place, func(s grid.Stripe) bool { return s.Count == 0 || s.Block == 0 }) {
		v.tiles = append(v.tiles, &one)
	}
}

// settleShape makes each dimension that grows as long as its tiles reach.
func (v *virtual) settleShape(grows []bool) error {
	// Tiles upon tiles, in datasets upon datasets, could make a small read endless.
	const maxOverlap = 16
	var m checked.Math
	for dim := range grows {
		if grows[dim] {
			v.shape[dim] = 0
		}
	}
	mapped := int64(0)
	for _, one := range v.tiles {
		n := int64(1)
		for dim, s := range one.place {
			end, ok := endOf(s)
			if !ok {
				return errWildSelection
			}
			if grows[dim] {
				v.shape[dim] = max(v.shape[dim], end)
			}
			n = m.Mul(n, s.Len())
		}
		mapped = m.Add(mapped, n)
	}
	bytes, fits := checked.Product(append(slices.Clone(v.shape), v.typ.Size)...)
	if m.Overflow || !fits || bytes > 0 && mapped/maxOverlap > bytes/v.typ.Size {
		return errkind.Errorf(errkind.ErrUnsupported, "the sources of the virtual dataset are too large, or cover it more than %d times", maxOverlap)
	}
	return nil
}

var errWildSelection = errkind.Errorf(errkind.ErrMalformed, "the virtual dataset is damaged: a selection does not fit its dataset")

// endOf is [grid.Stripe.End] for a stripe as a file gives it.
func endOf(s grid.Stripe) (int64, bool) {
	var m checked.Math
	end := m.Add(m.Add(s.Start, m.Mul(s.Count-1, s.Stride)), s.Block)
	return end, !m.Overflow && end <= h5.Unlimited/2
}

// stripesOf returns a selection's stripes in an array of a shape.
func stripesOf(s h5.Selection, shape []int64) ([]grid.Stripe, error) {
	if !s.All && (s.None || len(s.Stripes) != len(shape)) {
		return nil, errWildSelection
	}
	if !s.All {
		return slices.Clone(s.Stripes), nil
	}
	stripes := make([]grid.Stripe, len(shape))
	for dim, n := range shape {
		stripes[dim] = grid.Span(0, n)
	}
	return stripes, nil
}

func lengthsOf(stripes []grid.Stripe) []int64 {
	lengths := make([]int64, len(stripes))
	for dim, s := range stripes {
		lengths[dim] = s.Len()
	}
	return lengths
}

// source returns the dataset that a mapping names.
func (v *virtual) source(ctx context.Context, name sourceName) (source, error) {
	return v.sources.get(name, func() (source, error) {
		other, err := v.file.openHDF5(ctx, name.file)
		if err != nil {
			return source{}, err
		}
		p, err := (&journey{ctx: ctx}).walk(&place{file: other}, "/"+name.path)
		if errors.Is(err, errAbsent) || err == nil && !p.IsDataset() {
			return source{}, errAbsentSource
		}
		if err != nil {
			return source{}, err
		}
		return p.file.family.sources.get(sourceID{objectID{p.file, p.Address}, v.depth + 1}, func() (source, error) {
			d, err := p.Dataset()
			if err != nil {
				return source{}, err
			}
			s, err := p.file.openStored(ctx, d, v.depth+1)
			return source{s, p.file}, err
		})
	})
}

func (t *tile) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the virtual dataset's source %q in %q: %w", t.name.path, t.name.file, err)
}

// open returns the tile's elements, in the shape of its place.
func (t *tile) open(ctx context.Context) (storage.Array, error) {
	s, err := t.source(ctx, t.name)
	if err != nil {
		return nil, err
	}
	if s.file != t.file {
		s.Array, err = s.file.exported(s.Array, s.typ)
		if err != nil {
			return nil, err
		}
	}
	stripes, err := stripesOf(t.picked, s.shape)
	if err != nil {
		return nil, err
	}
	for dim, stripe := range stripes {
		if end, ok := endOf(stripe); !ok || end > s.shape[dim] {
			return nil, errkind.Errorf(errkind.ErrTruncated, "its shape %v is too small for the part that is mapped", s.shape)
		}
	}
	from, to := lengthsOf(stripes), lengthsOf(t.place)
	have, _ := checked.Product(from...)
	if want, _ := checked.Product(to...); have != want {
		return nil, errkind.Errorf(errkind.ErrMalformed, "a part of shape %v is mapped onto one of shape %v", from, to)
	}
	return inType(storage.Reshaped(storage.Picked(s.Array, stripes), from, to), s.typ, t.typ)
}

// Layout implements [storage.Array]. A mosaic asks no tile for it.
func (t *tile) Layout() storage.Layout { return storage.Layout{} }

// Read implements [storage.Array].
func (t *tile) Read(ctx context.Context, r storage.Request) error {
	a, err := t.open(ctx)
	if err == nil {
		err = a.Read(ctx, r)
	}
	return t.explain(err)
}
