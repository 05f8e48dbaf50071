package checkpoint

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/ranks"
)

// Load opens the checkpoint at path and calls [File.Load].
func Load(ctx context.Context, path string, items []Item, opts ...Option) error {
	f, err := Open(ctx, path, opts...)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Load(ctx, items)
}

// Load fills the items, which may be any of those that were saved, in any order
// and spread over the ranks in any way. Types must be the same as on saving.
//
// It verifies every byte before it stores it. A missing name or a wrong type or
// shape changes no item; after damage, some may have been filled.
func (f *File) Load(ctx context.Context, items []Item) error {
	wants, err := f.findAll(ctx, items)
	if err != nil {
		return err
	}
	return f.fill(ctx, wants)
}

// findAll is collective. It finds this rank's part of each item, and changes none.
func (f *File) findAll(ctx context.Context, items []Item) ([]*want, error) {
	wants := make([]*want, len(items))
	mine := make([]request, len(items))
	var err error
	for i := 0; i < len(items) && err == nil; i++ {
		wants[i] = &want{Item: &items[i]}
		err = wants[i].match(f)
		mine[i] = wants[i].request
	}
	rows, err := decide(ctx, f.comm, mine, err, func(all [][]request) ([][]rowRange, error) { return f.dealAllRows(wants, all) })
	if err != nil {
		return nil, err
	}
	return wants, ranks.Agree(ctx, f.comm, f.findParts(wants, rows))
}

// fill is collective.
func (f *File) fill(ctx context.Context, wants []*want) error {
	arrays, err := f.makeRoom(wants)
	m := &mover{layout: f.layout, path: f.path, comm: f.comm, tile: tileSize, open: func(region) regionIO {
		return valueReader{f.verified, f.path}
	}}
	if f.unpacked != nil {
		m.tile = packedTile
	} else if _, isRemote := f.stored.(remoteFile); isRemote {
		m.tile = remoteTile
	}
	if err := m.moveAll(ctx, arrays, err); err != nil {
		return err
	}
	for _, w := range wants {
		if w.attr != nil && !w.skipped {
			reflect.ValueOf(w.attr).Elem().Set(w.value)
		}
		if w.loaded != nil {
			*w.loaded = !w.skipped
		}
	}
	return nil
}

// A request is what a rank tells rank 0 about an item that it loads.
type request struct {
	Summary  string // must be the same on all ranks
	Elements int64
}

// A want is an item that has been found in a file.
type want struct {
	*Item
	*memory
	request
	value   reflect.Value // of an attribute
	regions []int
	shape   []int64
	part    part
	skipped bool // it is optional and absent, or it is damaged
}

// match finds the item in f, and checks its type and shape.
func (w *want) match(f *File) (err error) {
	if w.attr != nil {
		w.Summary = fmt.Sprintf("the attribute %q", w.name)
		a, ok := cdf.Find(f.layout.Attrs, w.name)
		w.skipped = !ok && w.optional
		if w.skipped {
			return nil
		}
		if !ok {
			return f.lacksAttr(w.name)
		}
		w.value, err = decodeAttr(a, reflect.ValueOf(w.attr).Elem())
		return about(f.path, w.Item, err)
	}
	w.memory, err = w.locate()
	if err != nil {
		return about(f.path, w.Item, err)
	}
	w.request = request{fmt.Sprintf("%v, in rows: %t", w.columns, w.spread.kind == spreadRows), w.elements}
	w.skipped = w.optional && !slices.ContainsFunc(f.variables, func(v Variable) bool { return v.belongsTo(w.name) })
	if w.skipped {
		return nil
	}
	for _, c := range w.columns {
		index, ok := f.indices[c.name]
		if !ok {
			return f.lacks(c.name, w.name)
		}
		if !w.fits(c, f.variables[index]) {
			return errkind.Errorf(ErrMismatch, "%s: the file holds %v, not %s", f.path, f.variables[index], w.expected(c))
		}
		w.regions = append(w.regions, index)
	}
	return nil
}

// fits takes the shape from the item's first column, and holds the others to it.
func (w *want) fits(c *column, v Variable) bool {
	rank := len(v.Shape) - len(c.cell)
	if v.Type != c.basic || rank < 0 || !slices.Equal(v.Shape[rank:], c.cell) {
		return false
	}
	shape := v.Shape[:rank]
	if len(w.regions) > 0 {
		return slices.Equal(shape, w.shape)
	}
	w.shape = shape
	if given := w.Item.shape; len(given) > 0 && given[0] == -1 && rank > 0 {
		return slices.Equal(given[1:], shape[1:])
	}
	return !w.shaped || slices.Equal(w.Item.shape, shape)
}

