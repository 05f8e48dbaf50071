// Package where parses a condition in SQL's syntax, and tests a table's rows
// against it, a column at a time. Nulls follow SQL, and NaNs follow IEEE 754.
package where

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// The limits on a condition.
const (
	MaxLength = 64 << 10 // bytes
	MaxDepth  = 100      // operations within operations
	// maxCost bounds the operations on one row, which "between" and "in" can multiply.
	maxCost = 1 << 20
)

// A Condition is a parsed condition, which knows no table yet.
type Condition struct {
	text  string
	root  *syntax
	names []string
}

// A syntax is an operation on others, or with an empty operator a name or a literal.
type syntax struct {
	token
	operator string
	operands []*syntax
	depth    int
	cost     int    // about so many operations work it out
	steps    []step // from a named column to a value within it
}

func (s *syntax) isName() bool { return s.operator == "" && s.kind != numeral && s.kind != text }

// A step takes a field of a struct or, without one, an index of a cell or a list.
type step struct {
	field string
	index int64
	at    int
}

// Parse reads a condition.
func Parse(condition string) (*Condition, error) {
	if len(condition) > MaxLength {
		return nil, errkind.Errorf(errkind.ErrSelection, "the condition has %d bytes, more than the limit of %d", len(condition), MaxLength)
	}
	tokens, err := tokenize(condition)
	if err != nil {
		return nil, placed(err, condition, nil)
	}
	p := &parser{tokens: tokens}
	root := p.disjunction()
	if p.peek().kind != end {
		p.expected("an operator or the end")
	}
	if p.err != nil {
		return nil, placed(p.err, condition, nil)
	}
	return &Condition{condition, root, p.names}, nil
}

// Names returns the names that the condition gives columns, each once.
func (c *Condition) Names() []string { return slices.Clone(c.names) }

