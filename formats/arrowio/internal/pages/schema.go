package pages

import (
	"bytes"
	"encoding/base64"
	"fmt"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/endian"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/dtio/dtio/formats/arrowio/internal/parquetread"
)

const noID = -1

// parquetSchema makes every node optional, as shredding assumes. It stands in
// for pqarrow.ToParquet, whose package links gRPC and slows every start.
func parquetSchema(s *arrow.Schema) (*schema.Schema, error) {
	root, err := group("schema", parquet.Repetitions.Required, s.Fields())
	if err != nil {
		return nil, err
	}
	return schema.NewSchema(root), nil
}

func group(name string, repetition parquet.Repetition, fields []arrow.Field) (*schema.GroupNode, error) {
	nodes := make(schema.FieldList, len(fields))
	for i, f := range fields {
		var err error
		if nodes[i], err = node(f.Name, f.Type); err != nil {
			return nil, err
		}
	}
	return schema.NewGroupNode(name, repetition, nodes, noID)
}

func node(name string, t arrow.DataType) (schema.Node, error) {
	optional := parquet.Repetitions.Optional
	switch t := t.(type) {
	case *arrow.StructType:
		return group(name, optional, t.Fields())
	case arrow.ListLikeType:
		item, err := node(name, t.Elem())
		if err != nil {
			return nil, err
		}
		return schema.ListOf(item, optional, noID)
	}
	physical, logical := primitive(t)
	if logical == nil {
		return nil, fmt.Errorf("column %q: Parquet has no type for %s", name, t)
	}
	return schema.NewPrimitiveNodeLogical(name, optional, logical, physical, -1, noID)
}

var timeUnits = map[arrow.TimeUnit]schema.TimeUnitType{
	arrow.Millisecond: schema.TimeUnitMillis,
	arrow.Microsecond: schema.TimeUnitMicros,
	arrow.Nanosecond:  schema.TimeUnitNanos,
}

// primitive returns a nil logical type for what it does not know.
func primitive(t arrow.DataType) (parquet.Type, schema.LogicalType) {
	switch id := t.ID(); {
	case arrow.IsInteger(id):
		bits := t.(arrow.FixedWidthDataType).BitWidth()
		logical := schema.NewIntLogicalType(int8(bits), arrow.IsSignedInteger(id))
		if bits == 64 {
			return parquet.Types.Int64, logical
		}
		return parquet.Types.Int32, logical
	case id == arrow.BOOL:
		return parquet.Types.Boolean, schema.NoLogicalType{}
	case id == arrow.FLOAT32:
		return parquet.Types.Float, schema.NoLogicalType{}
	case id == arrow.FLOAT64:
		return parquet.Types.Double, schema.NoLogicalType{}
	case id == arrow.STRING:
		return parquet.Types.ByteArray, schema.StringLogicalType{}
	case id == arrow.DATE32:
		return parquet.Types.Int32, schema.DateLogicalType{}
	case id == arrow.DURATION:
		return parquet.Types.Int64, schema.NoLogicalType{}
	case id == arrow.TIMESTAMP:
		t := t.(*arrow.TimestampType)
		if unit, ok := timeUnits[t.Unit]; ok {
			return parquet.Types.Int64, schema.NewTimestampLogicalType(t.TimeZone != "", unit)
		}
	}
	return parquet.Types.Undefined, nil
}

// keyValues returns the schema's metadata and the schema itself, for the footer.
func keyValues(s *arrow.Schema) (metadata.KeyValueMetadata, error) {
	var pairs metadata.KeyValueMetadata
	for i, key := range s.Metadata().Keys() {
		if err := pairs.Append(key, s.Metadata().Values()[i]); err != nil {
			return nil, err
		}
	}
	// A stream without records is the schema's message. Parquet is
	// little-endian whatever the host.
	var message bytes.Buffer
	if err := ipc.NewWriter(&message, ipc.WithSchema(s.WithEndianness(endian.LittleEndian))).Close(); err != nil {
		return nil, err
	}
	err := pairs.Append(parquetread.SchemaKey, base64.StdEncoding.EncodeToString(message.Bytes()))
	return pairs, err
}
