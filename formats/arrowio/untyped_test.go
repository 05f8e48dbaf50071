package arrowio

import (
	"bytes"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
)

func TestPartsInWhichAColumnHasTheNullType(t *testing.T) {
	p, text := arrow.PrimitiveTypes, arrow.BinaryTypes.String
	record := func(member arrow.DataType) arrow.DataType {
		return arrow.StructOf(arrow.Field{Name: "a", Type: member, Nullable: true})
	}
	part := func(typ arrow.DataType, rows string) *formats.Table {
		return choose(t, opened(t, foreign(t, IPCStream, typ, rows)), model.Selection{})
	}
	for _, c := range []struct {
		untyped, typed *formats.Table
		null, value    string
	}{
		{part(arrow.Null, `[null]`), part(text, `["é"]`), "", "é"},
		{part(arrow.Null, `[null]`), part(p.Float64, `[0.5]`), "", "0.5"},
		{part(arrow.Null, `[null]`), part(arrow.FixedWidthTypes.Boolean, `[true]`), "", "true"},
		{part(arrow.Null, `[null]`), part(arrow.FixedWidthTypes.Timestamp_s, `[0]`), "", "1970-01-01T00:00:00Z"},
		{part(arrow.Null, `[null]`), part(arrow.ListOf(text), `[["a"]]`), "", `"[""a""]"`},
		{part(arrow.Null, `[null]`), part(record(text), `[{"a":"b"}]`), "", `"{""a"":""b""}"`},
		{part(arrow.ListOf(arrow.Null), `[[null]]`), part(arrow.ListOf(text), `[["a"]]`), "[null]", `"[""a""]"`},
		{part(record(arrow.Null), `[{"a":null}]`), part(record(p.Int8), `[{"a":1}]`), `"{""a"":null}"`, `"{""a"":1}"`},
	} {
		for _, format := range []Format{Parquet, IPCStream, CSV} {
			var out bytes.Buffer
			w, err := NewWriter(&out, format)
			require.NoError(t, err)
			for _, table := range []*formats.Table{c.untyped, c.untyped, c.typed} {
				typed, err := w.Preview(table)
				require.NoError(t, err)
				require.Equal(t, table == c.typed, typed)
			}
			for _, table := range []*formats.Table{c.untyped, c.typed, c.untyped} {
				require.NoError(t, w.Append(t.Context(), table))
			}
			require.NoError(t, w.Close())
			want := strings.Join([]string{"x,n\n" + c.null, c.value, c.null, ""}, ",0\n")
			require.Equal(t, want, asCSV(t, format, out.Bytes()), format)
		}
	}
}

func TestAColumnOfNullsWithATypeMustStillMatch(t *testing.T) {
	w, err := NewWriter(new(bytes.Buffer), Parquet)
	require.NoError(t, err)
	words, numbers := foreign(t, Parquet, arrow.BinaryTypes.String, `["a"]`), foreign(t, Parquet, arrow.PrimitiveTypes.Int32, `[null]`)
	require.NoError(t, w.Append(t.Context(), choose(t, opened(t, words), model.Selection{})))
	require.ErrorIs(t, w.Append(t.Context(), choose(t, opened(t, numbers), model.Selection{})), ErrMismatch)
}

func TestACellWithoutATypeIsACellOfNulls(t *testing.T) {
	var out bytes.Buffer
	w, err := NewWriter(&out, Parquet)
	require.NoError(t, err)
	for _, file := range [][]byte{
		foreign(t, IPCStream, arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Int8), `[[1,2]]`), foreign(t, IPCStream, arrow.Null, `[null]`),
	} {
		require.NoError(t, w.Append(t.Context(), choose(t, opened(t, file), model.Selection{})))
	}
	require.NoError(t, w.Close())
	require.Equal(t, "x,n\n\"[1,2]\",0\n\"[null,null]\",0\n", asCSV(t, Parquet, out.Bytes()))
}
