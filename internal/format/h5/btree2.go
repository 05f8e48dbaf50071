package h5

import (
	"context"
	"slices"
	"sort"

	"github.com/dtio/dtio/internal/checked"
)

var (
	treeHeader = structure{"B-tree header", "BTHD"}
	treeInner  = structure{"B-tree node", "BTIN"}
	treeLeaf   = structure{"B-tree node", "BTLF"}
)

// The kinds of record in a B-tree of version 2.
const (
	recordHuge          = 1
	recordFilteredHuge  = 2
	recordLinkName      = 5
	recordAttributeName = 8
	recordChunk         = 10
	recordFilteredChunk = 11
)

// nodeOverhead is a node's signature, version, kind and checksum.
const nodeOverhead = 6 + checksumSize

// A btree2 is a B-tree of version 2, whose inner nodes hold records too (section III.A.2).
type btree2 struct {
	file       *File
	kind       int
	recordSize int
	root       Address
	rootCount  int64
	total      int64 // of its records
	countSize  int   // of the count of records in a child
	levels     []treeLevel
}

// A treeLevel is what the nodes at one height have in common. Leaves are at 0.
type treeLevel struct {
	capacity    int64 // records
	pointerSize int   // of a child's address and counts; 0 in a leaf
}

// btree2 reads a tree's header. Its records must be of the given kind, and of at least that size.
func (f *File) btree2(at Address, kind, leastRecordSize int) (*btree2, error) {
	c, err := f.load(treeHeader, at, int64(18+f.addressSize+f.lengthSize+checksumSize))
	if err != nil {
		return nil, err
	}
	c.skip(1)
	t := &btree2{file: f, kind: c.u8()}
	nodeSize := c.u32()
	t.recordSize = c.u16()
	depth := c.u16()
	c.skip(2)
	t.root, t.rootCount, t.total = c.address(), int64(c.u16()), c.length()
	if t.kind != kind || t.recordSize < leastRecordSize || depth > maxTreeDepth || nodeSize < int64(nodeOverhead+t.recordSize) {
		return nil, f.damaged(treeHeader, at, "it has the wrong kind of records, or impossible sizes")
	}
	// The widths of the counts follow from the most records that each could count.
	below := (nodeSize - nodeOverhead) / int64(t.recordSize)
	t.countSize, t.levels = bytesFor(below), []treeLevel{{capacity: below}}
	totalSize := 0
	for range depth {
		pointer := f.addressSize + t.countSize + totalSize
		capacity := max(nodeSize-nodeOverhead-int64(pointer), 0) / int64(t.recordSize+pointer)
		t.levels = append(t.levels, treeLevel{capacity, pointer})
		below, _ = checked.Product(capacity+1, below)
		below = min(below, Unlimited-capacity) + capacity
		totalSize = bytesFor(below)
	}
	return t, nil
}

// A treeNode is a parsed node of a btree2.
type treeNode struct {
	*btree2
	height            int
	count             int
	records, pointers []byte
}

func (n *treeNode) record(i int) []byte { return n.records[i*n.recordSize:][:n.recordSize] }

// child returns the subtree before record i, for the keys from lo up to hi.
func (n *treeNode) child(i, lo, hi int) node {
	c := n.file.cursor(n.pointers[i*n.levels[n.height].pointerSize:])
	return n.locate(c.address(), n.height-1, c.count(n.countSize), lo, hi)
}

func (t *btree2) locate(at Address, height int, count int64, lo, hi int) node {
	level := t.levels[height]
	held := min(count, level.capacity)
	size := nodeOverhead + held*int64(t.recordSize) + (held+1)*int64(level.pointerSize)
	return node{at: at, size: size, lo: lo, hi: hi, detail: count}
}

// descend visits the tree a level at a time. Each call of visit is given the
// part of the keys that its node answers, and appends the children to go on with.
func (t *btree2) descend(ctx context.Context, keys int, visit func(n *treeNode, lo, hi int, next []node) ([]node, error)) error {
	if t.root == Undefined || t.rootCount == 0 && len(t.levels) == 1 {
		return nil
	}
	parsed := &treeNode{btree2: t, height: len(t.levels) - 1}
	for level := []node{t.locate(t.root, parsed.height, t.rootCount, 0, keys)}; len(level) > 0; parsed.height-- {
		s := treeInner
		if parsed.height == 0 {
			s = treeLeaf
		}
		var next []node
		err := t.file.readNodes(ctx, s, level, func(n *node, b []byte) error {
			c, err := t.file.verified(s, n.at, b)
			if err != nil {
				return err
			}
			c.skip(1)
			if c.u8() != t.kind || n.detail > t.levels[parsed.height].capacity {
				return t.file.damaged(s, n.at, "it does not fit its tree")
			}
			parsed.count, parsed.records = int(n.detail), c.take(n.detail*int64(t.recordSize))
			parsed.pointers = c.rest
			next, err = visit(parsed, n.lo, n.hi, next)
			return err
		})
		if err != nil {
			return err
		}
		level = next
	}
	return nil
}

// matching returns, in no order, the records for which compare gives 0. Like
// cmp.Compare, it says whether its record comes before or after those sought.
func (t *btree2) matching(compare func(record []byte) int) ([][]byte, error) {
	var found [][]byte
	bytes := int64(0)
	err := t.descend(context.Background(), 0, func(n *treeNode, _, _ int, next []node) ([]node, error) {
		first := sort.Search(n.count, func(i int) bool { return compare(n.record(i)) >= 0 })
		end := max(first, sort.Search(n.count, func(i int) bool { return compare(n.record(i)) > 0 }))
		found = slices.AppendSeq(found, slices.Chunk(slices.Clone(n.records[first*t.recordSize:end*t.recordSize]), t.recordSize))
		for i := first; i <= end && n.height > 0; i++ {
			next = append(next, n.child(i, 0, 0))
			bytes += next[len(next)-1].size
		}
		// Nodes that share their children could make a small file endless.
		if bytes > t.file.Size {
			return nil, t.file.damaged(treeInner, t.root, "its nodes overlap or form a loop")
		}
		if len(found) > maxEntries {
			return nil, tooMany()
		}
		return next, nil
	})
	return found, err
}

func tooMany() error {
	return unsupported("it has more links or attributes than the limit of %d", maxEntries)
}
