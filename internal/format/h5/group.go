package h5

import (
	"cmp"
	"slices"
	"strings"
)

// A LinkKind says how a link names its object.
type LinkKind uint8

// The kinds of link, by their numbers in a file. Any other is an application's own.
const (
	Hard     LinkKind = 0
	Soft     LinkKind = 1
	External LinkKind = 64
)

// A Link is a name in a group.
type Link struct {
	Name    string
	Kind    LinkKind
	Address Address // of a Hard link's object
	Path    string  // that a Soft or External link leads to
	File    string  // of an External link

	order int64 // of creation, or 0 where that is not tracked
}

// Links returns all of a group's links, in the order of their creation if that
// is tracked, and else by name.
func (o *Object) Links() ([]Link, error) {
	links, err := o.candidateLinks("")
	slices.SortFunc(links, func(a, b Link) int {
		if a.order != b.order {
			return cmp.Compare(a.order, b.order)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return links, err
}

// Link returns a group's link of a name, and whether there is one. It reads
// only that part of a large group's index.
func (o *Object) Link(name string) (Link, bool, error) {
	links, err := o.candidateLinks(name)
	for _, l := range links {
		if l.Name == name {
			return l, true, nil
		}
	}
	return Link{}, false, err
}

// HasFewLinks reports, without listing them, whether a group has at most about n links.
func (o *Object) HasFewLinks(n int64) (bool, error) {
	f := o.File
	if m := o.find(msgSymbolTable); m != nil {
		// A heap doubles as it grows, and gives a name at least 8 bytes.
		const usualNameBytes = 32
		c := f.cursor(m.data)
		c.address()
		names, err := f.localHeapHeader(c.address())
		return err == nil && names.size <= n*usualNameBytes, err
	}
	heap, treeAt, err := o.densePlace(&denseLinks)
	if err != nil || heap == Undefined {
		return int64(len(o.messages)) <= n, err
	}
	tree, err := f.btree2(treeAt, denseLinks.record, denseLinks.recordSize)
	return err == nil && tree.total <= n, err
}

// candidateLinks returns links among which is that of a name, or all for "".
func (o *Object) candidateLinks(name string) ([]Link, error) {
	f := o.File
	if m := o.find(msgSymbolTable); m != nil {
		return f.symbolLinks(m.data, name)
	}
	messages, err := o.named(&denseLinks, name)
	if err != nil {
		return nil, err
	}
	links := make([]Link, len(messages))
	for i, m := range messages {
		links[i], err = f.parseLink(m.data)
		if err != nil {
			return nil, err
		}
	}
	return links, nil
}

// parseLink reads a link message (section IV.A.2.g).
func (f *File) parseLink(data []byte) (Link, error) {
	const nameWidth, hasOrder, hasKind, hasCharset = 0x03, 0x04, 0x08, 0x10
	c := f.cursor(data)
	version, flags := c.u8(), c.u8()
	var l Link
	if version != 1 {
		return l, malformed("a link is damaged: it has version %d", version)
	}
	if flags&hasKind != 0 {
		l.Kind = LinkKind(c.u8())
	}
	if flags&hasOrder != 0 {
		l.order = c.count(8)
	}
	if flags&hasCharset != 0 {
		c.skip(1)
	}
	l.Name = string(c.take(c.count(1 << (flags & nameWidth))))
	switch l.Kind {
	case Hard:
		l.Address = c.address()
	case Soft:
		l.Path = string(c.take(int64(c.u16())))
	case External:
		c.skip(3) // a length and a version
		l.File, l.Path = c.text(1), c.text(1)
	}
	return l, c.check("link")
}
