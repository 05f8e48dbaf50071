package where

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// Apply returns the table with only the rows for which the condition is true.
func (c *Condition) Apply(t *model.Table) (*model.Table, error) {
	b := &binder{table: t}
	root, err := b.bind(c.root)
	if err == nil {
		root, err = asTruths(root)
	}
	if _, isFault := errors.AsType[*Error](err); isFault {
		return nil, fmt.Errorf("%s: %w", t.Dataset().Header().Name, placed(err, c.text, t.Nameable()))
	} else if err != nil {
		return nil, err
	}
	return t.WithFilter(model.Filter{Columns: b.columns, Test: (&filter{root: root}).test}), nil
}

// ListColumns adds to an error of [Parse] the columns that the condition could name.
func ListColumns(err error, t *model.Table) error {
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.columns = t.Nameable()
	}
	return err
}

// A binder turns syntax into expressions, for the columns of one table.
type binder struct {
	table   *model.Table
	names   []string // of the columns so far
	columns []*model.Column
}

func (b *binder) bind(s *syntax) (*expression, error) {
	operands := make([]*expression, len(s.operands))
	for i, operand := range s.operands {
		var err error
		if operands[i], err = b.bind(operand); err != nil {
			return nil, err
		}
	}
	switch s.operator {
	case "":
		if s.kind == numeral || s.kind == text {
			return literal(s.token)
		}
		return b.column(s)
	case "null":
		return null(nothing, s.at), nil
	case "true", "false":
		return truth(s.operator == "true", s.at), nil
	case "and", "or", "not":
		return logical(s.operator, operands)
	case "is null":
		return isNull(operands[0]), nil
	case "in":
		return among(s.at, operands[0], operands[1:])
	case "between":
		return between(s.at, operands[0], operands[1], operands[2])
	case "abs":
		return absolute(s.at, operands[0])
	case "+", "-", "*", "/":
		if len(operands) == 1 {
			return withSign(s.operator, s.at, operands[0])
		}
		return arithmetic(s.operator, s.at, operands[0], operands[1])
	}
	return compare(s.operator, s.at, operands[0], operands[1])
}

func logical(operator string, operands []*expression) (e *expression, err error) {
	for i := range operands {
		if operands[i], err = asTruths(operands[i]); err != nil {
			return nil, err
		}
	}
	if operator == "not" {
		return negate(operands[0]), nil
	}
	return connect(operator, operands...), nil
}

func between(at int, tested, low, high *expression) (*expression, error) {
	above, err := compare(">=", at, tested, low)
	if err != nil {
		return nil, err
	}
	below, err := compare("<=", at, tested, high)
	if err != nil {
		return nil, err
	}
	return connect("and", above, below), nil
}

func (b *binder) column(s *syntax) (*expression, error) {
	c, err := b.table.Lookup(s.value)
	switch {
	case err != nil:
		return nil, err
	case c == nil:
		return nil, b.unknown(s)
	case !slices.Contains(b.names, s.value):
		b.names, b.columns = append(b.names, s.value), append(b.columns, c)
	}
	return column(s, slices.Index(b.names, s.value), c.Type)
}

func (b *binder) unknown(s *syntax) error {
	hint := " (text takes single quotes)"
	if near := display.NearestName(s.value, b.table.Nameable()); near != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", near)
	}
	return faultf(s.at, "there is no column %q%s", s.value, hint)
}

// A filter tests rows a strip at a time.
type filter struct {
	root   *expression
	frames sync.Pool
}

func (p *filter) test(columns []*value.Values, keep []byte) error {
	f, ok := p.frames.Get().(*frame)
	if !ok {
		f = new(frame)
	}
	defer p.frames.Put(f)
	f.columns, f.err = columns, nil
	for f.first = 0; f.first < len(keep) && f.err == nil; f.first += stripRows {
		f.n, f.depth = min(stripRows, len(keep)-f.first), 0
		v, strip := p.root.eval(f), keep[f.first:]
		copy(strip, v.truths)
		for i, null := range v.nulls {
			strip[i] &^= null
		}
	}
	return f.err
}
