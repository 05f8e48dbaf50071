package columnar

import (
	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

// arrowFields gives the Arrow form of a Parquet group's fields, with a leaf for
// each of its leaves. Hints are the fields that its writer started from.
func arrowFields(group *schema.GroupNode, hints []arrow.Field, depth int) ([]arrow.Field, error) {
	fields := make([]arrow.Field, group.NumFields())
	for i := range fields {
		node := group.Field(i)
		fields[i].Name = node.Name()
		var hint arrow.DataType
		if i < len(hints) && hints[i].Name == node.Name() {
			hint, fields[i].Metadata = hints[i].Type, hints[i].Metadata
		}
		var err error
		if fields[i].Type, err = arrowType(node, hint, depth+1); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func arrowType(node schema.Node, hint arrow.DataType, depth int) (arrow.DataType, error) {
	if node.RepetitionType() == parquet.Repetitions.Repeated {
		item, err := singleType(node, nil, depth)
		if err != nil {
			return nil, err
		}
		return arrow.ListOf(item), nil
	}
	return singleType(node, hint, depth)
}

// singleType ignores whether the node is repeated.
func singleType(node schema.Node, hint arrow.DataType, depth int) (arrow.DataType, error) {
	group, ok := node.(*schema.GroupNode)
	switch {
	case depth > maxDepth:
		return nil, errTooDeep
	case !ok:
		return primitiveType(node.(*schema.PrimitiveNode), hint), nil
	case group.LogicalType().IsNested() && group.NumFields() == 1 && group.Field(0).RepetitionType() == parquet.Repetitions.Repeated:
		return listType(group, hint, depth)
	}
	var hints []arrow.Field
	if s, ok := hint.(*arrow.StructType); ok {
		hints = s.Fields()
	}
	fields, err := arrowFields(group, hints, depth)
	return arrow.StructOf(fields...), err
}

// listType follows the rules of LogicalTypes.md ("Backward-compatibility
// rules") for where a list's items are. A map is a list of its entries.
func listType(list *schema.GroupNode, hint arrow.DataType, depth int) (arrow.DataType, error) {
	repeated, ok := list.Field(0).(*schema.GroupNode)
	if !ok || repeated.NumFields() != 1 || repeated.Name() == "array" || repeated.Name() == list.Name()+"_tuple" {
		return arrowType(list.Field(0), nil, depth+1)
	}
	var itemHint arrow.DataType
	if like, ok := hint.(arrow.ListLikeType); ok {
		itemHint = like.Elem()
	}
	item, err := arrowType(repeated.Field(0), itemHint, depth+1)
	if err != nil {
		return nil, err
	}
	if fixed, ok := hint.(*arrow.FixedSizeListType); ok {
		return arrow.FixedSizeListOf(fixed.Len(), item), nil
	}
	return arrow.ListOf(item), nil
}

var (
	timeUnits = map[schema.TimeUnitType]arrow.TimeUnit{
		schema.TimeUnitMillis: arrow.Millisecond,
		schema.TimeUnitMicros: arrow.Microsecond,
		schema.TimeUnitNanos:  arrow.Nanosecond,
	}
	// integers has the types by their bits, negated for the signed ones.
	integers = map[int]arrow.DataType{
		-8: arrow.PrimitiveTypes.Int8, -16: arrow.PrimitiveTypes.Int16, -32: arrow.PrimitiveTypes.Int32, -64: arrow.PrimitiveTypes.Int64,
		8: arrow.PrimitiveTypes.Uint8, 16: arrow.PrimitiveTypes.Uint16, 32: arrow.PrimitiveTypes.Uint32, 64: arrow.PrimitiveTypes.Uint64,
	}
	physicalTypes = map[parquet.Type]arrow.DataType{
		parquet.Types.Boolean:   arrow.FixedWidthTypes.Boolean,
		parquet.Types.Int32:     arrow.PrimitiveTypes.Int32,
		parquet.Types.Int64:     arrow.PrimitiveTypes.Int64,
		parquet.Types.Int96:     arrow.FixedWidthTypes.Timestamp_ns,
		parquet.Types.Float:     arrow.PrimitiveTypes.Float32,
		parquet.Types.Double:    arrow.PrimitiveTypes.Float64,
		parquet.Types.ByteArray: arrow.BinaryTypes.Binary,
	}
)

// primitiveType relies on Arrow's library to have checked that the logical
// type goes with the physical one.
func primitiveType(node *schema.PrimitiveNode, hint arrow.DataType) arrow.DataType {
	if hint != nil && hint.ID() == arrow.DURATION && node.PhysicalType() == parquet.Types.Int64 {
		return hint
	}
	switch t := node.LogicalType().(type) {
	case *schema.IntLogicalType:
		if t.IsSigned() {
			return integers[-int(t.BitWidth())]
		}
		return integers[int(t.BitWidth())]
	case *schema.TimestampLogicalType:
		if t.IsAdjustedToUTC() {
			return &arrow.TimestampType{Unit: timeUnits[t.TimeUnit()], TimeZone: "UTC"}
		}
		return &arrow.TimestampType{Unit: timeUnits[t.TimeUnit()]}
	case *schema.TimeLogicalType:
		if node.PhysicalType() == parquet.Types.Int32 {
			return arrow.FixedWidthTypes.Time32ms
		}
		return &arrow.Time64Type{Unit: timeUnits[t.TimeUnit()]}
	case *schema.DecimalLogicalType:
		return &arrow.Decimal128Type{Precision: t.Precision(), Scale: t.Scale()}
	case schema.DateLogicalType:
		return arrow.FixedWidthTypes.Date32
	case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType:
		return arrow.BinaryTypes.String
	case schema.Float16LogicalType:
		return arrow.FixedWidthTypes.Float16
	case schema.IntervalLogicalType:
		return arrow.FixedWidthTypes.MonthDayNanoInterval
	}
	if node.PhysicalType() == parquet.Types.FixedLenByteArray {
		return &arrow.FixedSizeBinaryType{ByteWidth: node.TypeLength()}
	}
	return physicalTypes[node.PhysicalType()]
}
