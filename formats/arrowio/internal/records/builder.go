package records

import (
	"fmt"
	"slices"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A Builder presents decoded values as Arrow arrays. These share the values'
// memory where the layouts agree and the Builder's where they do not, so they
// hold until either is used again. The memory is Go's: none needs releasing.
type Builder struct {
	buffers [][]uint64
	used    int
}

// Reset lets b reuse the memory of the arrays that it has made.
func (b *Builder) Reset() { b.used = 0 }

// zeros returns n bytes, aligned for any number.
func (b *Builder) zeros(n int) []byte {
	if b.used == len(b.buffers) {
		b.buffers = append(b.buffers, nil)
	}
	words := slices.Grow(b.buffers[b.used][:0], n/8+1)[:n/8+1]
	clear(words)
	b.buffers[b.used] = words
	b.used++
	return rawbytes.Of(words)[:n]
}

// Record returns rows of the given fields, for which [Schema] made schema.
func (b *Builder) Record(schema *arrow.Schema, fields []value.Field, values []value.Values, rows int) (arrow.Record, error) {
	b.Reset()
	columns := make([]arrow.Array, len(fields))
	for i, f := range fields {
		data, err := b.Column(schema.Field(i).Type, f, &values[i], rows)
		if err != nil {
			return nil, err
		}
		columns[i] = array.MakeFromData(data)
	}
	return array.NewRecord(schema, columns, int64(rows)), nil
}

// Column returns rows of one field, to which [Schema] gave the type as.
func (b *Builder) Column(as arrow.DataType, f value.Field, v *value.Values, rows int) (arrow.ArrayData, error) {
	data, err := b.cells(as, f.Type, f.Type.Shape, v, rows)
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", f.Name, err)
	}
	return data, nil
}

// cells returns n cells of the given shape.
func (b *Builder) cells(as arrow.DataType, t *value.Type, shape []int64, v *value.Values, n int) (arrow.ArrayData, error) {
	if len(shape) == 0 {
		return b.values(as, t, v, n)
	}
	buffers := []*memory.Buffer{nil}
	if t.Cell() == 0 {
		shape, buffers = []int64{0}, append(buffers, memory.NewBufferBytes(b.zeros(4*(n+1))))
	}
	child, err := b.cells(as.(arrow.ListLikeType).Elem(), t, shape[1:], v, n*int(shape[0]))
	if err != nil {
		return nil, err
	}
	return array.NewData(as, n, buffers, []arrow.ArrayData{child}, 0, 0), nil
}

// values returns n single values.
func (b *Builder) values(as arrow.DataType, t *value.Type, v *value.Values, n int) (arrow.ArrayData, error) {
	switch {
	case t.Untyped:
		return b.nulls(as, n), nil
	case t.Kind == value.Text:
		return newData(as, v, n, nil, b.offsets(v), v.Data), nil
	case t.Kind == value.List:
		offsets := b.offsets(v)
		items := int(rawbytes.As[int32](offsets)[n])
		child, err := b.cells(as.(*arrow.ListType).Elem(), t.Item, t.Item.Shape, childOf(v, 0), items)
		if err != nil {
			return nil, err
		}
		return newData(as, v, n, []arrow.ArrayData{child}, offsets), nil
	case t.Kind == value.Struct:
		return b.structs(as.(*arrow.StructType), t, v, n)
	case t.Kind == value.Time && as.(*arrow.TimestampType).Unit != units[t.Unit]:
		ticks, err := b.refine(v, t.Unit, as.(*arrow.TimestampType).Unit.Multiplier())
		return newData(as, v, n, nil, ticks), err
	case t.Number == datatype.Bool:
		return newData(as, v, n, nil, b.bits(v.Data[:n])), nil
	case t.Number == datatype.Float16:
		return newData(as, v, n, nil, b.widen(t, v)), nil
	case t.Number == datatype.Complex64:
		return newData(as, v, n, parts[uint32](b, arrow.PrimitiveTypes.Float32, v)), nil
	case t.Number == datatype.Complex128:
		return newData(as, v, n, parts[uint64](b, arrow.PrimitiveTypes.Float64, v)), nil
	}
	return newData(as, v, n, nil, v.Data), nil
}

