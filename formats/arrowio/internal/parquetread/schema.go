package parquetread

import (
	"errors"
	"slices"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/value"
)

// A node is an element of the schema in its place in the tree.
type node struct {
	*element
	nodes []*node
	// def and rep count the nodes down to this one, itself included, that are not
	// required, and that are repeated. They are its levels, as in the Dremel paper.
	def, rep uint8
	// leaf is the number of the column chunk of a node that is no group.
	leaf int
}

// A treeBuilder turns the footer's list, which is in depth-first order, into a tree.
type treeBuilder struct {
	rest   []element
	leaves []*node
}

func (b *treeBuilder) node(parent *node, depth int) (*node, error) {
	switch {
	case len(b.rest) == 0:
		return nil, errors.New("the schema has fewer fields than its groups claim")
	case depth > columnar.MaxDepth:
		return nil, columnar.ErrTooDeep
	}
	n := &node{element: &b.rest[0], leaf: len(b.leaves)}
	b.rest = b.rest[1:]
	if parent != nil {
		n.def, n.rep = parent.def, parent.rep
		if n.repetition != required {
			n.def++
		}
		if n.repetition == repeated {
			n.rep++
		}
		if n.physical != typeGroup {
			b.leaves = append(b.leaves, n)
		}
	}
	for range n.children {
		child, err := b.node(n, depth+1)
		if err != nil {
			return nil, err
		}
		n.nodes = append(n.nodes, child)
	}
	return n, nil
}

// A place ties a field to the nodes that store it.
type place struct {
	// defined is the definition level from which the field is not null.
	defined uint8
	// node is a list's repeated node, or else the field's own.
	node *node
}

// fields describes the members of a group. Hints are the Arrow fields that the
// writer started from, which tell durations, the lengths of lists and attributes.
func (f *file) fields(group *node, hints []*columnar.Field) []*columnar.Field {
	fields := make([]*columnar.Field, len(group.nodes))
	for i, n := range group.nodes {
		hint := new(columnar.Field)
		if i < len(hints) && hints[i].Name == n.name {
			hint = hints[i]
		}
		fields[i] = f.field(n, hint)
		fields[i].Name, fields[i].Attrs = n.name, hint.Attrs
	}
	return fields
}

func (f *file) field(n *node, hint *columnar.Field) *columnar.Field {
	if n.repetition == repeated {
		return f.listOf(n, n.def-1, f.single(n, new(columnar.Field)))
	}
	return f.single(n, hint)
}

func (f *file) listOf(items *node, defined uint8, item *columnar.Field) *columnar.Field {
	list := &columnar.Field{Kind: columnar.List, Children: []*columnar.Field{item}}
	f.places[list] = place{defined, items}
	return list
}

// single describes one value of a node, whether or not that is repeated.
func (f *file) single(n *node, hint *columnar.Field) *columnar.Field {
	if n.isList() {
		return f.list(n, hint)
	}
	field := new(columnar.Field)
	f.places[field] = place{n.def, n}
	switch {
	case n.physical == typeGroup:
		field.Kind, field.Children = columnar.Struct, f.fields(n, hint.Children)
	case n.physical == typeInt64 && n.logical.unit == 0 && isDuration(hint):
		field.SetNumber(hint.Number)
		field.Coding = hint.Coding
	default:
		n.describe(field)
	}
	return field
}

func isDuration(f *columnar.Field) bool {
	return f.Coding != nil && f.Number.Size() == 8 && f.Coding(nil).Clock.Kind == value.Duration
}

func (n *node) isList() bool {
	annotated := n.logical.kind == logicalList || n.logical.kind == logicalMap
	return annotated && len(n.nodes) == 1 && n.nodes[0].repetition == repeated
}

// list follows LogicalTypes.md ("Backward-compatibility rules") for where a
// list's items are. A map without values is a list of its keys.
func (f *file) list(n *node, hint *columnar.Field) *columnar.Field {
	items, itemHint := n.nodes[0], new(columnar.Field)
	if len(items.nodes) != 1 || items.nodes[0].repetition == repeated || slices.Contains([]string{"array", n.name + "_tuple"}, items.name) {
		list := f.listOf(items, n.def, f.single(items, itemHint))
		if n.logical.kind == logicalMap {
			list.Refuse("map")
		}
		return list
	}
	if len(hint.Children) == 1 {
		itemHint = hint.Children[0]
	}
	list := f.listOf(items, n.def, f.single(items.nodes[0], itemHint))
	if hint.Kind == columnar.FixedList {
		list.Kind, list.Len = hint.Kind, hint.Len
	}
	return list
}
