package columnar

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
)

const (
	// A chunk of every column together holds about layerBytes, so that a scan of
	// them all fits its budget. A remote chunk is better a whole group, which can
	// then be fetched ahead in one range.
	layerBytes       = 32 << 20
	minChunkBytes    = 32 << 10
	localChunkBytes  = 1 << 20
	remoteChunkBytes = 16 << 20
	maxFetchBytes    = 64 << 20

	// A column is cut at most maxCuts times besides the edges of its groups. Its
	// chunks grow instead, up to maxChunkBytes.
	maxCuts       = 1 << 18
	maxChunkBytes = 64 << 20
)

// A cutter divides a table's rows into chunks, none of which lies in two groups.
type cutter struct {
	starts     []int64 // the first row of each group, then the number of rows
	chunkBytes int64
	cuts       map[int64]grid.Cuts // by the rows in a chunk, for columns to share
}

func newCutter(t *Table) (*cutter, error) {
	c := &cutter{starts: make([]int64, 1, len(t.Rows)+1), cuts: make(map[int64]grid.Cuts)}
	for i, rows := range t.Rows {
		end, ok := checked.Add(c.rows(), rows)
		if rows < 0 || !ok {
			return nil, fmt.Errorf("row group %d claims %d rows", i, rows)
		}
		c.starts = append(c.starts, end)
	}
	most := int64(localChunkBytes)
	if blob.IsRemote(t.File) {
		most = remoteChunkBytes
	}
	c.chunkBytes = min(max(layerBytes/max(countLeaves(t.Fields), 1), minChunkBytes), most)
	return c, nil
}

func countLeaves(fields []*Field) (n int64) {
	for _, f := range fields {
		n += max(countLeaves(f.Children), 1)
	}
	return n
}

func (c *cutter) rows() int64 { return c.starts[len(c.starts)-1] }

// cut returns the chunks of a column whose rows each take so many bytes of
// elements, and about so many of items.
func (c *cutter) cut(rowBytes, itemBytes int64) (grid.Cuts, error) {
	n := max(c.chunkBytes/max(rowBytes+itemBytes, 1), 2*c.rows()/maxCuts, 1)
	n = 1 << (bits.Len64(uint64(n)) - 1)
	if rowBytes > MaxDecoded || n > 1 && n > maxChunkBytes/max(rowBytes, 1) || c.rows()/n > maxCuts {
		return grid.Cuts{}, ErrTooLarge
	}
	if c.rows() == 0 {
		return grid.Cuts{Len: 1}, nil
	}
	if _, ok := c.cuts[n]; !ok {
		var edges []int64
		for group, end := range c.starts[1:] {
			for row := c.starts[group]; row < end; row += n {
				edges = append(edges, row)
			}
		}
		c.cuts[n] = grid.Cuts{Edges: append(edges, c.rows())}
	}
	return c.cuts[n], nil
}

// part returns the n rows of the table from first on, which lie in one group.
func (c *cutter) part(first, n int64) Part {
	next, _ := slices.BinarySearch(c.starts, first+1)
	return Part{Group: next - 1, First: first - c.starts[next-1], N: n}
}

// chunks is a column as [storage.Chunks].
type chunks struct {
	column *Column
	reader Reader
	cutter *cutter
	cuts   grid.Cuts
	// nullable has what the headers say of each level.
	nullable []bool
	// spread is the elements of the array for each that the reader gives. Only
	// fixed-size binary, whose bytes are a last dimension, has more than one.
	spread int
}

func (c *chunks) part(ref *storage.Ref) Part { return c.cutter.part(c.cuts.Extent(ref.Cell[0])) }

func (c *chunks) Locate(_ context.Context, refs []storage.Ref) error {
	return Guarded(func() error {
		for i := range refs {
			ref, part := &refs[i], c.part(&refs[i])
			c.reader.Locate(part, ref)
			if ref.Length > c.maxFetch(part) && !ref.Plain {
				ref.Offset, ref.Length = 0, 0 // the reader then fetches a piece at a time
			}
		}
		return nil
	})
}

// maxFetch returns the most bytes that are worth fetching ahead for a part. Far
// more than it decodes to are an unused dictionary, or the members of a struct
// of which only the nulls are wanted.
func (c *chunks) maxFetch(part Part) int64 {
	if c.column.Lists > 0 || c.column.HasArrays() {
		return maxFetchBytes
	}
	return min(4*part.N*c.column.Cell*int64(c.column.ElementSize(0))+localChunkBytes, maxFetchBytes)
}

func (c *chunks) Decode(ctx context.Context, ref *storage.Ref, packed []byte, dst *storage.Chunk) error {
	part := c.part(ref)
	return Guarded(func() error { return c.decode(ctx, part, Fetched{Offset: ref.Offset, Data: packed}, dst) })
}

// decode reads only those of a chunk's rows that are wanted.
func (c *chunks) decode(ctx context.Context, whole Part, fetched Fetched, dst *storage.Chunk) error {
	rowBytes := c.column.Cell * int64(c.column.ElementSize(0))
	from, to := int64(0), whole.N
	if rowBytes > 0 && dst.Lo < dst.Hi {
		from, to = dst.Lo/rowBytes, (dst.Hi+rowBytes-1)/rowBytes
	}
	top := storage.Block{Data: dst.Data[from*rowBytes : from*rowBytes : to*rowBytes], Valid: dst.Valid[:0], Items: dst.Items}
	levels := c.column.Levels(&top)
	if err := c.reader.Read(ctx, Part{whole.Group, whole.First + from, to - from}, fetched, levels); err != nil {
		return err
	}
	// Had the reader appended more, Data would no longer be the chunk's memory.
	if int64(len(top.Valid)) != (to-from)*c.column.Cell || int64(len(top.Data)) != (to-from)*rowBytes {
		return fmt.Errorf("row group %d does not hold the values that its header claims", whole.Group)
	}
	for level, b := range levels {
		if bytes.IndexByte(b.Valid, 0) < 0 {
			b.Valid = b.Valid[:0]
		} else if !c.nullable[level] {
			return errors.New("it holds nulls, though its headers count none")
		}
	}
	if len(top.Valid) > 0 {
		top.Valid = Spread(surround(top.Valid, int(from*c.column.Cell), int(whole.N*c.column.Cell)), 0, c.spread)
	}
	dst.Valid, dst.Items, dst.ItemSize = top.Valid, top.Items, top.ItemSize
	return nil
}

// surround lengthens valid to n bytes with zeros, of which so many come before it.
func surround(valid []byte, before, n int) []byte {
	end := before + len(valid)
	Extend(&valid, n-len(valid))
	copy(valid[before:end], valid)
	clear(valid[:before])
	clear(valid[end:])
	return valid
}
