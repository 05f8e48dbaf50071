package model

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Computation works out an array's values from those of others, a box at a time.
// Joins, masks and reductions are computations, so whatever reads a file reads them.
type Computation struct {
	Dims []Dim
	Type *value.Type // of the values; a struct has no fields
	// Grid, unless nil, has the boxes that cost as much to work out in part as whole.
	Grid   grid.Grid
	Remote bool
	// Box is about how many elements to work out at a time, if not the usual number.
	Box int64
	// Parts, unless nil, shares out the positions of a region, in runs whose step is 1.
	// Compute never takes from two parts at once.
	Parts func(grid.Region) []grid.Region
	// Compute puts the values of a region of Dims into dst, in C order. Many
	// goroutines call it at once.
	Compute func(ctx context.Context, region grid.Region, dst *value.Values) error
}

const (
	// usualBox elements are enough to spread the cost of a call.
	usualBox = 256 << 10
	// remoteBoxes are worked out at once, since each mostly waits for a network.
	remoteBoxes = 16
	// usualItems is a guess at the bytes of a string or a list.
	usualItems = 32
)

// Variable returns the computed variable, which takes the place of the array like.
func (c *Computation) Variable(like *Array) *Variable {
	v := c.inPlaceOf(like.v)
	v.Attrs = like.Attrs()
	if like.v.Kind == value.List {
		v.Storage = &computed{c, like.weight()}
	}
	for _, bits := range c.Type.Shape {
		v.Dims = append(v.Dims, Dim{Name: "bit", Len: bits})
	}
	identity := c.Type.Identity()
	if identity.Calendar != nil {
		identity.StaysNumber = like.Coding().StaysNumber
	}
	if like.v.Coding != nil || like.v.Item != nil && like.v.Item.Coding != nil {
		if !like.raw {
			v.Attrs = v.Attrs.Without(CodingAttrs...)
		}
	} else if identity.Clock == nil {
		return v
	}
	innermost := v
	for innermost.Item != nil {
		innermost = innermost.Item
	}
	innermost.Coding = func(value.Attrs) value.Coding { return identity }
	return v
}

// StoredVariable is [Computation.Variable] for numbers that are as like stores them,
// and so decode as those do.
func (c *Computation) StoredVariable(like *Array) *Variable {
	v := c.inPlaceOf(like.v)
	v.Attrs, v.Coding = like.v.Attrs, like.v.Coding
	return v
}

func (c *Computation) inPlaceOf(old *Variable) *Variable {
	v := c.Named(old.Name)
	v.Group, v.Aliases, v.Unit, v.World, v.Filters = old.Group, old.Aliases, old.Unit, old.World, old.Filters
	return v
}

// Named returns the computed variable, for one that stands for no other.
func (c *Computation) Named(name string) *Variable {
	v := decodedVariable(c.Type)
	v.Name, v.Dims, v.Storage = name, slices.Clone(c.Dims), &computed{Computation: c}
	return v
}

// Remembered returns the computation that gives numbers which are in memory.
func Remembered(dim Dim, t *value.Type, values *value.Values) *Computation {
	size := t.Number.Size()
	return &Computation{Dims: []Dim{dim}, Type: t, Compute: func(_ context.Context, region grid.Region, dst *value.Values) error {
		dst.Reset(region.Len())
		for position := range dst.Len {
			index := region[0].At(int64(position))
			dst.Data = append(dst.Data, values.Data[index*size:][:size]...)
			if values.IsNull(int(index)) {
				dst.SetNull(position)
			}
		}
		dst.CountNulls()
		return nil
	}}
}

// decodedVariable describes the elements that [value.Values.AsBlock] makes.
func decodedVariable(t *value.Type) *Variable {
	switch t.Kind {
	case value.Text:
		return &Variable{Kind: value.List, Item: &Variable{Kind: value.Text, Type: datatype.Char, InnerNULs: true}}
	case value.Struct:
		return &Variable{Kind: value.Struct}
	case value.List:
		return &Variable{Kind: value.List, Item: decodedVariable(t.Item), NullItems: t.Item.Nullable}
	}
	return &Variable{Type: t.Number}
}

// computed is a computation as a place where elements lie.
type computed struct {
	*Computation
	listBytes int64 // about those of one string or list, if that is known
}

