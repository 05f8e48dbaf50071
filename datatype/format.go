package datatype

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/engine/intlist"
)

// The notation spells a shared child out at each use, so the text can be
// exponentially longer than the description. Both limits count arguments.
const (
	alwaysWritten = 1 << 22
	maxExpansion  = 16

	bytesPerArgument = 16 // of a field's name
)

// String returns the type in the notation that [Parse] reads. If reuse of
// children would make that text run to millions of arguments, and to many times
// the description, it returns a short remark that Parse refuses.
func (t *Type) String() string {
	if t == nil || t.shape == nil {
		return "<nil>"
	}
	var own float64
	if all := t.textLength(map[*Type]float64{}, &own); all > max(alwaysWritten, maxExpansion*own) {
		return fmt.Sprintf("<%v too long to write: %.3g arguments>", t.made, all)
	}
	return string(t.appendText(nil))
}

// textLength returns the number of arguments in the text, and adds to own the
// number in those types that are not yet known.
func (t *Type) textLength(known map[*Type]float64, own *float64) float64 {
	if n, ok := known[t]; ok {
		return n
	}
	n := float64(1 + len(t.children))
	for _, arg := range t.shape.arguments() {
		switch arg := arg.(type) {
		case *intlist.List:
			n += float64(arg.Len())
		case *record:
			for _, f := range arg.fields {
				n += float64(len(f.Name) / bytesPerArgument)
			}
		}
	}
	*own += n
	for _, child := range t.children {
		n += child.textLength(known, own)
	}
	known[t] = n
	return n
}

func (t *Type) appendText(b []byte) []byte {
	if t.made == Named {
		return append(b, t.name...)
	}
	b = append(b, t.made.String()...)
	if r, ok := t.shape.(*record); ok {
		return r.appendText(b)
	}
	args := t.shape.arguments()
	return appendJoined(b, "()", len(args), func(b []byte, i int) []byte { return appendArgument(b, args[i]) })
}

func appendArgument(b []byte, arg argument) []byte {
	switch arg := arg.(type) {
	case *Type:
		return arg.appendText(b)
	case Order:
		return append(b, orderNames[arg]...)
	case *intlist.List:
		return appendJoined(b, "[]", arg.Len(), func(b []byte, i int) []byte { return strconv.AppendInt(b, arg.At(i), 10) })
	case []*Type:
		return appendJoined(b, "[]", len(arg), func(b []byte, i int) []byte { return arg[i].appendText(b) })
	case []Distribution:
		return appendJoined(b, "[]", len(arg), func(b []byte, i int) []byte { return append(b, distributionNames[arg[i]]...) })
	case blockLengths:
		return appendJoined(b, "[]", len(arg), func(b []byte, i int) []byte {
			if arg[i] <= DefaultBlock { // a negative one is accepted only where it is ignored
				return append(b, "default"...)
			}
			return strconv.AppendInt(b, arg[i], 10)
		})
	}
	return fmt.Append(b, arg)
}

func appendJoined(b []byte, brackets string, n int, item func(b []byte, i int) []byte) []byte {
	b = append(b, brackets[0])
	for i := range n {
		if i > 0 {
			b = append(b, ',')
		}
		b = item(b, i)
	}
	return append(b, brackets[1])
}

func (r *record) appendText(b []byte) []byte {
	return appendJoined(b, "{}", max(len(r.fields), len(r.offsets)), func(b []byte, i int) []byte {
		if i > 0 {
			b = append(b, ' ')
		}
		if i == len(r.fields) {
			return fmt.Appendf(b, "@%d", r.offsets[i])
		}
		name := r.fields[i].Name
		if strings.ContainsFunc(name, func(c rune) bool { return !inWord(c) }) {
			name = strconv.Quote(name)
		}
		b = r.fields[i].Type.appendText(append(append(b, name...), ": "...))
		if r.offsets != nil {
			b = fmt.Appendf(b, " @%d", r.offsets[i])
		}
		return b
	})
}
