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
	if s.operator == "is null" && s.operands[0].isName() {
		return b.isNull(s.operands[0])
	}
	operands := make([]*expression, len(s.operands))
	for i, operand := range s.operands {
		var err error
		if operands[i], err = b.bind(operand); err != nil {
			return nil, err
		}
	}
	switch s.operator {
	case "":
		if !s.isName() {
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

// number returns the place among the columns of the one that a name stands for.
func (b *binder) number(s *syntax) (int, error) {
	c, err := b.table.Lookup(s.value)
	switch {
	case err != nil:
		return 0, err
	case c == nil:
		return 0, b.unknown(s)
	case !slices.Contains(b.names, s.value):
		b.names, b.columns = append(b.names, s.value), append(b.columns, c)
	}
	return slices.Index(b.names, s.value), nil
}

func (b *binder) column(s *syntax) (*expression, error) {
	number, err := b.number(s)
	if err != nil {
		return nil, err
	}
	c := b.columns[number]
	e, err := column(s, number, c.Type)
	if err != nil || len(c.Array.Fields()) > 0 {
		return e, err
	}
	// A date means what it does in a selection: what the output shows, or would without raw.
	if coding := c.Array.Decoded().Coding(); c.Array.IsRaw() && !coding.Scaled && !coding.Unsigned {
		e.axis = coding.Calendar
	} else if c.Type.Kind == value.Time && b.table.Times() == value.TimesText {
		e.axis = c.Array.Dates()
	}
	return e, nil
}

// isNull tests a column of any type, also of lists or of records.
func (b *binder) isNull(s *syntax) (*expression, error) {
	number, err := b.number(s)
	if err != nil {
		return nil, err
	}
	_, path, err := descend(s, b.columns[number].Type)
	if err != nil {
		return nil, err
	}
	return isNull(loaded(s, number, path, loadable{truths, func(*vector, *value.Values, int, []int64) {}})), nil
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
