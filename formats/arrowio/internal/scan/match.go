package scan

import (
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// ErrMismatch means that two tables cannot be one.
var ErrMismatch = errkind.ErrMismatch

// meaningful lists the attributes that change what a number means. A column
// has one set of attributes for all its rows, so its files must agree on
// those that decoding has not used up.
var meaningful = slices.Concat(
	[]string{"units", "calendar", "scale_factor", "add_offset", "_Unsigned", "_FillValue", "missing_value"}, fitsCoding)

// Match puts p's columns in the order of the fields that the named first file
// had, or says how they differ from them.
func (p *Plan) Match(first string, fields []value.Field) error {
	if difference := p.reorder(fields); difference != "" {
		return errkind.Errorf(ErrMismatch, "%s does not match %s: %s", p.File, first, difference)
	}
	return nil
}

func (p *Plan) reorder(fields []value.Field) (difference string) {
	place := make(map[string]int, len(p.Fields))
	for i, f := range p.Fields {
		place[f.Name] = i
	}
	var columns []*model.Column
	var ordered []value.Field
	for _, want := range fields {
		i, ok := place[want.Name]
		if !ok {
			return fmt.Sprintf("it has no column %q", want.Name)
		}
		if difference := differ(p.Fields[i], want); difference != "" {
			return fmt.Sprintf("column %q %s", want.Name, difference)
		}
		delete(place, want.Name)
		ordered = append(ordered, p.Fields[i])
		if i < len(p.Columns) {
			columns = append(columns, p.Columns[i])
		}
	}
	for _, f := range p.Fields {
		if _, extra := place[f.Name]; extra {
			return fmt.Sprintf("it has an extra column %q", f.Name)
		}
	}
	p.Columns, p.Fields = columns, ordered
	return ""
}

func differ(got, want value.Field) string {
	if !sameType(got.Type, want.Type) {
		return fmt.Sprintf("is %s, not %s", got.Type, want.Type)
	}
	if got.Type.Kind == value.Time || got.Type.Kind == value.Date {
		return "" // each file has its own epoch, and decoding has applied it
	}
	if !isTyped(got.Type) && got.Type.Kind != value.Struct {
		return "" // it has no values for its attributes to give a meaning to
	}
	for _, name := range meaningful {
		a, _ := got.Attrs.Get(name)
		b, _ := want.Attrs.Get(name)
		if a, b := cell.Attr(a.Value), cell.Attr(b.Value); a != b {
			return fmt.Sprintf("has %s %q, not %q (convert the files apart, or set the attribute aside)", name, a, b)
		}
	}
	return ""
}

// sameType ignores what the output does not record: the stored width of text,
// and whether there may be nulls. Where a has no type, b may have any.
func sameType(a, b *value.Type) bool {
	if standsFor(a, b) {
		return true
	}
	if a.Kind != b.Kind || !slices.Equal(a.Shape, b.Shape) {
		return false
	}
	switch a.Kind {
	case value.Text:
		return true
	case value.List:
		return sameType(a.Item, b.Item)
	case value.Struct:
		return slices.EqualFunc(a.Fields, b.Fields, func(a, b value.Field) bool {
			return a.Name == b.Name && sameType(a.Type, b.Type)
		})
	}
	return a.Number == b.Number && a.Unit == b.Unit
}