func (c *computed) Layout() storage.Layout {
	l := storage.Layout{Grid: c.Grid, Remote: c.Remote, Nullable: c.Type.Nullable}
	if l.Grid != nil {
		l.Grid = append(slices.Clip(l.Grid), grid.Regular(c.Type.Shape...)...)
	}
	if c.Type.Kind == value.Text || c.Type.Kind == value.List {
		l.ItemBytes = max(c.Type.Chars, c.listBytes, usualItems)
	}
	return l
}

// boxScratch is the memory that one box needs.
type boxScratch struct {
	values value.Values
	block  storage.Block
}

var boxScratches = sync.Pool{New: func() any { return new(boxScratch) }}

func (c *computed) Read(ctx context.Context, r storage.Request) error {
	boxes, largest := c.boxes(r)
	var delivering sync.Mutex // items are appended to their block, which takes turns
	task := func(i int) error {
		s := boxScratches.Get().(*boxScratch)
		defer boxScratches.Put(s)
		own := indicesAt(r.Region, boxes[i])
		if err := c.Compute(ctx, own, &s.values); err != nil {
			return err
		}
		result := storage.Memory{Shape: append(own.Shape(), c.Type.Shape...)}
		result.Block, result.Size = s.values.AsBlock(c.Type, &s.block)
		if result.Block.Items != nil {
			delivering.Lock()
			defer delivering.Unlock()
		}
		return deliver(ctx, &result, r, boxes[i], nil, nil)
	}
	// A box is held packed, stored and decoded.
	room := int(min(max(r.Resources.Memory()/(3*8*largest), 1), remoteBoxes))
	if c.Remote {
		return parallel.Wait(ctx, len(boxes), room, task)
	}
	return parallel.DoAtMost(ctx, len(boxes), min(room, runtime.GOMAXPROCS(0)), task)
}

// indicesAt returns those that a region has at some positions along its first dimensions.
func indicesAt(region, positions grid.Region) grid.Region {
	indices := make(grid.Region, len(positions))
	for dim, x := range positions {
		indices[dim] = region[dim].Pick(x.Runs...)
	}
	return indices
}

// deliver copies the values of some of a request's positions to where those go, one
// box of runs at a time. The runs so far are sides in the request, and own among the values.
func deliver(ctx context.Context, values *storage.Memory, r storage.Request, positions grid.Region, sides []grid.Run, own grid.Region) error {
	if len(sides) == len(positions) {
		part := r.Part(append(sides, r.Region[len(sides):].Sides()...))
		copy(part.Region, own)
		return values.Read(ctx, part)
	}
	at := int64(0)
	for _, run := range positions[len(sides)].Runs {
		if err := deliver(ctx, values, r, positions, append(sides, run), append(own, grid.Of(grid.Range(at, run.N)))); err != nil {
			return err
		}
		at += run.N
	}
	return nil
}

// boxes cuts a request's positions into what Compute takes, and also returns the
// most elements in one.
func (c *computed) boxes(r storage.Request) (boxes []grid.Region, largest int64) {
	region := r.Region[:len(c.Dims)]
	parts, elements := []grid.Region{grid.Whole(region.Shape()...)}, cmp.Or(c.Box, usualBox)
	if c.Parts != nil {
		parts = c.Parts(region)
	}
	if c.Remote && c.Box == 0 {
		elements *= remoteBoxes
	}
	for _, part := range parts {
		tiles := indicesAt(region, part).Tile(c.Grid, elements)
		for i := range tiles.Len() {
			box := part.Part(tiles.Sides(i))
			boxes, largest = append(boxes, box), max(largest, box.Len())
		}
	}
	return boxes, largest
}

// Extent returns the dimensions that the array lies along, whole and with the
// dropped ones among them, and the indices that it chooses.
func (a *Array) Extent() ([]Dim, grid.Region) { return wholeDims(a.axes), regionOf(a.axes) }

// Over returns the array with other indices along all of its [Array.Extent], none dropped.
func (a *Array) Over(region grid.Region) *Array {
	return a.with(func(s *selection) {
		s.axes = slices.Clone(s.axes)
		for i := range s.axes {
			s.axes[i].Indices, s.axes[i].dropped = region[i], false
		}
	})
}

// Chunks returns the grid of the array's chunks over its [Array.Extent], or nil.
func (a *Array) Chunks() grid.Grid {
	if a.err != nil || a.place.array == nil {
		return nil
	}
	cuts := a.place.array.Layout().Grid
	if cuts == nil {
		return nil
	}
	return append(slices.Clip(cuts), grid.Regular(wholeShape(a.axes[len(cuts):])...)...)
}
