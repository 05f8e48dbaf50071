package h5

import (
	"context"
	"encoding/binary"
	"sort"

	"github.com/dtio/dtio/internal/storage"
)

// compareKey orders a key's coordinates, 8 bytes each, against a cell whose
// own are multiplied by scale.
func compareKey(key []byte, cell, scale []int64) int {
	for i, unit := range scale {
		have, want := binary.LittleEndian.Uint64(key[8*i:]), uint64(cell[i]*unit)
		if have < want {
			return -1
		}
		if have > want {
			return +1
		}
	}
	return 0
}

// firstFrom returns the first of the refs from lo up to hi that is not before a key.
func firstFrom(refs []storage.Ref, lo, hi int, key []byte, scale []int64) int {
	return lo + sort.Search(hi-lo, func(i int) bool { return compareKey(key, refs[lo+i].Cell, scale) <= 0 })
}

// oldKeyPrefix is the size and the mask, which come before an old key's coordinates.
const oldKeyPrefix = 8

// locateInOldTree searches a B-tree of version 1. Its keys count elements, with
// a last coordinate of 0, and the key before a child is the least within it.
func (d *Dataset) locateInOldTree(ctx context.Context, refs []storage.Ref) error {
	tree := btree1{d.File, treeOfChunks, oldKeyPrefix + 8*(len(d.Chunk)+1), d.File.chunkK}
	return d.searchOldLevel(ctx, &tree, []node{tree.locate(d.Start, anyHeight, 0, len(refs))}, refs)
}

// searchOldLevel searches some nodes of one height, and then all their children together.
// Once a level is spread over the cores, each core goes on down from its own nodes.
func (d *Dataset) searchOldLevel(ctx context.Context, tree *btree1, level []node, refs []storage.Ref) error {
	var next []node
	spread := d.File.spreads(level)
	err := d.File.readNodesAtOnce(ctx, oldTreeNode, level, func(n *node, b []byte) error {
		parsed, err := tree.parse(n, b)
		switch {
		case err != nil:
			return err
		case parsed.height == 0:
			return d.searchOldLeaf(&parsed, n.at, refs[n.lo:n.hi])
		case !keysAscend(&parsed, len(d.Chunk)):
			return d.File.damaged(oldTreeNode, n.at, "its keys are out of order")
		case spread:
			children := make([]node, 0, min(n.hi-n.lo, parsed.count))
			return d.searchOldLevel(ctx, tree, d.appendChildren(children, tree, &parsed, refs[:n.hi], n.lo), refs)
		}
		next = d.appendChildren(next, tree, &parsed, refs[:n.hi], n.lo)
		return nil
	})
	if err != nil || len(next) == 0 {
		return err
	}
	return d.searchOldLevel(ctx, tree, next, refs)
}

// appendChildren appends the children of a node that hold the refs from lo on.
func (d *Dataset) appendChildren(children []node, tree *btree1, n *oldNode, refs []storage.Ref, lo int) []node {
	for i := 0; lo < len(refs); {
		// What comes before the first key goes to the first child, which will lack it.
		i = d.lastNotAfter(n, i+1, refs[lo].Cell)
		hi := len(refs)
		if i+1 < n.count {
			hi = firstFrom(refs, lo+1, hi, n.key(i + 1)[oldKeyPrefix:], d.Chunk)
		}
		children, lo = append(children, tree.locate(n.child(i), n.height-1, lo, hi)), hi
	}
	return children
}

// lastNotAfter returns the last entry whose key is not after a cell. Only those
// from first on are searched, and the one before them stands for none.
func (d *Dataset) lastNotAfter(n *oldNode, first int, cell []int64) int {
	return first - 1 + sort.Search(n.count-first, func(i int) bool {
		return compareKey(n.key(first + i)[oldKeyPrefix:], cell, d.Chunk) > 0
	})
}