func (w *want) expected(c *column) string {
	switch {
	case len(w.regions) > 0:
		return fmt.Sprintf("%v%v", c.basic, slices.Concat(w.shape, c.cell))
	case w.shaped && len(w.Item.shape)+len(c.cell) == 0:
		return "one " + c.basic.String()
	case w.shaped:
		return fmt.Sprintf("%v%v", c.basic, slices.Concat(w.Item.shape, c.cell))
	case len(c.cell) > 0:
		return fmt.Sprintf("%v with a shape that ends in %v", c.basic, c.cell)
	}
	return c.basic.String()
}

// dealAllRows checks that the ranks want the same items, and returns for each rank
// the rows that it gets of each item.
func (f *File) dealAllRows(wants []*want, all [][]request) ([][]rowRange, error) {
	places := make([][]rowRange, len(all))
	for rank, theirs := range all {
		if !slices.EqualFunc(theirs, all[0], func(a, b request) bool { return a.Summary == b.Summary }) {
			return nil, errkind.Errorf(ErrInvalid, "%s: ranks 0 and %d load different items", f.path, rank)
		}
		places[rank] = make([]rowRange, len(wants))
	}
	elements := make([]int64, len(all))
	for i, w := range wants {
		if w.spread.kind != spreadRows || len(w.shape) == 0 {
			continue
		}
		for rank := range all {
			elements[rank] = all[rank][i].Elements
		}
		for rank, place := range rowRanges(dealRows(w.shape, elements)) {
			places[rank][i] = place
		}
	}
	return places, nil
}

func (f *File) findParts(wants []*want, rows []rowRange) error {
	for i, w := range wants {
		if w.attr != nil || w.skipped {
			continue
		}
		if err := w.findPart(rows[i], f.comm); err != nil {
			return errkind.Errorf(ErrMismatch, "%s: the file holds %v, and %w", f.path, f.variables[w.regions[0]], err)
		}
	}
	return nil
}

func (w *want) findPart(rows rowRange, c comm.Comm) (err error) {
	s := w.spread
	switch s.kind {
	case spreadWhole:
		s.box = wholeBox(w.shape)
	case spreadRows:
		if len(w.shape) == 0 {
			return fmt.Errorf("it has no rows to share among %d ranks", c.Size())
		}
		s.box = rowsBox(w.shape, rows.First, rows.Count)
	}
	w.part, err = newPart(w.shape, s, c.Rank(), c.Size())
	if err != nil || w.part.count == w.elements {
		return err
	}
	switch resizable := w.resize != nil && w.memtype == nil; {
	case !resizable:
		return fmt.Errorf("the memory for its %d elements has room for %d", w.part.count, w.elements)
	case w.elements > 0 && s.kind != spreadRows:
		return fmt.Errorf("the slice for its %d elements has %d: an empty slice takes any number", w.part.count, w.elements)
	case w.part.count > math.MaxInt/int64(w.goType.Size()):
		return fmt.Errorf("its %d elements are too many for this machine: load a box of them", w.part.count)
	}
	return nil
}

// dealRows returns the number of rows that each rank loads.
func dealRows(shape []int64, elements []int64) []int64 {
	rows, ranks := make([]int64, len(elements)), int64(len(elements))
	whole := true
	for rank, n := range elements {
		var err error
		rows[rank], err = rowsIn(n, shape)
		whole = whole && err == nil
	}
	if whole && sum(rows) == shape[0] {
		return rows
	}
	for rank := range rows {
		rows[rank] = shape[0] / ranks
		if int64(rank) < shape[0]%ranks {
			rows[rank]++
		}
	}
	return rows
}

// makeRoom resizes slices, once all ranks have found all their items.
func (f *File) makeRoom(wants []*want) (arrays []*array, err error) {
	for _, w := range wants {
		if w.attr != nil || w.skipped {
			continue
		}
		if w.part.count != w.elements {
			w.resize(int(w.part.count))
			w.memory, err = w.locate()
			if err != nil {
				return nil, about(f.path, w.Item, err)
			}
		}
		arrays = append(arrays, &array{w.Item, w.part, w.columns, w.regions})
	}
	return arrays, nil
}