// nulls returns n nulls of a type. A null cell is a cell of nulls, as everywhere.
func (b *Builder) nulls(as arrow.DataType, n int) arrow.ArrayData {
	var children []arrow.ArrayData
	switch as := as.(type) {
	case *arrow.FixedSizeListType:
		children = append(children, b.nulls(as.Elem(), n*int(as.Len())))
		return array.NewData(as, n, []*memory.Buffer{nil}, children, 0, 0)
	case *arrow.StructType:
		for _, f := range as.Fields() {
			children = append(children, b.nulls(f.Type, n))
		}
		return array.NewData(as, n, []*memory.Buffer{memory.NewBufferBytes(b.zeros((n + 7) / 8))}, children, n, 0)
	}
	return array.MakeArrayOfNull(memory.DefaultAllocator, as, n).Data()
}

func newData(as arrow.DataType, v *value.Values, n int, children []arrow.ArrayData, data ...[]byte) arrow.ArrayData {
	buffers := []*memory.Buffer{nil}
	if v.Nulls > 0 {
		buffers[0] = memory.NewBufferBytes(v.Valid)
	}
	for _, d := range data {
		buffers = append(buffers, memory.NewBufferBytes(d))
	}
	return array.NewData(as, n, buffers, children, v.Nulls, 0)
}

// childOf allows for a Values that no read has filled, as in an empty cell.
func childOf(v *value.Values, i int) *value.Values {
	if i >= len(v.Children) {
		return new(value.Values)
	}
	return &v.Children[i]
}

func (b *Builder) offsets(v *value.Values) []byte {
	if len(v.Offsets) == 0 {
		return b.zeros(4)
	}
	return rawbytes.Of(v.Offsets)
}

func (b *Builder) structs(as *arrow.StructType, t *value.Type, v *value.Values, n int) (arrow.ArrayData, error) {
	children := make([]arrow.ArrayData, len(t.Fields))
	for i, f := range t.Fields {
		var err error
		children[i], err = b.Column(as.Field(i).Type, f, childOf(v, i), n)
		if err != nil {
			return nil, err
		}
	}
	return newData(as, v, n, children), nil
}

// refine converts times to a finer unit.
func (b *Builder) refine(v *value.Values, from, to time.Duration) ([]byte, error) {
	out := b.zeros(len(v.Data))
	fine := rawbytes.As[int64](out)
	for i, ticks := range rawbytes.As[int64](v.Data) {
		if v.IsNull(i) {
			continue
		}
		var ok bool
		if fine[i], ok = checked.Mul(ticks, int64(from/to)); !ok {
			return nil, errkind.Errorf(errkind.ErrValue,
				"the time %d × %v is too far from 1970 to count in units of %v: write the stored values instead", ticks, from, to)
		}
	}
	return out, nil
}

func (b *Builder) bits(bools []byte) []byte {
	out := b.zeros((len(bools) + 7) / 8)
	for i, set := range bools {
		out[i/8] |= min(set, 1) << (i % 8)
	}
	return out
}

// widen converts float16 to float32. Arrow's own conversion gets subnormal
// numbers wrong.
func (b *Builder) widen(t *value.Type, v *value.Values) []byte {
	out := b.zeros(4 * v.Len)
	singles := rawbytes.As[float32](out)
	var doubles [512]float64
	for first := 0; first < v.Len; first += len(doubles) {
		n := min(len(doubles), v.Len-first)
		part := value.Values{Len: n, Data: v.Data[2*first : 2*(first+n)]}
		for i, f := range part.Float64s(t, doubles[:0]) {
			singles[first+i] = float32(f)
		}
	}
	return out
}

// parts splits complex numbers into their real and their imaginary parts.
func parts[T uint32 | uint64](b *Builder, as arrow.DataType, v *value.Values) []arrow.ArrayData {
	pairs := rawbytes.As[T](v.Data)
	children := make([]arrow.ArrayData, 2)
	for part := range children {
		data := b.zeros(len(v.Data) / 2)
		out := rawbytes.As[T](data)
		for i := range out {
			out[i] = pairs[2*i+part]
		}
		children[part] = newData(as, v, v.Len, nil, data)
	}
	return children
}
