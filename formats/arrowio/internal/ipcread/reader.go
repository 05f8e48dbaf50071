package ipcread

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/storage"
)

// A reader is a [columnar.Reader] of one column.
type reader struct {
	file         *file
	column       *columnar.Column
	states       columnar.Shared[batchState]    // by batch
	dictionaries columnar.Shared[storage.Block] // by version
}

// level returns the part of the column's path that makes the elements of a level.
func (r *reader) level(level int) []*columnar.Field {
	path := r.column.Path
	first := slices.IndexFunc(path, func(f *columnar.Field) bool { return f.Kind == columnar.List })
	switch {
	case first < 0:
		return path
	case level == 0:
		return path[:first+1]
	case level == r.column.Lists:
		return path[first+level:]
	}
	return path[first+level:][:1]
}

// HasNulls implements [columnar.Reader].
func (r *reader) HasNulls(level int) bool {
	for _, f := range r.level(level) {
		l := r.file.layouts[f]
		if l.entries != nil || f.Kind == columnar.Null { // a dictionary's entries may be null
			return true
		}
		for _, b := range r.file.batches {
			if _, nulls := b.node(l); nulls != 0 {
				return true
			}
		}
	}
	return false
}

// Locate has plain numbers read in place. In a remote file it has the buffers of
// a whole batch fetched ahead, beside others.
func (r *reader) Locate(part columnar.Part, ref *storage.Ref) {
	b := r.file.batches[part.Group]
	if s, ok := r.plainValues(b, part); ok {
		ref.Offset, ref.Length, ref.Plain = s.offset, s.size, true
		return
	}
	if !r.file.IsRemote() || part.N != b.rows {
		return
	}
	start, end := b.end, b.body
	for _, f := range r.column.Path {
		l := r.file.layouts[f]
		for i := range b.bufferCount(l) {
			if s, err := b.buffer(l, i); err == nil && s.size > 0 {
				start, end = min(start, s.offset), max(end, s.offset+s.size)
			}
		}
	}
	if start < end {
		ref.Offset, ref.Length = start, end-start
	}
}

// plainValues returns the bytes of a part, if they are its elements as they lie.
func (r *reader) plainValues(b *batch, part columnar.Part) (span, bool) {
	leaf := r.column.Leaf()
	l := r.file.layouts[leaf]
	isFixed := leaf.Kind == columnar.Number && l.width > 0 && r.file.isNative() || leaf.Kind == columnar.FixedBytes
	if !isFixed || r.column.Lists > 0 || r.column.Cell == 0 || l.entries != nil || b.codec != codecNone {
		return span{}, false
	}
	for _, f := range r.column.Path {
		if length, nulls := b.node(r.file.layouts[f]); nulls != 0 || length < b.rows {
			return span{}, false
		}
	}
	s, err := b.buffer(l, 1)
	rowBytes := r.column.Cell * int64(l.width)
	if err != nil || part.First+part.N > s.size/rowBytes {
		return span{}, false
	}
	return span{s.offset + part.First*rowBytes, part.N * rowBytes}, true
}

// A task is one call of Read.
type task struct {
	*reader
	group       int
	batch       *batch
	state       *batchState
	fetched     columnar.Fetched
	arrayWriter columnar.ArrayWriter
}

// Read implements [columnar.Reader].
func (r *reader) Read(ctx context.Context, part columnar.Part, fetched columnar.Fetched, levels []*storage.Block) error {
	t := task{reader: r, group: part.Group, batch: r.file.batches[part.Group], fetched: fetched}
	var err error
	if t.batch.codec != codecNone {
		// What its buffers will decode to is not known, so it counts as large.
		t.state, err = r.states.Get(int64(part.Group), func() (*batchState, int64, error) {
			return new(batchState), columnar.MaxDecoded, nil
		})
	}
	first, n := part.First, part.N
	for level := 0; level < len(levels) && err == nil; level++ {
		first, n, err = t.readLevel(ctx, level, first, n, levels[level])
	}
	if err != nil {
		return fmt.Errorf("record batch %d: %w", part.Group, err)
	}
	r.states.Done(int64(part.Group), part.N, t.batch.rows)
	return nil
}

