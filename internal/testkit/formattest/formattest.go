// Package formattest has what the tests of the file formats share.
package formattest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// Array returns a variable, or with more names a column or a field of one.
func Array(ds *formats.Dataset, names ...string) (*model.Array, error) {
	a, err := (*model.Dataset)(ds).Array(names[0])
	for i := 1; i < len(names) && err == nil; i++ {
		a, err = a.Field(names[i])
	}
	return a, err
}

// Read spells the values of [Array], in C order and with blanks between them.
func Read(ds *formats.Dataset, names ...string) (string, error) {
	a, err := Array(ds, names...)
	if err != nil {
		return "", err
	}
	words, err := Words(a)
	return strings.Join(words, " "), err
}

// Values is [Read] for an array that must be readable.
func Values(t testing.TB, ds *formats.Dataset, names ...string) string {
	t.Helper()
	text, err := Read(ds, names...)
	require.NoError(t, err)
	return text
}

// Words spells each value of an array: floats as C's %.17g, strings in quotes,
// lists in brackets and structs in braces.
func Words(a *model.Array) ([]string, error) {
	var v value.Values
	if err := a.Read(context.Background(), &v, 0, a.Len()); err != nil {
		return nil, err
	}
	return spellRange(a.Type(), &v, 0, v.Len), nil
}

func spellRange(t *value.Type, v *value.Values, first, end int) []string {
	words := []string{}
	for i := first; i < end; i++ {
		words = append(words, spell(t, v, i))
	}
	return words
}

func spell(t *value.Type, v *value.Values, i int) string {
	switch {
	case v.IsNull(i):
		return "null"
	case t.Kind == value.Text:
		return "'" + string(v.Bytes(i)) + "'"
	case t.Kind == value.List:
		return fmt.Sprint(spellRange(t.Item, &v.Children[0], int(v.Offsets[i]), int(v.Offsets[i+1])))
	case t.Kind == value.Struct:
		var words []string
		for j, f := range t.Fields {
			n := int(f.Type.Cell())
			words = append(words, spellRange(f.Type, &v.Children[j], i*n, i*n+n)...)
		}
		return "{" + strings.Join(words, " ") + "}"
	case t.Kind == value.Date:
		return t.TimeOf(int64(rawbytes.As[int32](v.Data)[i])).Format(time.DateOnly)
	case t.Kind == value.Time:
		return t.TimeOf(rawbytes.As[int64](v.Data)[i]).Format("2006-01-02T15:04:05.999999999")
	case t.Kind == value.Duration:
		return fmt.Sprint(rawbytes.As[int64](v.Data)[i]*int64(t.Unit), "ns")
	}
	size := int(t.Number.Size())
	return spellNumber(t, v.Data[i*size:][:size])
}

func spellNumber(t *value.Type, data []byte) string {
	switch t.Number {
	case datatype.Bool:
		return fmt.Sprint(data[0] != 0)
	case datatype.Int64:
		return fmt.Sprint(rawbytes.As[int64](data)[0])
	case datatype.Uint64:
		return fmt.Sprint(rawbytes.As[uint64](data)[0])
	case datatype.Complex64, datatype.Complex128:
		part := &value.Type{Number: map[int]*datatype.Type{8: datatype.Float32, 16: datatype.Float64}[len(data)]}
		return spellNumber(part, data[:len(data)/2]) + "," + spellNumber(part, data[len(data)/2:])
	}
	x := (&value.Values{Len: 1, Data: data}).Float64s(t, nil)[0]
	return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%.17g", x), "+"))
}

// A Writer is a format's Write.
type Writer func(context.Context, io.Writer, *formats.Table) error

// Convert writes a selection of a dataset.
func Convert(ds *formats.Dataset, write Writer, opts ...formats.Option) ([]byte, error) {
	table, err := ds.Select(context.Background(), opts...)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = write(context.Background(), &out, table)
	return out.Bytes(), err
}

// Dataset returns a dataset of variables that tests have put together.
func Dataset(vars ...*model.Variable) *formats.Dataset {
	return (*formats.Dataset)(model.NewDataset(model.Header{Name: "test", Format: "test", Vars: vars}))
}

// Numbers returns a variable of values in memory, of which those at the given
// indices are null.
func Numbers[T any](name string, t *datatype.Type, values []T, nulls ...int) *model.Variable {
	block, n := storage.Block{Data: rawbytes.Of(values)}, int64(len(values))
	if len(nulls) > 0 {
		block.Valid = bytes.Repeat([]byte{1}, len(values))
		for _, i := range nulls {
			block.Valid[i] = 0
		}
	}
	memory := &storage.Memory{Block: block, Shape: []int64{n}, Size: t.Size()}
	return &model.Variable{Name: name, Type: t, Dims: []model.Dim{{Name: "n", Len: n}}, Storage: memory}
}

// maxFuzzBytes keeps a fuzzer from spending its time on one array.
const maxFuzzBytes = 1 << 20

// Drain reads the start of every array, for a fuzz target, and checks that each
// failure has a kind. It returns the names of the small arrays that it read whole.
func Drain(t *testing.T, ds *formats.Dataset) (whole []string) {
	for _, name := range ds.Names() {
		table, err := (*model.Dataset)(ds).Select(t.Context(), model.Selection{Vars: []string{name}})
		if err == nil {
			err = table.Check()
		}
		if err == nil && table.BatchRows(maxFuzzBytes) > 1 {
			rows := min(table.Rows(), table.BatchRows(maxFuzzBytes))
			scan := table.Scan(table.Values(), model.ScanOptions{Rows: rows})
			err = errors.Join(scan.ReadBatch(t.Context(), new(model.Batch), 0, rows), scan.Close())
			if err == nil && rows == table.Rows() {
				whole = append(whole, name)
			}
		}
		RequireKind(t, err)
	}
	return whole
}

// RequireKind checks that err is nil or of one of the kinds that callers can test for.
func RequireKind(t testing.TB, err error) {
	t.Helper()
	kinds := []error{nil, errkind.ErrNotFound, errkind.ErrSelection, errkind.ErrTruncated, errkind.ErrMalformed, errkind.ErrUnsupported, errkind.ErrValue}
	require.True(t, slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }), "an error without a kind: %v", err)
}

// Shaped gives the storage of [Numbers] another shape.
func Shaped(numbers storage.Array, shape ...int64) storage.Array {
	shaped := *numbers.(*storage.Memory)
	shaped.Shape = shape
	return &shaped
}
