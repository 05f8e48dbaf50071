package dataloop

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/engine/loop"
)

// Graphviz refuses very long strings and cannot lay out very wide graphs.
const (
	drawnMembers = 64
	captionLines = 64
	captionRunes = 80
)

// WriteDot writes a Graphviz picture of the loop, with one box for each node.
// A shared child is drawn once. The caption's lines appear as plain text,
// whatever they hold; long ones are cut short.
func (l *Loop) WriteDot(w io.Writer, caption ...string) error {
	p := picture{bufio.NewWriter(w), map[*loop.Node]int{}}
	if len(caption) > captionLines {
		caption = append(caption[:captionLines:captionLines], "…")
	}
	fmt.Fprintf(p, "digraph dataloop {\n\tnode [shape=box];\n\titem [shape=plaintext, label=%s];\n", label(append([]string{"item"}, caption...)))
	if l.item().Node != nil {
		fmt.Fprintf(p, "\titem -> n%d [label=\"%+d\"];\n", p.draw(l.item().Node), l.item().Offset)
	}
	fmt.Fprintln(p, "}")
	return p.Flush()
}

type picture struct {
	*bufio.Writer
	ids map[*loop.Node]int
}

// draw writes a node with all below it, and returns its number.
func (p picture) draw(n *loop.Node) int {
	id, drawn := p.ids[n]
	if drawn {
		return id
	}
	id = len(p.ids)
	p.ids[n] = id
	name, facts := describe(n)
	facts[0] = name + " " + facts[0]
	if len(n.Members) > drawnMembers {
		facts = append(facts, fmt.Sprintf("the first %d are drawn", drawnMembers))
	}
	fmt.Fprintf(p, "\tn%d [label=%s];\n", id, label(append(facts, fmt.Sprintf("%d bytes", n.Size))))
	if n.Child != nil {
		fmt.Fprintf(p, "\tn%d -> n%d;\n", id, p.draw(n.Child))
	}
	for _, m := range n.Members[:min(len(n.Members), drawnMembers)] {
		fmt.Fprintf(p, "\tn%d -> n%d [label=\"%+d\"];\n", id, p.draw(m.Child), m.Disp)
	}
	return id
}

// Graphviz expands backslash sequences and HTML entities in quoted labels.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// label returns the lines as one DOT string, each aligned left.
func label(lines []string) string {
	quoted := make([]string, len(lines))
	for i, line := range lines {
		quoted[i] = `"` + dotEscaper.Replace(printable(line)) + `\l"`
	}
	return strings.Join(quoted, " + ")
}

func printable(line string) string {
	var b strings.Builder
	for i, r := range []rune(line) {
		switch {
		case i == captionRunes:
			return b.String() + "…"
		case strconv.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
