package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// A Mosaic is an array made of others, with a fill wherever none lies. Its
// elements have no Items. The fields must not change once it is read.
type Mosaic struct {
	// Where tiles overlap, the last wins.
	Tiles []Tile
	// Fill is one element of Size bytes, in the form that the tiles have. Nil is zeros.
	Fill []byte
	Size int64
	// Costs is the layout of a typical tile.
	Costs Layout
}

// A Tile is an array whose index i along a dimension is the mosaic's index of
// rank i in that dimension's stripe.
type Tile struct {
	Place []grid.Stripe
	Array Array
}

// Padded returns a, which has a shape, extended without end by a fill.
func Padded(a Array, shape []int64, fill []byte) *Mosaic {
	tile := Tile{Array: a}
	for _, n := range shape {
		tile.Place = append(tile.Place, grid.Span(0, n))
	}
	return &Mosaic{Tiles: []Tile{tile}, Fill: fill, Size: int64(len(fill)), Costs: a.Layout()}
}

// Layout implements [Array].
func (m *Mosaic) Layout() Layout { return m.Costs }

// A tileRead is what one tile gives to a request.
type tileRead struct {
	array    Array
	meetings [][]grid.Meeting // for each dimension
}

// Read implements [Array]. It touches only the tiles that the region meets.
func (m *Mosaic) Read(ctx context.Context, r Request) error {
	var reads []tileRead
	for _, tile := range m.Tiles {
		if meetings, ok := tile.meet(r.Region); ok {
			reads = append(reads, tileRead{tile.Array, meetings})
		}
	}
	if !covered(r.Region, reads) {
		fill := Block{Data: m.Fill}
		if fill.Data == nil {
			fill.Data = Sized(nil, m.Size)
		}
		if err := r.Fill(&fill, false); err != nil {
			return err
		}
	}
	for _, read := range reads {
		stages := make([][]route, len(read.meetings))
		for dim, meetings := range read.meetings {
			for _, at := range meetings {
				stages[dim] = append(stages[dim], route{[]int64{at.Positions.Start}, grid.Region{grid.Of(at.Ranks)}, []int64{at.Positions.Step}})
			}
		}
		if err := r.forward(ctx, read.array, stages); err != nil {
			return err
		}
	}
	return nil
}

func (t Tile) meet(region grid.Region) (meetings [][]grid.Meeting, ok bool) {
	for dim, stripe := range t.Place {
		met := stripe.Meet(region[dim])
		if len(met) == 0 {
			return nil, false
		}
		meetings = append(meetings, met)
	}
	return meetings, true
}

// covered reports whether reads are sure to give every element of a region. It
// sees that only for tiles that are stacked along the first dimension.
func covered(region grid.Region, reads []tileRead) bool {
	if len(region) == 0 {
		return len(reads) > 0
	}
	var layers []grid.Run
	for _, read := range reads {
		whole := true
		for dim := 1; dim < len(region); dim++ {
			n := int64(0)
			for _, at := range read.meetings[dim] {
				n += at.Positions.N
			}
			whole = whole && n == region[dim].N
		}
		for _, at := range read.meetings[0] {
			if whole && at.Positions.Step == 1 {
				layers = append(layers, at.Positions)
			}
		}
	}
	slices.SortFunc(layers, func(a, b grid.Run) int { return cmp.Compare(a.Start, b.Start) })
	end := int64(0)
	for _, layer := range layers {
		if layer.Start <= end {
			end = max(end, layer.Start+layer.N)
		}
	}
	return end == region[0].N
}

// Picked returns the array of those of a's elements whose indices lie in stripes.
func Picked(a Array, stripes []grid.Stripe) Array { return &picked{a, stripes} }

type picked struct {
	inner   Array
	stripes []grid.Stripe
}

func (p *picked) Layout() Layout { return p.inner.Layout() }

func (p *picked) Read(ctx context.Context, r Request) error {
	r.Region = slices.Clone(r.Region)
	for dim, stripe := range p.stripes {
		r.Region[dim] = stripe.Expand(r.Region[dim])
	}
	return p.inner.Read(ctx, r)
}
