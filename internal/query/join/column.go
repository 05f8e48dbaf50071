package join

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A column is one part, in all the inputs.
type column struct {
	*joining
	table int
	part  model.Part // in the input that comes first
	dim   model.Dim  // the joined one

	place int // among the first input's forms
	// keepsStored says that all inputs store the same numbers for the same values, so
	// that those are joined as they are. Else each input is decoded on its own.
	keepsStored bool
	typ         *value.Type // of what is joined

	along     int  // the joined dimension's position in the variable
	repeats   bool // an input lacks that dimension, and has the same values at all its indices
	positions []func(grid.Indices) grid.Indices
}

func (c *column) formIn(input int) *form {
	return c.surveys[input].formOf(c.table, c.part.Key, c.place)
}

// unify finds the type that holds the values of some inputs, or says how they differ.
func (c *column) unify(inputs []int) error {
	lead := &c.surveys[inputs[0]]
	c.place = slices.IndexFunc(lead.forms, func(f form) bool { return f.table == c.table && f.key == c.part.Key })
	first := &lead.forms[c.place]
	decoded, stored := *first.typ, *first.storedType
	c.keepsStored = first.coding.Value() != ""
	for _, input := range inputs[1:] {
		f := c.formIn(input)
		if difference := c.differ(first, f, &decoded); difference != "" {
			return mismatch("%s does not match %s: %q %s", c.surveys[input].name, lead.name, model.PartName(c.part.Key), difference)
		}
		c.keepsStored = c.keepsStored && f.coding == first.coding
		stored.Nullable = stored.Nullable || f.storedType.Nullable
	}
	c.typ = &decoded
	if c.keepsStored {
		c.typ = &stored
	}
	return nil
}

// differ says why a form cannot be joined to the first, or else widens a type to hold it.
func (c *column) differ(first, f *form, joined *value.Type) string {
	switch {
	case f == nil:
		return "is missing"
	case f.shape != first.shape:
		return fmt.Sprintf("has the dimensions %s, not %s", f.shape.Value(), first.shape.Value())
	case c.part.Array.IsRaw() && f.coding != first.coding:
		return "is stored otherwise, so its stored numbers cannot be joined"
	case f.units != first.units && f.typ.TimeAxis() == nil && f.typ.Kind != value.Duration && !f.typ.Untyped && !first.typ.Untyped:
		return fmt.Sprintf("has the units %q, not %q", f.units, first.units)
	}
	return widen(joined, f.typ)
}

// variable returns the joined variable, or nil if the first input's stands for all.
func (c *column) variable(used []int) (*model.Variable, error) {
	c.along = c.joining.along.positionIn(c.part.Array)
	c.repeats = c.along < 0
	if c.repeats && !c.isCompared(c.part) && !c.part.IsValue() {
		return nil, nil
	}
	if err := c.unify(used); err != nil {
		return nil, err
	}
	isBounds := slices.Contains(c.joining.along.bounds, c.part.Array.Name())
	if c.repeats && c.isCompared(c.part) && c.part.Key != c.joining.along.key && !isBounds {
		other := slices.IndexFunc(used, func(input int) bool { return c.formIn(input).digest != c.formIn(used[0]).digest })
		if other < 0 {
			return nil, nil
		}
		if c.part.Role == model.RoleDimension {
			return nil, mismatch("%s does not match %s: the coordinates %q differ, so the inputs are not on one grid",
				c.surveys[used[other]].name, c.surveys[used[0]].name, c.part.Array.Name())
		}
	}
	return c.variableOf(c.computation(used)), nil
}

func (c *column) variableOf(computation *model.Computation) *model.Variable {
	if c.keepsStored {
		return computation.StoredVariable(c.part.Array)
	}
	return computation.Variable(c.part.Array)
}

func (c *column) computation(used []int) *model.Computation {
	dims, chosen := c.part.Array.Extent()
	for _, x := range chosen {
		c.positions = append(c.positions, x.Inverse())
	}
	chunks := slices.Clone(c.part.Array.Chunks())
	if chunks == nil {
		chunks = grid.Regular(make([]int64, len(dims))...)
	}
	if c.repeats {
		c.along, dims, chunks = 0, slices.Insert(dims, 0, c.dim), slices.Insert(chunks, 0, grid.Cuts{})
	}
	dims[c.along] = c.dim
	var chunked bool
	if chunks[c.along], chunked = c.chunkCuts(used); !chunked {
		chunks = nil
	}
	seams := c.cuts()
	return &model.Computation{
		Dims: dims, Type: c.typ, Grid: chunks, Remote: c.inputs.IsRemote(), Compute: c.compute,
		Parts: func(region grid.Region) []grid.Region { return byInput(region, c.along, seams) },
	}
}

