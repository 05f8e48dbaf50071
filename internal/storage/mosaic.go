package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/parallel"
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
	*Tile
	meetings [][]grid.Meeting // for each dimension
}

// Read implements [Array]. It touches only the tiles that the region meets.
func (m *Mosaic) Read(ctx context.Context, r Request) error {
	var reads []tileRead
	for i := range m.Tiles {
		if meetings, ok := m.Tiles[i].meet(r.Region); ok {
			reads = append(reads, tileRead{&m.Tiles[i], meetings})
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
	if len(reads) > 1 && m.Costs.Grid != nil {
		r.Once = false // tiles may be parts of one array, and share its chunks
	}
	read := func(i int) error { return reads[i].answer(ctx, r) }
	if m.Costs.Remote {
		return parallel.Wait(ctx, len(reads), min(m.atOnce(r, reads), maxRemoteTiles), read)
	}
	return parallel.DoAtMost(ctx, len(reads), m.atOnce(r, reads), read)
}

// maxRemoteTiles are read at once. Each may have many requests in flight.
const maxRemoteTiles = 16

// atOnce returns how many tiles the budget allows to be read side by side. Large
// ones come in turn, and keep the cores busy with their own chunks.
func (m *Mosaic) atOnce(r Request, reads []tileRead) int {
	if len(reads) < 2 || !lieApart(slices.Clone(reads), 0) {
		return 1
	}
	chunk := []int64{1}
	for _, cuts := range m.Costs.Grid {
		chunk = append(chunk, cuts.Longest())
	}
	elements, _ := checked.Product(chunk...)
	elements = max(elements, r.Region.Len()/int64(len(reads)), 1)
	// A reader holds a packed chunk, the decoded one, and a stage between them.
	return int(min(max(r.Resources.Memory()/3/max(m.Size, 1)/elements, 1), int64(len(reads))))
}

// lieApart reports whether the bounds of tiles, along the dimensions from one on,
// show that no two of them overlap. It reorders them.
func lieApart(reads []tileRead, dim int) bool {
	if len(reads) < 2 || dim == len(reads[0].Place) {
		return len(reads) < 2
	}
	slices.SortFunc(reads, func(a, b tileRead) int { return cmp.Compare(a.Place[dim].Start, b.Place[dim].Start) })
	for len(reads) > 0 {
		n, end := 1, reads[0].Place[dim].End()
		for ; n < len(reads) && reads[n].Place[dim].Start < end; n++ {
			end = max(end, reads[n].Place[dim].End())
		}
		if !lieApart(reads[:n], dim+1) {
			return false
		}
		reads = reads[n:]
	}
	return true
}

// answer copies the tile's part of a request.
func (t tileRead) answer(ctx context.Context, r Request) error {
	stages := make([][]route, len(t.meetings))
	for dim, meetings := range t.meetings {
		for _, at := range meetings {
			stages[dim] = append(stages[dim], route{[]int64{at.Positions.Start}, grid.Region{grid.Of(at.Ranks)}, []int64{at.Positions.Step}})
		}
	}
	return r.forward(ctx, t.Array, stages)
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
