package model

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

func TestRefuse(t *testing.T) {
	const many = 1 << 40
	for _, c := range []struct {
		why                         string
		rows, cell, width, fileSize int64
		refused                     bool
	}{
		{"a few empty strings", 10, 3, 0, 10, false},
		{"one in each row of a whole table", many, 1, 0, many, false},
		{"rows that the file does not have", many, 1, 0, 100, true},
		{"empty cells in such rows", many, 0, 1, 100, true},
		{"a huge cell", 1, many, 0, 100, true},
		{"a count that overflows", many, many, 0, many, true},
		{"no rows", 0, many, 0, 100, false},
		{"values with bytes, which a read finds missing", many, 1, 1, 100, false},
	} {
		field := &Variable{Kind: value.Text, Type: datatype.Char, Width: c.width, Dims: []Dim{{Len: c.cell}}}
		table := &Variable{Kind: value.Struct, Width: 1, Dims: []Dim{{Len: c.rows}}, Fields: []*Variable{field}}
		RefuseSizeless(table, c.fileSize)
		assert.NoError(t, table.Refusal, c.why)
		assert.Equal(t, c.refused, field.Refusal != nil, c.why)
	}
}