// A parser descends by precedence. After its first error it sees only the end.
type parser struct {
	tokens  []token
	nesting int
	names   []string
	err     error
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.tokens[0]
	if t.kind != end {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) fail(at int, format string, args ...any) {
	if p.err == nil {
		p.err = faultf(at, format, args...)
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) expected(what string) {
	if t := p.peek(); t.kind != end {
		p.fail(t.at, "expected %s, but found %q", what, t.value)
	} else {
		p.fail(t.at, "expected %s", what)
	}
}

// sees reports whether the next token is one of some keywords or symbols.
func (p *parser) sees(operators ...string) bool {
	t := p.peek()
	return (t.kind == word || t.kind == symbol) && slices.Contains(operators, strings.ToLower(t.value))
}

// takes is sees, and moves past the token.
func (p *parser) takes(operator string) bool {
	seen := p.sees(operator)
	if seen {
		p.next()
	}
	return seen
}

func (p *parser) require(operator string) {
	if !p.takes(operator) {
		p.expected(strconv.Quote(operator))
	}
}

func (p *parser) apply(t token, operator string, operands ...*syntax) *syntax {
	s := &syntax{token: t, operator: operator, operands: operands}
	for _, operand := range operands {
		s.depth = max(s.depth, operand.depth+1)
		s.cost += operand.cost + 1
	}
	if operator == "between" || operator == "in" { // which work out their first operand for each of the others
		s.cost += min(operands[0].cost, maxCost/len(operands)+1) * len(operands)
	}
	if s.cost > maxCost {
		p.fail(t.at, "it takes more than the limit of %d operations on each row", maxCost)
	}
	if s.depth > MaxDepth {
		p.tooDeep(t.at)
	}
	return s
}

func (p *parser) tooDeep(at int) { p.fail(at, "it is nested deeper than the limit of %d", MaxDepth) }

// nested parses a part that may hold anything again.
func (p *parser) nested(parse func() *syntax) *syntax {
	p.nesting++
	defer func() { p.nesting-- }()
	if p.nesting > MaxDepth {
		p.tooDeep(p.peek().at)
		return new(syntax)
	}
	return parse()
}

func (p *parser) disjunction() *syntax { return p.chain("or", p.conjunction) }
func (p *parser) conjunction() *syntax { return p.chain("and", p.negation) }

// chain makes one operation of all the operands, so that a long list is not deep.
func (p *parser) chain(operator string, operand func() *syntax) *syntax {
	operands, at := []*syntax{operand()}, p.peek()
	for p.takes(operator) {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return p.apply(at, operator, operands...)
}

func (p *parser) negation() *syntax {
	if !p.sees("not") {
		return p.comparison()
	}
	t := p.next()
	return p.apply(t, "not", p.nested(p.negation))
}

var comparisons = []string{"=", "!=", "<", "<=", ">", ">="}

func (p *parser) comparison() *syntax {
	s := p.sum()
	switch t := p.peek(); {
	case p.sees(comparisons...):
		s = p.apply(t, p.next().value, s, p.sum())
		if p.sees(comparisons...) {
			p.fail(p.peek().at, `comparisons do not chain: join them with "and", or use "between"`)
		}
	case p.takes("not"):
		s = p.apply(t, "not", p.membership(s))
	case p.sees("between", "in"):
		s = p.membership(s)
	}
	t := p.peek()
	if !p.takes("is") {
		return s
	}
	negated := p.takes("not")
	p.require("null")
	s = p.apply(t, "is null", s)
	if negated {
		s = p.apply(t, "not", s)
	}
	return s
}

// membership parses "between" or "in", and what follows it.
func (p *parser) membership(tested *syntax) *syntax {
	t := p.peek()
	if p.takes("between") {
		low := p.sum()
		p.require("and")
		return p.apply(t, "between", tested, low, p.sum())
	}
	if !p.takes("in") {
		p.expected(`"between" or "in"`)
	}
	p.require("(")
	operands := []*syntax{tested, p.nested(p.sum)}
	for p.takes(",") && !p.sees(")") {
		operands = append(operands, p.nested(p.sum))
	}
	p.require(")")
	return p.apply(t, "in", operands...)
}

func (p *parser) sum() *syntax     { return p.leftToRight(p.product, "+", "-") }
func (p *parser) product() *syntax { return p.leftToRight(p.signed, "*", "/") }

func (p *parser) leftToRight(operand func() *syntax, operators ...string) *syntax {
	s := operand()
	for p.sees(operators...) {
		t := p.next()
		s = p.apply(t, t.value, s, operand())
	}
	return s
}

func (p *parser) signed() *syntax {
	if !p.sees("+", "-") {
		return p.primary()
	}
	sign := p.next()
	if p.peek().kind == numeral { // the least int64 has no positive twin
		return &syntax{token: token{numeral, sign.value + p.next().value, sign.at}}
	}
	return p.apply(sign, sign.value, p.nested(p.signed))
}

func (p *parser) primary() *syntax {
	switch t := p.peek(); {
	case p.takes("("):
		s := p.nested(p.disjunction)
		p.require(")")
		return s
	case t.kind == numeral || t.kind == text:
		return &syntax{token: p.next()}
	case p.sees("null", "true", "false"):
		return p.apply(t, strings.ToLower(p.next().value))
	case t.kind == quotedName || t.kind == word && !p.sees("and", "or", "not", "between", "in", "is"):
		return p.named()
	}
	p.expected("a column, a number or 'text'")
	return new(syntax)
}

// named parses a call, or a column with its steps.
func (p *parser) named() *syntax {
	s := &syntax{token: p.next()}
	if p.sees("(") {
		if !strings.EqualFold(s.value, "abs") {
			p.fail(s.at, "there is no function %q: the only one is abs", s.value)
		}
		return p.apply(s.token, "abs", p.primary())
	}
	if !slices.Contains(p.names, s.value) {
		p.names = append(p.names, s.value)
	}
	for {
		switch {
		case p.takes("["):
			s.steps = append(s.steps, p.index())
			for p.takes(",") {
				s.steps = append(s.steps, p.index())
			}
			p.require("]")
		case p.takes("."):
			if t := p.peek(); t.kind != word && t.kind != quotedName || t.value == "" {
				p.expected("the name of a field")
			}
			field := p.next()
			s.steps = append(s.steps, step{field: field.value, at: field.at})
		default:
			return s
		}
	}
}

func (p *parser) index() step {
	at, sign := p.peek().at, ""
	if p.takes("-") {
		sign = "-"
	}
	index, err := strconv.ParseInt(sign+p.peek().value, 10, 64)
	if err != nil || p.peek().kind != numeral {
		p.expected("an index, which is a whole number")
	}
	p.next()
	return step{index: index, at: at}
}
