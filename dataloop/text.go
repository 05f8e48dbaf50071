package dataloop

import (
	"fmt"
	"strings"

	"github.com/dtio/dtio/internal/engine/loop"
)

const (
	shownEntries = 8    // of a list, in text and pictures
	shownBytes   = 4096 // of the text form, which is exponential in shared children
)

// String returns the loop for reading, such as "repeat(3, stride 16, run(2 int32))".
// Long lists and very large loops are cut short with "…".
func (l *Loop) String() string {
	if l.item().Node == nil {
		return "empty"
	}
	var b strings.Builder
	if l.item().Offset != 0 {
		fmt.Fprintf(&b, "%d: ", l.item().Offset)
	}
	writeNode(&b, l.item().Node)
	return b.String()
}

func writeNode(b *strings.Builder, n *loop.Node) {
	name, facts := describe(n)
	b.WriteString(name + "(" + strings.Join(facts, ", "))
	if n.Child != nil {
		b.WriteString(", ")
		writeNode(b, n.Child)
	}
	for _, m := range n.Members {
		if b.Len() > shownBytes {
			b.WriteString(", …")
			break
		}
		fmt.Fprintf(b, ", %d: ", m.Disp)
		writeNode(b, m.Child)
	}
	b.WriteByte(')')
}

// describe returns what is said of a node apart from its children.
func describe(n *loop.Node) (name string, facts []string) {
	count, stride := fmt.Sprint(n.Count), fmt.Sprint("stride ", n.Stride)
	switch n.Op {
	case loop.OpRun:
		return "run", []string{count + " " + n.Kind.String()}
	case loop.OpRepeat:
		return "repeat", []string{count, stride}
	case loop.OpSeq:
		return "seq", []string{count}
	}
	facts = []string{count, "at " + listOf(n, func(g loop.Group) int64 { return g.Disp })}
	if n.Ragged() {
		facts = append(facts, "lengths "+listOf(n, func(g loop.Group) int64 { return g.Count }), stride)
	}
	return "index", facts
}

func listOf(n *loop.Node, entry func(loop.Group) int64) string {
	var entries []string
	for i := range min(n.Groups(), shownEntries) {
		entries = append(entries, fmt.Sprint(entry(n.Group(i))))
	}
	if n.Groups() > shownEntries {
		entries = append(entries, "…")
	}
	return "[" + strings.Join(entries, " ") + "]"
}
