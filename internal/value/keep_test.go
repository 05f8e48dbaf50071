package value_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/value"
)

func TestKeepTakesEverySubsetOfRows(t *testing.T) {
	const rows = 6
	typ := &value.Type{Kind: value.Struct, Fields: []value.Field{
		{Name: "pair", Type: &value.Type{Number: datatype.Uint8, Shape: []int64{2}}},
		{Name: "text", Type: &value.Type{Kind: value.Text}},
		{Name: "list", Type: &value.Type{Kind: value.List, Item: &value.Type{Number: datatype.Uint8}}},
	}}
	fresh := func() *value.Values {
		return &value.Values{Len: rows, Children: []value.Values{
			{Len: 2 * rows, Data: []byte("0123456789AB"), Nulls: 3, Valid: []byte{0b1111_0110, 0b1011}},
			{Len: rows, Data: []byte("abbcccdddd"), Offsets: []int32{0, 1, 1, 3, 6, 6, 10}, Nulls: 1, Valid: []byte{0b10_1111}},
			{Len: rows, Offsets: []int32{0, 0, 3, 4, 6, 6, 7}, Children: []value.Values{
				{Len: 7, Data: []byte{1, 2, 3, 4, 5, 6, 7}, Nulls: 1, Valid: []byte{0b110_1111}},
			}},
		}}
	}
	for subset := range 1 << rows {
		var kept []int32
		var want, got []string
		for row := range rows {
			if subset>>row&1 == 0 {
				continue
			}
			want = append(want, string(cell.Append(nil, typ, fresh(), row, 0)))
			kept = append(kept, int32(row))
		}
		v := fresh()
		v.Keep(typ, kept)
		for row := range v.Len {
			got = append(got, string(cell.Append(nil, typ, v, row, 0)))
		}
		require.Equal(t, want, got, "rows %06b", subset)
	}
}
