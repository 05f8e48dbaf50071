package parquetread

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/storage"
)

// A reader is a [columnar.Reader] of one leaf.
type reader struct {
	file   *file
	column *columnar.Column
	// leaf is nil for a struct that has none. A struct's nulls are told by the
	// levels of any leaf under it.
	leaf *node
	size int // of a value in a block
	// fixed and lists are the fixed-size lists and the lists on the way.
	fixed, lists []place
	defined      uint8 // the level from which the column's last field is not null
	int96Unit    func() time.Duration
	chunks       columnar.Shared[chunkState] // by row group
}

func (f *file) newReader(ctx context.Context, c *columnar.Column) *reader {
	r := f.plainReader(c)
	if r.hasValues() && r.leaf.physical == typeInt96 {
		r.settleInt96Unit(ctx)
	}
	return r
}

func (f *file) plainReader(c *columnar.Column) *reader {
	last := f.places[c.Leaf()]
	r := &reader{file: f, column: c, leaf: plainestLeaf(last.node), size: c.ValueSize(), defined: last.defined}
	for _, field := range c.Path {
		switch {
		case field.Kind == columnar.FixedList && len(r.fixed) < len(c.Dims):
			r.fixed = append(r.fixed, f.places[field])
		case field.Kind == columnar.FixedList || field.Kind == columnar.List:
			r.lists = append(r.lists, f.places[field])
		}
	}
	return r
}

// plainestLeaf returns the leaf under n that lies in the fewest lists.
func plainestLeaf(n *node) (best *node) {
	if n.physical != typeGroup {
		return n
	}
	for _, child := range n.nodes {
		if leaf := plainestLeaf(child); leaf != nil && (best == nil || leaf.rep < best.rep) {
			best = leaf
		}
	}
	return best
}

func (r *reader) hasValues() bool { return r.column.Leaf().Kind != columnar.Struct }

// HasNulls implements [columnar.Reader].
func (r *reader) HasNulls(level int) bool {
	// An element is null if its level falls short of defined, and cannot fall
	// short of that at which the list around it has an item.
	defined, least := r.defined, uint8(0)
	if level < len(r.lists) {
		defined = r.lists[level].defined
	}
	if level > 0 {
		least = r.lists[level-1].node.def
	}
	if r.leaf == nil || defined == least {
		return false
	}
	for _, g := range r.file.groups {
		if !g.chunks[r.leaf.leaf].noNulls {
			return true
		}
	}
	isNested := len(r.column.Path) > 1 || !r.hasValues()
	return isNested && !r.file.countsAllNulls() || r.column.Leaf().Kind == columnar.Null
}

// Locate has a whole column chunk of a remote file fetched ahead, beside others.
func (r *reader) Locate(part columnar.Part, ref *storage.Ref) {
	group := r.file.groups[part.Group]
	c := group.chunks[r.leaf.leaf]
	if r.file.IsRemote() && part.N == group.rows && c.otherFile == "" && r.file.Check(c.start, c.size) == nil {
		ref.Offset, ref.Length = c.start, c.size
	}
}

// batchSlots is how many slots are decoded at once.
const batchSlots = 4096

// A scratch is the working memory of a task.
type scratch struct {
	rep, def         [batchSlots]uint8
	indices          [batchSlots]uint32
	numbers          [batchSlots]uint64
	arrays           [batchSlots][]byte
	stored, physical []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// A task is one call of Read.
type task struct {
	*reader
	*scratch
	chunk      *chunkState
	groupRows  int64
	fetched    columnar.Fetched
	dictionary *dictionary

	levels      []*storage.Block
	rows, begun int64 // wanted, and begun in levels
	arrayWriter columnar.ArrayWriter
}

// Read implements [columnar.Reader].
func (r *reader) Read(ctx context.Context, part columnar.Part, fetched columnar.Fetched, levels []*storage.Block) error {
	group := &r.file.groups[part.Group]
	chunk, err := r.chunks.Get(int64(part.Group), func() (*chunkState, int64, error) {
		c := &group.chunks[r.leaf.leaf]
		state, err := newChunkState(c, r.file.File)
		return state, min(max(c.plainSize, 0), columnar.MaxDecoded), err
	})
	if err != nil {
		return err
	}
	s := scratches.Get().(*scratch)
	defer func() {
		clear(s.arrays[:]) // they would keep pages alive
		scratches.Put(s)
	}()
	t := task{reader: r, scratch: s, chunk: chunk, groupRows: group.rows, fetched: fetched, levels: levels, rows: part.N}
	if err := t.readRows(ctx, part.First); err != nil {
		return fmt.Errorf("row group %d: %w", part.Group, err)
	}
	r.chunks.Done(int64(part.Group), part.N, group.rows)
	return nil
}

func (t *task) readRows(ctx context.Context, first int64) error {
	i, err := t.findRow(ctx, first)
	if err != nil {
		return err
	}
	for isFirst := true; ; i, isFirst = i+1, false {
		// The last row of a list may go on in the next page.
		if t.begun == t.rows && t.leaf.rep == 0 {
			return nil
		}
		e, err := t.entry(ctx, i)
		switch {
		case err != nil:
			return err
		case t.begun == t.rows && (e == nil || !e.continues):
			return nil
		case e == nil:
			return errRows
		}
		finished, err := t.readPage(ctx, e, isFirst, first-e.firstRow)
		if err != nil || finished {
			return err
		}
	}
}

// readPage appends rows from a page, and reports whether the last ended within
// it. In the first page of a task it passes over so many rows.
func (t *task) readPage(ctx context.Context, e *pageEntry, isFirst bool, skip int64) (finished bool, err error) {
	p, err := t.page(ctx, e)
	if err != nil {
		return false, err
	}
	c := p.before(max(skip, 0))
	if isFirst {
		if err := t.advance(ctx, &c, skip, t.skipSlots); err != nil {
			return false, err
		}
	}
	end, left := c.rows+t.rows-t.begun, c.left
	if c.rows == 0 && end >= e.rows && t.exceedsLimit(left) {
		return false, columnar.ErrTooLarge
	}
	if err := t.advance(ctx, &c, end, t.appendSlots); err != nil {
		return false, fmt.Errorf("the page at byte %d: %w", e.offset, err)
	}
	if c.left > 0 {
		p.remember(c)
	}
	t.chunk.pages.Done(e.offset, int64(left-c.left), e.slots)
	return c.left > 0, nil
}

// advance moves c to the start of a row of its page, or else to the page's end.
// It hands each batch of slots on the way to use, with their repetition levels read.
func (t *task) advance(ctx context.Context, c *cursor, row int64, use func(c *cursor, slots int) error) error {
	for c.left > 0 {
		n, err := t.readRepetitions(c, row)
		if n == 0 || err != nil {
			return err
		}
		if err := use(c, n); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		c.left -= n
	}
	return nil
}

// readRepetitions reads the levels of a batch that stops before a row begins, and
// returns their number.
func (t *task) readRepetitions(c *cursor, row int64) (int, error) {
	n := min(c.left, batchSlots)
	if t.leaf.rep == 0 {
		n = int(min(int64(n), row-c.rows))
		c.rows += int64(n)
		return n, nil
	}
	before := c.rep
	if err := readHybrid(&c.rep, t.rep[:n]); err != nil {
		return 0, err
	}
	for i, level := range t.rep[:n] {
		switch {
		case level != 0:
		case c.rows == row:
			c.rep = before
			return i, readHybrid(&c.rep, t.rep[:i])
		default:
			c.rows++
		}
	}
	return n, nil
}
