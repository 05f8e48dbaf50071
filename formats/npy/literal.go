package npy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// tuple tells Python's (a, b) from its [a, b], which is a plain []any: in a
// dtype the first is a type with a shape and the second a list of fields.
type tuple []any

// literal parses the part of Python's syntax that headers use: dicts with
// string keys, lists, tuples, strings, integers, True, False and None.
type literal struct {
	text string
	pos  int
}

func parseLiteral(text string) (any, error) {
	p := literal{text: text}
	value, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if p.skipBlanks(); p.pos < len(text) {
		return nil, p.expected("the end of the header")
	}
	return value, nil
}

func (p *literal) expected(what string) error {
	if p.pos >= len(p.text) {
		return fmt.Errorf("it ends where %s should follow", what)
	}
	return fmt.Errorf("expected %s at byte %d, found %.12q", what, p.pos, p.text[p.pos:])
}

// skipBlanks also passes NULs, which some writers pad with.
func (p *literal) skipBlanks() {
	for p.pos < len(p.text) && strings.IndexByte(" \t\r\n\x00", p.text[p.pos]) >= 0 {
		p.pos++
	}
}

func (p *literal) accept(token string) bool {
	p.skipBlanks()
	if !strings.HasPrefix(p.text[p.pos:], token) {
		return false
	}
	p.pos += len(token)
	return true
}

func (p *literal) value(depth int) (any, error) {
	// Each level of fields takes a list and a tuple.
	if depth > 2*maxNesting+3 {
		return nil, fmt.Errorf("its fields nest deeper than the limit of %d levels", maxNesting)
	}
	switch {
	case p.accept("{"):
		return p.dict(depth)
	case p.accept("["):
		return p.list("]", depth)
	case p.accept("("):
		items, err := p.list(")", depth)
		return tuple(items), err
	case p.accept("True"):
		return true, nil
	case p.accept("False"):
		return false, nil
	case p.accept("None"):
		return nil, nil
	case p.accept("'"), p.accept(`"`), p.accept("u'"), p.accept(`u"`), p.accept("b'"), p.accept(`b"`):
		return p.quoted(p.text[p.pos-1])
	}
	return p.integer()
}

// each calls item for every element up to the closing bracket.
func (p *literal) each(closing string, item func() error) error {
	for !p.accept(closing) {
		if err := item(); err != nil {
			return err
		}
		if p.accept(closing) {
			break
		}
		if !p.accept(",") {
			return p.expected("a comma or " + closing)
		}
	}
	return nil
}

func (p *literal) list(closing string, depth int) ([]any, error) {
	var items []any
	err := p.each(closing, func() error {
		item, err := p.value(depth + 1)
		items = append(items, item)
		return err
	})
	return items, err
}

func (p *literal) dict(depth int) (map[string]any, error) {
	entries := map[string]any{}
	err := p.each("}", func() error {
		key, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		name, ok := key.(string)
		if !ok || !p.accept(":") {
			return p.expected("a colon after a quoted key")
		}
		entries[name], err = p.value(depth + 1)
		return err
	})
	return entries, err
}

func (p *literal) integer() (int64, error) {
	start := p.pos
	p.accept("-")
	for p.pos < len(p.text) && '0' <= p.text[p.pos] && p.text[p.pos] <= '9' {
		p.pos++
	}
	n, err := strconv.ParseInt(p.text[start:p.pos], 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("the number at byte %d overflows 64 bits", start)
	}
	if err != nil {
		p.pos = start
		return 0, p.expected("a value")
	}
	p.accept("L") // Python 2 marks its long integers.
	return n, nil
}

// quoted reads a string whose opening quote has been passed. The escapes that
// Python's repr writes are all Go's too.
func (p *literal) quoted(quote byte) (string, error) {
	var s []byte
	for p.pos >= len(p.text) || p.text[p.pos] != quote {
		r, _, rest, err := strconv.UnquoteChar(p.text[p.pos:], quote)
		if err != nil {
			return "", p.expected("the rest of a string")
		}
		s = utf8.AppendRune(s, r)
		p.pos = len(p.text) - len(rest)
	}
	p.pos++
	return string(s), nil
}
