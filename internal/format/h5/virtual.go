package h5

import (
	"maps"
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/grid"
)

var mappingList = structure{name: "list of a virtual dataset's sources"}

// A Mapping says that some of a virtual dataset's elements, in C order, are
// some of another dataset's.
type Mapping struct {
	// File is "." for the virtual dataset's own. In File and Path, "%b" stands for
	// the number of a block, and "%%" for a percent sign.
	File, Path      string
	Source, Virtual Selection
}

// A Selection is some of the elements of a dataspace.
type Selection struct {
	// Stripes has one entry for each dimension, unless All or None is set. A
	// Count or a Block may be [Unlimited].
	Stripes   []grid.Stripe
	All, None bool
}

// Mappings reads those of a Virtual dataset (section III.F).
func (d *Dataset) Mappings() ([]Mapping, error) {
	f, at := d.File, d.mappings.Collection
	if at == Undefined {
		return nil, nil
	}
	collection, err := f.Collection(at)
	if err != nil {
		return nil, err
	}
	b, err := collection.object(d.mappings.Index)
	if err != nil {
		return nil, err
	}
	c, err := f.verified(mappingList, at, b)
	if err != nil {
		return nil, err
	}
	version, count := c.u8(), c.length()
	if version > 1 || count > maxEntries {
		return nil, unsupported("the %s has the unknown version %d, or more entries than the limit of %d", mappingList.name, version, maxEntries)
	}
	var mappings []Mapping
	for range count {
		m, err := c.mapping(version, mappings)
		if c.short {
			return nil, c.check(mappingList.name)
		}
		if err != nil {
			return nil, err
		}
		mappings = append(mappings, m)
	}
	return mappings, nil
}

// mapping reads one entry. From version 1 on, it may borrow the names of an earlier one.
func (c *cursor) mapping(version int, earlier []Mapping) (m Mapping, err error) {
	const borrowsFile, borrowsPath, sameFile = 1, 2, 4
	flags := 0
	if version > 0 {
		flags = c.u8()
	}
	lender := func() Mapping {
		if i := c.length(); i < int64(len(earlier)) {
			return earlier[i]
		}
		c.short = true
		return Mapping{}
	}
	switch {
	case flags&sameFile != 0:
		m.File = "."
	case flags&borrowsFile != 0:
		m.File = lender().File
	default:
		m.File = c.text(1)
	}
	if flags&borrowsPath != 0 {
		m.Path = lender().Path
	} else {
		m.Path = c.text(1)
	}
	m.Source, err = c.selection()
	if err == nil {
		m.Virtual, err = c.selection()
	}
	return m, err
}

func irregular() error {
	return unsupported("it is a virtual dataset whose selections are not regular, which is not supported")
}

// selection reads a dataspace's selection (appendix D.A).
func (c *cursor) selection() (Selection, error) {
	const none, hyperslab, all, isRegular = 0, 2, 3, 1
	kind, version := c.u32(), c.u32()
	if kind == none || kind == all {
		c.skip(8)
		return Selection{All: kind == all, None: kind == none}, nil
	}
	flags, width := 0, 4
	switch {
	case kind != hyperslab:
		return Selection{}, irregular()
	case version == 1:
		c.skip(8)
	case version == 2:
		flags, width = c.u8(), 8
		c.skip(4)
	case version == 3:
		flags, width = c.u8(), c.u8()
	default:
		return Selection{}, unsupported("it is a virtual dataset with a selection of the unknown version %d", version)
	}
	rank := c.u32()
	if rank < 1 || rank > MaxRank || width < 2 {
		return Selection{}, damagedSelection()
	}
	if flags&isRegular == 0 {
		return c.blockList(int(rank), width)
	}
	stripes := make([]grid.Stripe, rank)
	for i := range stripes {
		s := grid.Stripe{Start: c.count(width), Stride: c.count(width), Count: c.bound(width), Block: c.bound(width)}
		if s.Count > 1 && s.Stride < max(s.Block, 1) {
			return Selection{}, damagedSelection()
		}
		stripes[i] = s
	}
	return Selection{Stripes: stripes}, nil
}

func damagedSelection() error {
	return malformed("the %s is damaged: a selection is impossible", mappingList.name)
}

// blockList reads a selection that is given as the corners of its blocks, as
// the oldest form gives even a regular one.
func (c *cursor) blockList(rank, width int) (Selection, error) {
	count := c.count(width)
	size, _ := checked.Product(count, int64(2*rank*width))
	corners := c.take(size)
	if len(corners) == 0 {
		return Selection{None: true}, nil
	}
	corner := func(block, end, dim int) int64 {
		field := c.cursor(corners[((2*block+end)*rank+dim)*width:])
		return min(field.count(width), Unlimited/2)
	}
	stripes, product := make([]grid.Stripe, rank), int64(1)
	for dim := range stripes {
		starts, length := map[int64]bool{}, corner(0, 1, dim)-corner(0, 0, dim)+1
		for block := range int(count) {
			starts[corner(block, 0, dim)] = true
			if corner(block, 1, dim)-corner(block, 0, dim)+1 != length {
				return Selection{}, irregular()
			}
		}
		var regular bool
		stripes[dim], regular = stripeOf(slices.Sorted(maps.Keys(starts)), length)
		product, _ = checked.Product(product, stripes[dim].Count)
		if !regular {
			return Selection{}, irregular()
		}
	}
	// No block is listed twice, so they are every combination if they are that many.
	if product != count {
		return Selection{}, irregular()
	}
	return Selection{Stripes: stripes}, nil
}

// stripeOf returns the stripe whose blocks have these ascending starts, if there is one.
func stripeOf(starts []int64, length int64) (grid.Stripe, bool) {
	s := grid.Stripe{Start: starts[0], Stride: length, Count: int64(len(starts)), Block: length}
	if len(starts) > 1 {
		s.Stride = starts[1] - starts[0]
	}
	for i := 1; i < len(starts); i++ {
		if starts[i]-starts[i-1] != s.Stride {
			return s, false
		}
	}
	return s, length > 0 && s.Stride >= length
}