// byInput returns the positions of a region that lie in each input, so that inputs
// whose coordinates interleave are still read in few calls.
func byInput(region grid.Region, along int, seams grid.Cuts) (parts []grid.Region) {
	for _, layer := range region[along].Split(seams) {
		slices.SortFunc(layer.Pieces, func(a, b grid.Piece) int { return cmp.Compare(a.Position, b.Position) })
		var runs []grid.Run
		for _, p := range layer.Pieces {
			if last := len(runs) - 1; last >= 0 && runs[last].Last()+1 == p.Position {
				runs[last].N += p.N
			} else {
				runs = append(runs, grid.Range(p.Position, p.N))
			}
		}
		part := grid.Whole(region.Shape()...)
		part[along] = grid.Of(runs...)
		parts = append(parts, part)
	}
	return parts
}

// chunkCuts returns where the inputs' chunks begin along the joined dimension, and
// whether any has chunks.
func (c *column) chunkCuts(used []int) (cuts grid.Cuts, chunked bool) {
	thick := false
	for _, input := range used {
		own := c.formIn(input).chunks
		chunked, thick = chunked || own.Longest() > 0, thick || own.Longest() > 1
	}
	if !thick {
		return grid.Cuts{Len: 1}, chunked
	}
	const unchunkedLen = 1 << 16
	edges := slices.Clone(c.starts)
	for _, input := range used {
		own := c.formIn(input).chunks
		if own.Longest() == 0 {
			own.Len = unchunkedLen
		}
		for chunk := int64(1); chunk <= own.Chunk(c.surveys[input].length-1); chunk++ {
			start, _ := own.Extent(chunk)
			edges = append(edges, c.starts[input]+start)
		}
	}
	slices.Sort(edges)
	return grid.Cuts{Edges: slices.Compact(edges)}, true
}

// compute reads a region that lies in one input.
func (c *column) compute(ctx context.Context, region grid.Region, dst *value.Values) error {
	input := c.inputAt(region[c.along].At(0))
	o, err := c.open(ctx, input)
	if err != nil {
		return err
	}
	defer c.pool.release(o)
	a, f := o.array(c.table, c.part.Key), c.formIn(input)
	if a == nil || !c.isAsSurveyed(o, a, f) {
		return errkind.Errorf(errkind.ErrMalformed, "%s: the file has changed while it was being read", c.surveys[input].name)
	}
	a = a.Over(c.ownRegion(a, region, c.starts[input]))
	if c.keepsStored {
		a = a.Raw()
	}
	err = a.ReadBox(ctx, dst, nil)
	if err == nil && !c.keepsStored {
		err = convert(dst, f.typ, c.typ)
	}
	if err == nil && c.repeats {
		err = repeat(dst, c.typ, region[0].N)
	}
	return o.dataset.Outcome(err)
}

// isAsSurveyed reports whether an input that was opened again still has its form.
func (c *column) isAsSurveyed(o *opened, a *model.Array, f *form) bool {
	length, err := c.lengthIn(o)
	now := c.describe(c.table, model.Part{Array: a})
	return err == nil && length == c.surveys[o.input].length && now.shape == f.shape && now.coding == f.coding
}

// ownRegion returns an input's own indices for those of the joined variable. Along
// the other dimensions, those are the indices of the first input.
func (c *column) ownRegion(a *model.Array, region grid.Region, start int64) grid.Region {
	_, own := a.Extent()
	if c.repeats {
		region = region[1:]
	}
	for dim, x := range region {
		var positions []grid.Run
		if dim != c.along || c.repeats {
			positions = c.positions[dim](x).Runs
		} else {
			for _, r := range x.Runs {
				positions = append(positions, grid.Run{Start: r.Start - start, Step: r.Step, N: r.N})
			}
		}
		own[dim] = own[dim].Pick(positions...)
	}
	return own
}

// repeat makes so many copies of values, one after the other.
func repeat(v *value.Values, t *value.Type, times int64) error {
	if times == 1 {
		return nil
	}
	if t.Kind == value.List {
		return errkind.Errorf(errkind.ErrUnsupported, "lists that differ between the inputs must lie along the joined dimension")
	}
	n, size := v.Len, len(v.Data)
	if err := value.CheckOffsets(int64(size) * times); err != nil {
		return err
	}
	valid := make([]byte, n*int(times))
	v.ValidBytes(valid[:n])
	storage.Repeat(valid, n)
	v.Data = append(v.Data, make([]byte, size*int(times-1))...)
	storage.Repeat(v.Data, size)
	for i := n; t.Kind == value.Text && i < len(valid); i++ {
		v.Offsets = append(v.Offsets, v.Offsets[i+1-n]+int32(size))
	}
	v.Len, v.Valid = len(valid), v.Valid[:0]
	v.NullUnless(valid)
	return nil
}
