// Package records maps the model's types and values to Arrow's.
package records

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// numbers gives the Arrow type of each basic type. Arrow has no complex
// numbers, and DuckDB refuses its float16, which float32 holds exactly.
var numbers = map[*datatype.Type]arrow.DataType{
	datatype.Bool:       arrow.FixedWidthTypes.Boolean,
	datatype.Int8:       arrow.PrimitiveTypes.Int8,
	datatype.Int16:      arrow.PrimitiveTypes.Int16,
	datatype.Int32:      arrow.PrimitiveTypes.Int32,
	datatype.Int64:      arrow.PrimitiveTypes.Int64,
	datatype.Uint8:      arrow.PrimitiveTypes.Uint8,
	datatype.Uint16:     arrow.PrimitiveTypes.Uint16,
	datatype.Uint32:     arrow.PrimitiveTypes.Uint32,
	datatype.Uint64:     arrow.PrimitiveTypes.Uint64,
	datatype.Float16:    arrow.PrimitiveTypes.Float32,
	datatype.Float32:    arrow.PrimitiveTypes.Float32,
	datatype.Float64:    arrow.PrimitiveTypes.Float64,
	datatype.Complex64:  complexOf(arrow.PrimitiveTypes.Float32),
	datatype.Complex128: complexOf(arrow.PrimitiveTypes.Float64),
}

var units = map[time.Duration]arrow.TimeUnit{
	time.Second:      arrow.Second,
	time.Millisecond: arrow.Millisecond,
	time.Microsecond: arrow.Microsecond,
	time.Nanosecond:  arrow.Nanosecond,
}

func complexOf(part arrow.DataType) arrow.DataType {
	return arrow.StructOf(
		arrow.Field{Name: "real", Type: part, Nullable: true},
		arrow.Field{Name: "imag", Type: part, Nullable: true})
}

// Schema returns the Arrow schema of a table with the given fields and
// attributes. No timestamp gets a unit coarser than the one given.
//
// Every level is nullable: a later file of the same table may have nulls where
// the first has none, and a column without nulls costs nothing for it.
func Schema(fields []value.Field, attrs value.Attrs, coarsest time.Duration) (*arrow.Schema, error) {
	converted, err := arrowFields(fields, coarsest)
	if err != nil {
		return nil, err
	}
	meta := metadata(attrs)
	return arrow.NewSchema(converted, &meta), nil
}

func arrowFields(fields []value.Field, coarsest time.Duration) ([]arrow.Field, error) {
	out := make([]arrow.Field, len(fields))
	for i, f := range fields {
		t, err := arrowType(f.Type, coarsest)
		if err != nil {
			return nil, errkind.Errorf(errkind.ErrUnsupported, "column %q: %w", f.Name, err)
		}
		out[i] = arrow.Field{Name: f.Name, Type: t, Nullable: true, Metadata: metadata(f.Attrs)}
	}
	return out, nil
}

func arrowType(t *value.Type, coarsest time.Duration) (arrow.DataType, error) {
	if t.Cell() > math.MaxInt32 {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "a cell of %d values is more than Arrow holds", t.Cell())
	}
	out, err := valueType(t, coarsest)
	if err != nil {
		return nil, err
	}
	if t.Cell() == 0 {
		return arrow.ListOf(out), nil // a fixed-size list cannot be empty
	}
	for _, n := range slices.Backward(t.Shape) {
		out = arrow.FixedSizeListOf(int32(n), out)
	}
	return out, nil
}

func valueType(t *value.Type, coarsest time.Duration) (arrow.DataType, error) {
	switch t.Kind {
	case value.Text:
		return arrow.BinaryTypes.String, nil
	case value.Time:
		zone := "UTC"
		if t.Naive {
			zone = ""
		}
		return &arrow.TimestampType{Unit: units[min(t.Unit, coarsest)], TimeZone: zone}, nil
	case value.Date:
		return arrow.FixedWidthTypes.Date32, nil
	case value.Duration:
		return &arrow.DurationType{Unit: units[t.Unit]}, nil
	case value.List:
		item, err := arrowType(t.Item, coarsest)
		if err != nil {
			return nil, err
		}
		return arrow.ListOf(item), nil
	case value.Struct:
		if len(t.Fields) == 0 {
			return nil, errkind.Errorf(errkind.ErrUnsupported, "it is a struct without fields: select the other columns")
		}
		fields, err := arrowFields(t.Fields, coarsest)
		return arrow.StructOf(fields...), err
	}
	return numbers[t.Number], nil
}

// metadata gives attributes as text. Those that share a name, as the HISTORY
// cards of FITS do, become the lines of one value.
func metadata(attrs value.Attrs) arrow.Metadata {
	var keys, values []string
	lines := make(map[string][]string)
	for _, a := range attrs {
		if columnar.Reserved(a.Name) {
			continue
		}
		if lines[a.Name] == nil {
			keys = append(keys, a.Name)
		}
		lines[a.Name] = append(lines[a.Name], cell.Attr(a.Value))
	}
	for _, key := range keys {
		values = append(values, strings.Join(lines[key], "\n"))
	}
	return arrow.NewMetadata(keys, values)
}
