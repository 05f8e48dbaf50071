package columnar

import (
	"fmt"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
)

// complexType recognises the structs that complex numbers are written as.
func complexType(t arrow.DataType) *datatype.Type {
	s, ok := t.(*arrow.StructType)
	if !ok || s.NumFields() != 2 || s.Field(0).Name != "real" || s.Field(1).Name != "imag" {
		return nil
	}
	switch [2]arrow.Type{s.Field(0).Type.ID(), s.Field(1).Type.ID()} {
	case [2]arrow.Type{arrow.FLOAT32, arrow.FLOAT32}:
		return datatype.Complex64
	case [2]arrow.Type{arrow.FLOAT64, arrow.FLOAT64}:
		return datatype.Complex128
	}
	return nil
}

var basics = map[arrow.Type]*datatype.Type{
	arrow.BOOL: datatype.Bool,
	arrow.INT8: datatype.Int8, arrow.INT16: datatype.Int16, arrow.INT32: datatype.Int32, arrow.INT64: datatype.Int64,
	arrow.UINT8: datatype.Uint8, arrow.UINT16: datatype.Uint16, arrow.UINT32: datatype.Uint32, arrow.UINT64: datatype.Uint64,
	arrow.FLOAT16: datatype.Float16, arrow.FLOAT32: datatype.Float32, arrow.FLOAT64: datatype.Float64,
}

// numberType returns nil for a type that is neither a number nor a time. A
// time of day is the duration since midnight.
func numberType(t arrow.DataType) (*datatype.Type, func(model.Attrs) model.Coding) {
	switch t := t.(type) {
	case *arrow.TimestampType:
		return datatype.Int64, clock(model.Time, t.Unit, zoneNotes(t.TimeZone)...)
	case *arrow.Date64Type:
		return datatype.Int64, clock(model.Time, arrow.Millisecond)
	case *arrow.Date32Type:
		return datatype.Int32, clock(model.Date, arrow.Second)
	case *arrow.DurationType:
		return datatype.Int64, clock(model.Duration, t.Unit)
	case *arrow.Time32Type:
		return datatype.Int32, clock(model.Duration, t.Unit)
	case *arrow.Time64Type:
		return datatype.Int64, clock(model.Duration, t.Unit)
	}
	return basics[t.ID()], nil
}

func zoneNotes(zone string) []string {
	switch {
	case zone == "":
		return []string{"its times have no zone, and are taken as UTC"}
	case !strings.EqualFold(zone, "UTC") && zone != "+00:00" && zone != "Etc/UTC":
		return []string{fmt.Sprintf("its times are given in UTC, not in the zone %q", zone)}
	}
	return nil
}

func clock(kind model.Kind, unit arrow.TimeUnit, notes ...string) func(model.Attrs) model.Coding {
	c := &model.Clock{Kind: kind, Step: 1}
	if kind != model.Date {
		c.Unit = unit.Multiplier()
	}
	return func(model.Attrs) model.Coding { return model.Coding{Clock: c, Notes: notes} }
}
