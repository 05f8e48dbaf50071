package storage

import (
	"context"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/grid"
)

// A Plan is one member of a region of an array, ready to be read. Its values
// count in C order over the region's dimensions and then the cell's. It is safe
// for concurrent use.
type Plan struct {
	array     Array
	layout    Layout
	region    grid.Region
	member    Member
	resources *Resources

	values grid.Region // the region, followed by the member's cell
	flat   *flat       // if the array is strided
}

// NewPlan plans the reading of a member. It does no I/O.
func NewPlan(a Array, region grid.Region, m Member, res *Resources) *Plan {
	p := &Plan{array: a, layout: a.Layout(), region: region, member: m, resources: res, values: region}
	if len(m.Cell) > 0 {
		p.values = slices.Concat(region, m.Cell)
	}
	if s, ok := a.(*Strided); ok {
		p.flat = newFlat(s, region, m, res)
	}
	return p
}

// Layout returns that of the array.
func (p *Plan) Layout() Layout { return p.layout }

// Size returns the bytes of one value in memory.
func (p *Plan) Size() int64 { return p.member.Size() }

// IsStrided reports whether the values lie at equal steps in a local file.
func (p *Plan) IsStrided() bool { return p.flat != nil && !p.layout.Remote }

// InOrder reports whether the values are strided and ascend through their
// source, so that any range of them is as quick to read as the whole.
func (p *Plan) InOrder() bool { return p.flat != nil && p.flat.inOrder }

// Tile cuts the values into boxes of about so many, none of which cuts a chunk.
func (p *Plan) Tile(values int64) grid.Tiles {
	g := p.layout.Grid
	if g != nil {
		g = append(slices.Clip(g), grid.Regular(p.member.Cell.Shape()...)...)
	}
	return p.values.Tile(g, values)
}

// Check returns the error that reading a range of values would meet for want of
// bytes, as far as that is known without reading.
func (p *Plan) Check(first, n int64) error {
	if p.flat == nil {
		return nil
	}
	return p.flat.check(first, n)
}

// Read copies a range of values, which Check has passed, to position at of a
// block that has been Reset for them.
func (p *Plan) Read(ctx context.Context, dst *Block, at, first, n int64) error {
	if p.flat != nil {
		size := p.flat.size
		return p.flat.read(ctx, dst.Data[at*size:][:n*size], first, n)
	}
	return p.values.Boxes(first, n, func(b grid.Box) error {
		return p.array.Read(ctx, p.request(dst, at+b.First-first, b.Sides))
	})
}

// ReadBox copies a box of values to the start of a block that has been Reset for
// them. With once they will not be wanted again soon.
func (p *Plan) ReadBox(ctx context.Context, dst *Block, sides []grid.Run, once bool) error {
	r := p.request(dst, 0, sides)
	r.Once = once
	return p.array.Read(ctx, r)
}

// request asks for a box of values, to be put in C order at a position of dst.
func (p *Plan) request(dst *Block, at int64, sides []grid.Run) Request {
	rank := len(p.region)
	member := p.member
	member.Cell = member.Cell.Part(sides[rank:])
	r := Request{Region: p.region.Part(sides[:rank]), Resources: p.resources}
	r.Targets = []Target{Dense(member, dst, r.Region)}
	r.Targets[0].Origin = at
	return r
}

// ReadPart reads one of the parts, each of length values, that a strided plan is
// cut into. It is faster than Read where the same parts are read again.
func (p *Plan) ReadPart(ctx context.Context, dst *Block, part int, length int64) error {
	if p.InOrder() && length < p.flat.n {
		return p.flat.readPart(ctx, dst.Data, part, length)
	}
	first := int64(part) * length
	return p.Read(ctx, dst, 0, first, min(length, p.values.Len()-first))
}

var replacings = sync.Pool{New: func() any { return new(engine.Replacing) }}

// ReadAll copies all the values, which have no nulls or items, to dst. If the
// replacer is not nil the plan must be InOrder, and the copy applies it.
func (p *Plan) ReadAll(ctx context.Context, dst []byte, replacer *kernel.Replacer) error {
	if p.flat == nil {
		return p.Read(ctx, &Block{Data: dst}, 0, 0, p.values.Len())
	}
	if replacer == nil || p.flat.n == 0 {
		return p.flat.read(ctx, dst, 0, p.flat.n)
	}
	transfers, err := p.flat.whole(ctx)
	if err != nil {
		return err
	}
	replacing := replacings.Get().(*engine.Replacing)
	defer replacings.Put(replacing)
	replacing.Start(dst, replacer)
	defer replacing.Start(nil, nil)
	err = readView(ctx, transfers[0].view, p.flat.values(dst, p.flat.n), 0, replacing)
	if err == nil {
		replacing.Finish()
	}
	return err
}

// A BoxRead asks for a box of a plan's values, in C order at the start of a
// block that has been Reset for them.
type BoxRead struct {
	Plan  *Plan
	Block *Block
	Sides []grid.Run
}

// ReadBoxes carries out reads that will not be repeated. Members of the same
// elements share one pass over them. On failure it also says which read failed.
func ReadBoxes(ctx context.Context, reads []BoxRead) (failed int, err error) {
	type shared struct {
		array Array
		first int
		Request
	}
	var requests []shared
	for i, read := range reads {
		if grid.Count(read.Sides) == 0 {
			continue
		}
		p := read.Plan
		r := p.request(read.Block, 0, read.Sides)
		r.Once = true
		if last := len(requests) - 1; last >= 0 && requests[last].array == p.array && requests[last].Region.Equal(r.Region) {
			requests[last].Targets = append(requests[last].Targets, r.Targets[0])
		} else {
			requests = append(requests, shared{p.array, i, r})
		}
	}
	for _, r := range requests {
		if err := r.array.Read(ctx, r.Request); err != nil {
			return r.first, err
		}
	}
	return 0, nil
}