// readLevel reads n values of a level's first field, from first on. It returns
// the items that they refer to, if they are lists.
func (t *task) readLevel(ctx context.Context, level int, first, n int64, dst *storage.Block) (firstItem, items int64, err error) {
	path := t.level(level)
	if err := t.checkLength(t.file.layouts[path[0]], first+n); err != nil {
		return 0, 0, err
	}
	if n > columnar.MaxDecoded/int64(max(t.column.ElementSize(level), 1)) {
		return 0, 0, columnar.ErrTooLarge
	}
	columnar.Fill(columnar.Extend(&dst.Valid, int(n)), 1)
	last := path[len(path)-1]
	for _, f := range path[:len(path)-1] {
		if err := t.addNulls(ctx, t.file.layouts[f], first, dst.Valid); err != nil {
			return 0, 0, err
		}
		if f.Kind == columnar.FixedList {
			first, dst.Valid = first*f.Len, columnar.Spread(dst.Valid, 0, int(f.Len))
		}
	}
	if level == t.column.Lists {
		return 0, 0, t.readLeaf(ctx, t.file.layouts[last], first, dst.Valid, dst)
	}
	return t.readLists(ctx, last, first, dst)
}

func (t *task) checkLength(l *layout, end int64) error {
	if length, _ := t.batch.node(l); end < 0 || end > length {
		return errors.New("an array is shorter than its batch")
	}
	return nil
}

// addNulls clears the bytes of valid whose values, from first on, are null.
func (t *task) addNulls(ctx context.Context, l *layout, first int64, valid []byte) error {
	if err := t.checkLength(l, first+int64(len(valid))); err != nil {
		return err
	}
	if l.buffers == 0 { // the null type
		clear(valid)
		return nil
	}
	if _, nulls := t.batch.node(l); nulls == 0 {
		return nil
	}
	return t.maskByBits(ctx, l, 0, first, valid)
}

// maskByBits clears the bytes of dst whose bits in a buffer, from first on, are clear.
func (t *task) maskByBits(ctx context.Context, l *layout, buffer int, first int64, dst []byte) error {
	if len(dst) == 0 {
		return nil
	}
	shift := uint(first % 8)
	bits, err := t.bytes(ctx, l, buffer, first/8, (int64(shift)+int64(len(dst))+7)/8)
	if err != nil {
		return err
	}
	for i := range dst {
		bit := uint(i) + shift
		dst[i] &= bits[bit/8] >> (bit % 8) & 1
	}
	return nil
}

// readLists appends a list for each byte of dst.Valid.
func (t *task) readLists(ctx context.Context, f *columnar.Field, first int64, dst *storage.Block) (firstItem, items int64, err error) {
	l := t.file.layouts[f]
	if err := t.addNulls(ctx, l, first, dst.Valid); err != nil {
		return 0, 0, err
	}
	if f.Kind == columnar.List {
		return t.appendReferences(ctx, l, first, dst.Valid, dst, 0)
	}
	for i, valid := range dst.Valid {
		dst.Data = columnar.AppendReference(dst.Data, int64(valid)*f.Len, int64(i)*f.Len)
	}
	firstItem, ok := checked.Mul(first, f.Len)
	if !ok {
		return 0, 0, errShortBuffer
	}
	return firstItem, int64(len(dst.Valid)) * f.Len, nil
}

// appendReferences appends an element for each byte of valid from the offsets of a
// list or a string, and returns the items that they span. The first of those will
// lie at base among dst's.
func (t *task) appendReferences(ctx context.Context, l *layout, first int64, valid []byte, dst *storage.Block, base int64) (firstItem, items int64, err error) {
	if len(valid) == 0 {
		return 0, 0, nil
	}
	offsets, err := t.values(ctx, l, first, int64(len(valid))+1)
	if err != nil {
		return 0, 0, err
	}
	firstItem = t.file.integer(offsets, 0, l.width, true)
	start := firstItem
	for i := range valid {
		end := t.file.integer(offsets, i+1, l.width, true)
		if start < 0 || end < start {
			return 0, 0, errors.New("the offsets of an array do not ascend")
		}
		dst.Data = columnar.AppendReference(dst.Data, int64(valid[i])*(end-start), base+start-firstItem)
		start = end
	}
	return firstItem, start - firstItem, nil
}