func (d *Dataset) searchOldLeaf(n *oldNode, at Address, refs []storage.Ref) error {
	holds := func(i int, ref *storage.Ref) bool {
		return i >= 0 && i < n.count && compareKey(n.key(i)[oldKeyPrefix:], ref.Cell, d.Chunk) == 0
	}
	next, missed := 0, false
	for r := range refs {
		ref, i := &refs[r], next
		if !holds(i, ref) {
			i = d.lastNotAfter(n, next, ref.Cell)
			if !holds(i, ref) {
				missed = true
				continue
			}
		}
		key := n.key(i)
		size, mask := binary.LittleEndian.Uint32(key), binary.LittleEndian.Uint32(key[4:])
		if n.child(i) == Undefined {
			return d.File.damaged(oldTreeNode, at, "a chunk has no address")
		}
		if err := d.place(ref, n.child(i), int64(size), mask); err != nil {
			return err
		}
		next = i + 1
	}
	// These nodes have no checksum, and a damaged key must not pass for an absent chunk.
	if missed && (!keysAscend(n, len(d.Chunk)) || !keysLieOnGrid(n, d.Chunk)) {
		return d.File.damaged(oldTreeNode, at, "its keys are out of order, or are not those of chunks")
	}
	return nil
}

func oldCoordinate(n *oldNode, entry, dim int) uint64 {
	return binary.LittleEndian.Uint64(n.key(entry)[oldKeyPrefix+8*dim:])
}

func keysAscend(n *oldNode, rank int) bool {
	last := 8 * (rank - 1)
	for i := 1; i < n.count; i++ {
		before, key := n.key(i - 1)[oldKeyPrefix:], n.key(i)[oldKeyPrefix:]
		for at := 0; ; at += 8 {
			a, b := binary.LittleEndian.Uint64(before[at:]), binary.LittleEndian.Uint64(key[at:])
			if a < b {
				break
			}
			if a > b || at >= last {
				return false
			}
		}
	}
	return true
}

func keysLieOnGrid(n *oldNode, chunk []int64) bool {
	for i := range n.count {
		for dim, length := range chunk {
			if oldCoordinate(n, i, dim)%uint64(length) != 0 {
				return false
			}
		}
	}
	return true
}

// locateInTree searches a B-tree of version 2. A record is an entry, followed
// by a key that counts chunks.
func (d *Dataset) locateInTree(ctx context.Context, refs []storage.Ref) error {
	keySize, kind := 8*len(d.Chunk), recordChunk
	if len(d.Filters) > 0 {
		kind = recordFilteredChunk
	}
	tree, err := header(&d.index.tree, func() (*btree2, error) { return d.File.btree2(d.Start, kind, keySize) })
	if err != nil {
		return err
	}
	entrySize := tree.recordSize - keySize
	if !d.isEntrySize(entrySize) {
		return d.File.damaged(treeHeader, d.Start, "its records have the wrong size")
	}
	ones := make([]int64, len(d.Chunk))
	for i := range ones {
		ones[i] = 1
	}
	return tree.descend(ctx, len(refs), func(n *treeNode, lo, end int, next []node) ([]node, error) {
		compare := func(i, r int) int { return compareKey(n.record(i)[entrySize:], refs[r].Cell, ones) }
		for i := 0; lo < end; {
			if i < n.count && compare(i, lo) < 0 {
				from := i
				i += sort.Search(n.count-from, func(j int) bool { return compare(from+j, lo) >= 0 })
			}
			if i < n.count && compare(i, lo) == 0 {
				if err := d.placeEntry(&refs[lo], n.record(i)[:entrySize]); err != nil {
					return nil, err
				}
				i, lo = i+1, lo+1
				continue
			}
			hi := end
			if i < n.count {
				hi = firstFrom(refs, lo+1, end, n.record(i)[entrySize:], ones)
			}
			if n.height > 0 {
				next = append(next, n.child(i, lo, hi))
			}
			lo = hi
		}
		return next, nil
	})
}
