package h5

var oldTreeNode = structure{"B-tree node", "TREE"}

// The kinds of B-tree of version 1.
const (
	treeOfGroup  = 0
	treeOfChunks = 1
)

// A btree1 is a B-tree of version 1, which has no header and no checksums
// (section III.A.1). Each node is a key, then a child and a key for each entry.
type btree1 struct {
	file    *File
	kind    int
	keySize int
	k       int // half the most entries in a node
}

// An oldNode is a parsed node of a btree1.
type oldNode struct {
	height, count      int
	keySize, entrySize int
	entries            []byte
}

// key returns the key before child i, followed by the rest of the node.
func (n *oldNode) key(i int) []byte { return n.entries[i*n.entrySize:] }

func (n *oldNode) child(i int) Address { return addressOf(n.key(i)[n.keySize:n.entrySize]) }

// anyHeight stands for the height of a root, which nothing else gives.
const anyHeight = -1

func (t *btree1) size(entries int) int64 {
	return int64(8+2*t.file.addressSize+t.keySize) + int64(entries)*int64(t.keySize+t.file.addressSize)
}

// locate returns the node at an address, for the keys from lo up to hi.
func (t *btree1) locate(at Address, height, lo, hi int) node {
	return node{at: at, size: t.file.clip(at, t.size(2*t.k)), lo: lo, hi: hi, detail: int64(height)}
}

// parse checks a node. Since each must be lower than its parent, no walk is endless.
func (t *btree1) parse(n *node, b []byte) (oldNode, error) {
	f := t.file
	if int64(len(b)) < t.size(0) {
		return oldNode{}, f.beyondEnd(oldTreeNode.name, n.at, t.size(0))
	}
	c, err := f.signed(oldTreeNode, n.at, b)
	if err != nil {
		return oldNode{}, err
	}
	kind, height, count := c.u8(), c.u8(), c.u16()
	c.skip(2 * f.addressSize) // its siblings
	isRoot := n.detail == anyHeight
	switch {
	case kind != t.kind, count > 2*t.k, height > maxTreeDepth, !isRoot && int64(height) != n.detail, count == 0 && height > 0:
		return oldNode{}, f.damaged(oldTreeNode, n.at, "it does not fit its tree")
	case int64(len(b)) < t.size(count):
		return oldNode{}, f.beyondEnd(oldTreeNode.name, n.at, t.size(count))
	}
	return oldNode{height, count, t.keySize, t.keySize + f.addressSize, c.rest}, nil
}
