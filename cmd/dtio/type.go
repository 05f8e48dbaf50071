package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/segment"
)

type typeCommand struct {
	Type    string  `arg:"" help:"The datatype in dtio's notation, or @FILE."`
	JSON    bool    `xor:"form" help:"Print the bounds as JSON."`
	Dot     bool    `xor:"form" help:"Print a Graphviz picture of the compiled loop."`
	Blocks  bool    `xor:"form" help:"Print the offset and the length in bytes of each contiguous block."`
	Datarep repFlag `placeholder:"REP" values:"native,external32,little-endian" help:"Describe the type in this representation: native (default), external32 or little-endian."`
}

func (typeCommand) Help() string {
	return `The notation has MPI's constructors, with their arguments in MPI's order:

	contiguous(n,T)   vector(n,blocklen,stride,T)   hvector(n,blocklen,bytestride,T)
	indexed([lens],[displs],T)             hindexed([lens],[bytedispls],T)
	indexed_block(blocklen,[displs],T)     hindexed_block(blocklen,[bytedispls],T)
	struct([lens],[bytedispls],[T,...])    resized(T,lb,extent)    dup(T)
	subarray([sizes],[subsizes],[starts],c|fortran,T)
	darray(size,rank,[gsizes],[block|cyclic|none,...],[N|default,...],[psizes],c|fortran,T)
	record{x: float64, id: int32}

Examples:

	dtio type 'record{id: int32, x: float64}'
	dtio type 'vector(3,2,4,float32)' --blocks
	dtio type @halo.type --dot | dot -Tsvg > halo.svg`
}

func (cmd *typeCommand) Run(ctx context.Context, c *console) error {
	t, err := c.parseType(cmd.Type)
	if err != nil {
		return err
	}
	rep := cmd.Datarep.rep
	switch {
	case cmd.JSON:
		return display.WriteJSON(c.stdout, newTypeSummary(t, rep))
	case cmd.Dot:
		return t.WriteDot(c.stdout, rep)
	case cmd.Blocks:
		return c.printBlocks(ctx, t, rep)
	}
	return c.print(append(describeBounds(t, rep), describeMembers(t, rep)...)...)
}

type typeSummary struct {
	Size           int64 `json:"size"`
	LB             int64 `json:"lb"`
	Extent         int64 `json:"extent"`
	TrueLB         int64 `json:"true_lb"`
	TrueExtent     int64 `json:"true_extent"`
	Elements       int64 `json:"elements"`
	External32Size int64 `json:"external32_size"`
}

func newTypeSummary(t *datatype.Type, rep datatype.Rep) typeSummary {
	b := t.Bounds(rep)
	return typeSummary{b.Size, b.LB, b.Extent, b.TrueLB, b.TrueExtent, t.Elements(), t.Bounds(datatype.External32).Size}
}

// typeWidth is the most of a type's notation that a summary repeats.
const typeWidth = 100

func describeBounds(t *datatype.Type, rep datatype.Rep) []string {
	s, contiguous := newTypeSummary(t, rep), "no"
	if t.IsContiguous(rep) {
		contiguous = "yes"
	}
	return new(display.Grid).Lines([][]string{
		{"type", display.Shorten(display.Escape(t.String()), typeWidth)},
		{"size", decimal(s.Size)},
		{"lb", decimal(s.LB)},
		{"extent", decimal(s.Extent)},
		{"true lb", decimal(s.TrueLB)},
		{"true extent", decimal(s.TrueExtent)},
		{"elements", decimal(s.Elements)},
		{"external32 size", decimal(s.External32Size)},
		{"blocks", decimal(t.Loop(rep).Blocks())},
		{"contiguous", contiguous},
	})
}

// describeMembers lists where the fields of a record lie.
func describeMembers(t *datatype.Type, rep datatype.Rep) []string {
	members := t.Members(rep)
	if len(members) == 0 || members[0].Name == "" {
		return nil
	}
	rows := [][]string{nil, {"field", "offset", "type"}}
	for _, m := range members {
		rows = append(rows, []string{display.Escape(m.Name), decimal(m.Offset), display.Shorten(display.Escape(m.Type.String()), typeWidth)})
	}
	return (&display.Grid{Right: []bool{false, true}}).Lines(rows)
}

func (c *console) printBlocks(ctx context.Context, t *datatype.Type, rep datatype.Rep) error {
	blocks, err := segment.Buffer{Type: t, Count: 1, Rep: rep}.AllVectors(0, t.Bounds(rep).Size)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(c.stdout)
	for b := range blocks {
		if _, err := fmt.Fprintln(w, b.Offset, b.Length); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return w.Flush()
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
