package scan

import (
	"context"

	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/model"
)

// A Batch holds decoded rows. Reading again overwrites them.
type Batch struct {
	Rows int
	// Values has an entry for each of the plan's fields.
	Values []model.Values

	kept []span
}

// A span is a range of rows or values.
type span struct{ from, to int }

// Read fills b with the table's rows first..first+n, less those that p drops.
func (b *Batch) Read(ctx context.Context, p *Plan, first, n int64) error {
	if b.Values == nil {
		b.Values = make([]model.Values, len(p.Fields))
	}
	if err := model.ReadColumns(ctx, p.Columns, b.Values[:len(p.Columns)], first, n); err != nil {
		return err
	}
	b.Rows = int(n)
	if p.DropNull {
		b.dropNull(p.Columns)
	}
	if p.HasSource() {
		FillText(&b.Values[len(p.Columns)], p.File, b.Rows)
	}
	return nil
}

// FillText sets v to n copies of text.
func FillText(v *model.Values, text string, n int) {
	v.Len, v.Data, v.Offsets = n, v.Data[:0], append(v.Offsets[:0], 0)
	for range n {
		v.Data = append(v.Data, text...)
		v.Offsets = append(v.Offsets, int32(len(v.Data)))
	}
}

func (b *Batch) dropNull(columns []*model.Column) {
	b.kept = b.kept[:0]
	rows := 0
	for row := range b.Rows {
		if b.missing(columns, row) {
			continue
		}
		rows++
		if last := len(b.kept) - 1; last >= 0 && b.kept[last].to == row {
			b.kept[last].to++
		} else {
			b.kept = append(b.kept, span{row, row + 1})
		}
	}
	if rows == b.Rows {
		return
	}
	b.Rows = rows
	for i, c := range columns {
		compact(c.Type, &b.Values[i], b.kept)
	}
}

// missing reports whether a row has no value, coordinates aside.
func (b *Batch) missing(columns []*model.Column, row int) bool {
	for i := len(columns) - 1; i >= 0; i-- {
		if c := columns[i]; c.Role == model.RoleValue && !cell.Missing(c.Type, &b.Values[i], row) {
			return false
		}
	}
	return true
}

// compact keeps only the given rows of v, in place.
func compact(t *model.Type, v *model.Values, rows []span) {
	values := scaled(rows, int(t.Cell()))
	switch t.Kind {
	case model.Text:
		v.Data = keep(v.Data, compactOffsets(v, values))
	case model.List:
		compact(t.Item, &v.Children[0], compactOffsets(v, values))
	case model.Struct:
		for i, f := range t.Fields {
			compact(f.Type, &v.Children[i], values)
		}
	default:
		v.Data = keep(v.Data, scaled(values, int(t.Number.Size())))
	}
	compactNulls(v, values)
}

func scaled(spans []span, factor int) []span {
	if factor == 1 {
		return spans
	}
	out := make([]span, len(spans))
	for i, s := range spans {
		out[i] = span{s.from * factor, s.to * factor}
	}
	return out
}

func keep(data []byte, spans []span) []byte {
	out := data[:0]
	for _, s := range spans {
		out = append(out, data[s.from:s.to]...)
	}
	return out
}

// compactOffsets returns the ranges of bytes or items that the kept values had.
func compactOffsets(v *model.Values, values []span) []span {
	items := make([]span, len(values))
	for i, s := range values {
		items[i] = span{int(v.Offsets[s.from]), int(v.Offsets[s.to])}
	}
	out := append(v.Offsets[:0], 0)
	for i, s := range values {
		shift := int32(items[i].from) - out[len(out)-1]
		for _, end := range v.Offsets[s.from+1 : s.to+1] {
			out = append(out, end-shift)
		}
	}
	v.Offsets = out
	return items
}

// compactNulls moves the bits of the kept values down, and sets v.Len.
func compactNulls(v *model.Values, values []span) {
	n, nulls := 0, 0
	for _, s := range values {
		if v.Nulls == 0 {
			n += s.to - s.from
			continue
		}
		for i := s.from; i < s.to; i++ {
			bit := v.Valid[i/8] >> (i % 8) & 1
			v.Valid[n/8] = v.Valid[n/8]&^(1<<(n%8)) | bit<<(n%8)
			nulls += int(1 - bit)
			n++
		}
	}
	v.Len, v.Nulls = n, nulls
	if nulls == 0 {
		v.Valid = v.Valid[:0]
	} else {
		v.Valid = v.Valid[:(n+7)/8]
	}
}
