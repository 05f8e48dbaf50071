package h5

import (
	"bytes"
	"cmp"
	"context"
	"sort"
)

var (
	symbolNode = structure{"symbol table node", "SNOD"}
	nameHeap   = structure{"local heap", "HEAP"}
)

// A localHeap holds the names of an old group, or of external files (section III.D).
type localHeap struct {
	file *File
	at   Address // of its data
	size int64
	data []byte // nil if names are read one by one
}

func (f *File) localHeapHeader(at Address) (*localHeap, error) {
	b, err := f.read(nameHeap, at, int64(8+2*f.lengthSize+f.addressSize))
	if err != nil {
		return nil, err
	}
	c, err := f.signed(nameHeap, at, b)
	if err != nil {
		return nil, err
	}
	c.skip(4)
	h := &localHeap{file: f, size: c.length()}
	c.length() // its free list
	h.at = c.address()
	return h, f.within(nameHeap, h.at, h.size)
}

// localHeap reads a heap's header, and its data if all of it is wanted or it is small.
func (f *File) localHeap(at Address, whole bool) (*localHeap, error) {
	const small = 16 << 10
	h, err := f.localHeapHeader(at)
	if err == nil && (whole || h.size <= small) {
		h.data, err = f.read(nameHeap, h.at, h.size)
	}
	return h, err
}

// text returns the string at an offset.
func (h *localHeap) text(offset int64) (string, error) {
	for n := int64(256); offset < h.size; n *= 16 {
		var b []byte
		if h.data != nil {
			b = h.data[offset:]
		} else {
			var err error
			b, err = h.file.read(nameHeap, h.at+Address(offset), min(n, h.size-offset))
			if err != nil {
				return "", err
			}
		}
		if end := bytes.IndexByte(b, 0); end >= 0 {
			return string(b[:end]), nil
		}
		if int64(len(b)) == h.size-offset {
			break
		}
	}
	return "", h.file.damaged(nameHeap, h.at, "a name lies outside it")
}

// A symbolTable is an old group: a B-tree whose leaves point to nodes of links,
// ordered by their names in a local heap (sections III.B and III.C).
type symbolTable struct {
	btree1
	names *localHeap
}

// symbolLinks returns the link of a name if the group has one, or all for "".
func (f *File) symbolLinks(message []byte, name string) ([]Link, error) {
	c := f.cursor(message)
	root, heapAt := c.address(), c.address()
	names, err := f.localHeap(heapAt, name == "")
	if err != nil {
		return nil, err
	}
	table := symbolTable{btree1{f, treeOfGroup, f.lengthSize, f.groupK}, names}
	leaves, err := table.leaves(root, name)
	if err != nil {
		return nil, err
	}
	var links []Link
	nameBytes := int64(0)
	err = f.readNodes(context.Background(), symbolNode, leaves, func(n *node, b []byte) error {
		c, err := f.signed(symbolNode, n.at, b)
		if err != nil {
			return err
		}
		c.skip(2)
		for range c.u16() {
			l, err := table.parseEntry(&c)
			if c.short {
				return cmp.Or(f.within(symbolNode, n.at, table.leafSize()), f.damaged(symbolNode, n.at, "it has too many entries"))
			}
			if err != nil {
				return err
			}
			links, nameBytes = append(links, l), nameBytes+int64(len(l.Name)+len(l.Path))
			if nameBytes > names.size || len(links) > maxEntries {
				return f.damaged(symbolNode, n.at, "its names overlap")
			}
		}
		return nil
	})
	return links, err
}

func (t *symbolTable) leafSize() int64 {
	return 8 + 2*int64(t.file.symbolK)*int64(t.file.lengthSize+t.file.addressSize+24)
}

// leaves returns the symbol node that would hold a name, or all for "".
func (t *symbolTable) leaves(root Address, name string) ([]node, error) {
	f := t.file
	var leaves []node
	bytes := int64(0)
	for level := []node{t.locate(root, anyHeight, 0, 0)}; len(level) > 0; {
		var next []node
		err := f.readNodes(context.Background(), oldTreeNode, level, func(n *node, b []byte) error {
			parsed, err := t.parse(n, b)
			if err != nil {
				return err
			}
			first, end := 0, parsed.count
			if name != "" {
				first, err = t.search(&parsed, name)
				end = min(first+1, end)
			}
			for i := first; i < end; i++ {
				child := t.locate(parsed.child(i), parsed.height-1, 0, 0)
				if parsed.height == 0 {
					child.size = f.clip(child.at, t.leafSize())
					leaves = append(leaves, child)
				} else {
					next = append(next, child)
				}
				bytes += child.size
			}
			if bytes > f.Size {
				return f.damaged(oldTreeNode, root, "its nodes overlap or form a loop")
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		level = next
	}
	return leaves, nil
}

// search returns the child that would hold a name. The key after a child is its last name.
func (t *symbolTable) search(n *oldNode, name string) (child int, err error) {
	child = sort.Search(n.count, func(i int) bool {
		c := t.file.cursor(n.key(i + 1))
		last, failure := t.names.text(c.length())
		err = cmp.Or(err, failure)
		return last >= name
	})
	return child, err
}

func (t *symbolTable) parseEntry(c *cursor) (l Link, err error) {
	const holdsSoftLink = 2
	nameAt := c.length()
	l.Address = c.address()
	scratchKind := c.u32()
	c.skip(4)
	pathAt := c.u32()
	c.skip(12)
	l.Name, err = t.names.text(nameAt)
	if err == nil && scratchKind == holdsSoftLink {
		l.Kind = Soft
		l.Path, err = t.names.text(pathAt)
	}
	return l, err
}
