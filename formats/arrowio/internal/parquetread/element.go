package parquetread

import (
	"fmt"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/value"
)

// The physical types.
const (
	typeBoolean = iota
	typeInt32
	typeInt64
	typeInt96
	typeFloat
	typeDouble
	typeByteArray
	typeFixedArray

	typeGroup = -1
)

// The repetitions.
const (
	required = iota
	optional
	repeated
)

// The logical types, numbered as the members of the union LogicalType.
const (
	logicalNone = iota
	logicalString
	logicalMap
	logicalList
	logicalEnum
	logicalDecimal
	logicalDate
	logicalTime
	logicalTimestamp
	logicalInterval // reserved there, since only the converted type exists
	logicalInteger
	logicalNull
	logicalJSON
	logicalBSON
	logicalUUID
	logicalFloat16
	logicalVariant
	logicalGeometry
	logicalGeography
)

// An element is a node of the schema.
type element struct {
	name                 string
	physical, repetition int64
	length               int64 // of a fixed-length array
	children             int64
	logical              logicalType
}

type logicalType struct {
	kind        int
	bits, scale int64
	signed, utc bool
	unit        time.Duration
}

// convertedTypes gives the meaning of the annotations that came before logical
// types (LogicalTypes.md, under "Compatibility" for each).
var convertedTypes = map[int64]logicalType{
	0: {kind: logicalString}, 1: {kind: logicalMap}, 2: {kind: logicalMap}, 3: {kind: logicalList},
	4: {kind: logicalEnum}, 5: {kind: logicalDecimal}, 6: {kind: logicalDate},
	7:  {kind: logicalTime, unit: time.Millisecond},
	8:  {kind: logicalTime, unit: time.Microsecond},
	9:  {kind: logicalTimestamp, unit: time.Millisecond, utc: true},
	10: {kind: logicalTimestamp, unit: time.Microsecond, utc: true},
	11: {kind: logicalInteger, bits: 8},
	12: {kind: logicalInteger, bits: 16},
	13: {kind: logicalInteger, bits: 32},
	14: {kind: logicalInteger, bits: 64},
	15: {kind: logicalInteger, bits: 8, signed: true},
	16: {kind: logicalInteger, bits: 16, signed: true},
	17: {kind: logicalInteger, bits: 32, signed: true},
	18: {kind: logicalInteger, bits: 64, signed: true},
	19: {kind: logicalJSON}, 20: {kind: logicalBSON}, 21: {kind: logicalInterval},
}

var timeUnits = map[int]time.Duration{1: time.Millisecond, 2: time.Microsecond, 3: time.Nanosecond}

func parseElement(t *thrift) element {
	e := element{physical: typeGroup}
	var converted logicalType
	var scale int64
	parseStruct(t, "a field of the schema", []int{4}, func(id int) {
		switch id {
		case 1:
			e.physical = t.int()
		case 2:
			e.length = t.int()
		case 3:
			e.repetition = t.int()
		case 4:
			e.name = string(t.bytes())
		case 5:
			e.children = t.int()
		case 6:
			converted = convertedTypes[t.int()]
		case 7:
			scale = t.int()
		case 10:
			t.fields(func(kind int) { e.logical = parseLogicalType(t, kind) })
		}
	})
	if e.logical.kind == logicalNone || e.logical.kind > logicalGeography && converted.kind != logicalNone {
		e.logical, e.logical.scale = converted, scale
	}
	if e.children > 0 {
		e.physical = typeGroup
	}
	return e
}

func parseLogicalType(t *thrift, kind int) logicalType {
	l := logicalType{kind: kind}
	isTime := kind == logicalTime || kind == logicalTimestamp
	t.fields(func(id int) {
		switch {
		case kind == logicalDecimal && id == 1:
			l.scale = t.int()
		case kind == logicalInteger && id == 1:
			l.bits = t.int()
		case kind == logicalInteger && id == 2:
			l.signed = t.bool()
		case isTime && id == 1:
			l.utc = t.bool()
		case isTime && id == 2:
			t.fields(func(unit int) { l.unit = timeUnits[unit] })
		}
	})
	return l
}

// width returns the bytes of a plain value, or 0 if it varies. A bool is a byte
// once it is unpacked.
func (e *element) width() int {
	switch e.physical {
	case typeBoolean:
		return 1
	case typeInt32, typeFloat:
		return 4
	case typeInt64, typeDouble:
		return 8
	case typeInt96:
		return 12
	case typeFixedArray:
		return int(e.length)
	}
	return 0
}

var physicalNumbers = map[int64]*datatype.Type{
	typeBoolean: datatype.Bool, typeInt32: datatype.Int32, typeInt64: datatype.Int64,
	typeFloat: datatype.Float32, typeDouble: datatype.Float64,
}

// describe sets the type of a leaf's field.
func (e *element) describe(f *columnar.Field) {
	switch {
	case e.physical < 0 || e.physical > typeFixedArray:
		f.Refuse(fmt.Sprintf("physical type %d", e.physical))
	case e.physical == typeFixedArray && (e.length <= 0 || e.length > columnar.MaxDecoded):
		f.Refuse(fmt.Sprintf("binary of %d bytes", e.length))
	case e.logical.kind == logicalInterval:
		f.Refuse("interval")
	case !e.describeLogical(f):
		f.Refuse(fmt.Sprintf("logical type %d on physical type %d", e.logical.kind, e.physical))
	}
}

// describeLogical reports whether the logical type goes with the physical one.
func (e *element) describeLogical(f *columnar.Field) bool {
	l, is32, is64 := e.logical, e.physical == typeInt32, e.physical == typeInt64
	isArray := e.physical == typeByteArray || e.physical == typeFixedArray
	switch l.kind {
	case logicalNone:
		e.describePhysical(f)
		return true
	case logicalInteger:
		f.SetInteger(l.bits, l.signed)
		return is32 && l.bits <= 32 || is64 && l.bits == 64
	case logicalDecimal:
		f.SetDecimal(int(int32(l.scale)))
		return is32 || is64 || isArray
	case logicalDate:
		f.SetClock(datatype.Int32, value.Date, 0)
		return is32
	case logicalTime:
		f.SetClock(physicalNumbers[e.physical], value.Duration, l.unit)
		return (is32 || is64) && l.unit != 0
	case logicalTimestamp:
		f.SetTimestamp(l.unit, map[bool]string{true: "UTC"}[l.utc])
		return is64 && l.unit != 0
	case logicalString, logicalEnum, logicalJSON:
		f.Kind = columnar.Text
		return e.physical == typeByteArray
	case logicalFloat16:
		f.SetNumber(datatype.Float16)
		return e.physical == typeFixedArray && e.length == 2
	case logicalNull:
		f.SetNull()
		if !is32 {
			e.describePhysical(f)
		}
		return true
	}
	// Bytes are given as they are, whatever they encode. Numbers of an unknown
	// type would be taken for what they are not.
	e.describePhysical(f)
	return isArray
}

func (e *element) describePhysical(f *columnar.Field) {
	switch e.physical {
	case typeByteArray:
		f.Kind = columnar.Bytes
	case typeFixedArray:
		f.Kind, f.Len = columnar.FixedBytes, e.length
	case typeInt96:
		f.SetTimestamp(time.Nanosecond, "UTC")
	default:
		f.SetNumber(physicalNumbers[e.physical])
	}
}
