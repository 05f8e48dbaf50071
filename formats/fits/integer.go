package fits

import (
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// integerType says how FITS stores a type of integer.
type integerType struct {
	size   int64
	stored *datatype.Type
	zero   any // the offset that gives stored the other signedness, or nil
	// load appends values as int64s; a uint64 keeps its bits.
	load func(dst []int64, data []byte) []int64
}

var integerTypes = map[*datatype.Type]integerType{
	datatype.Bool:   {1, datatype.Uint8, nil, load[uint8]},
	datatype.Uint8:  {1, datatype.Uint8, nil, load[uint8]},
	datatype.Int8:   {1, datatype.Uint8, int64(-1 << 7), load[int8]},
	datatype.Int16:  {2, datatype.Int16, nil, load[int16]},
	datatype.Uint16: {2, datatype.Int16, int64(1 << 15), load[uint16]},
	datatype.Int32:  {4, datatype.Int32, nil, load[int32]},
	datatype.Uint32: {4, datatype.Int32, int64(1 << 31), load[uint32]},
	datatype.Int64:  {8, datatype.Int64, nil, load[int64]},
	datatype.Uint64: {8, datatype.Int64, uint64(1 << 63), load[int64]},
}

func load[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64](dst []int64, data []byte) []int64 {
	for _, x := range rawbytes.As[T](data) {
		dst = append(dst, int64(x))
	}
	return dst
}

// wider has the signed type that holds all of another's values, and more.
var wider = map[*datatype.Type]*datatype.Type{
	datatype.Int8: datatype.Int16, datatype.Uint8: datatype.Int16, datatype.Int16: datatype.Int32,
	datatype.Uint16: datatype.Int32, datatype.Int32: datatype.Int64, datatype.Uint32: datatype.Int64,
}

// integers writes a leaf of integers, of one type, as another.
type integers struct {
	from, to integerType
	loaded   []int64
	nulls    bool
	// usesLeast and usesGreatest say which ends of the stored type's range occur.
	usesLeast, usesGreatest bool
}

func (e *element) chooseInteger(leaf *records.Leaf, t *value.Type) {
	n := &integers{from: integerTypes[t.Number], to: integerTypes[t.Number]}
	if t.Nullable {
		e.survey = n.survey
	}
	e.settle = func() error {
		null, ok := n.chooseNull(t.Number)
		if !ok {
			return leaf.Errorf(errkind.ErrValue, "it has nulls, and uses the least and the greatest %s, which leaves no value to mark them: write Parquet", t.Number)
		}
		e.store(n.to.stored)
		e.zero = n.to.zero
		if n.nulls {
			e.null = null
		}
		if n.nulls || e.zero != nil {
			e.encode = n.encoder(null)
		}
		return nil
	}
}

// limits returns the least and greatest stored value.
func (t integerType) limits() (least, greatest int64) {
	if t.size == 1 {
		return 0, 255
	}
	least = -1 << (8*t.size - 1)
	return least, ^least
}

// offset returns what to take from a value to store it. For uint64 it wraps, as
// the subtraction then does.
func (t integerType) offset() int64 {
	if zero, ok := t.zero.(uint64); ok {
		return int64(zero)
	}
	zero, _ := t.zero.(int64)
	return zero
}

func (n *integers) survey(v *value.Values) error {
	n.nulls = n.nulls || v.Nulls > 0
	n.loaded = n.from.load(n.loaded[:0], v.Data)
	least, greatest := n.from.limits()
	offset := n.from.offset()
	for i, x := range n.loaded {
		x -= offset
		if (x == least || x == greatest) && !v.IsNull(i) {
			n.usesLeast, n.usesGreatest = n.usesLeast || x == least, n.usesGreatest || x == greatest
		}
	}
	return nil
}

// chooseNull returns the stored value that marks nulls: an unused end of the
// type's range, or else of a wider type's. It also widens to avoid an offset,
// since readers disagree on whether TNULL comes before TZERO or after.
func (n *integers) chooseNull(t *datatype.Type) (null int64, ok bool) {
	if n.nulls && wider[t] != nil && (n.from.zero != nil || n.usesGreatest && (n.usesLeast || t == datatype.Uint8)) {
		n.to, n.usesLeast = integerTypes[wider[t]], false
	}
	least, greatest := n.to.limits()
	// astropy takes a BLANK of zero for none.
	if !n.usesGreatest && (n.usesLeast || least == 0) {
		return greatest, true
	}
	return least, !n.nulls || !n.usesLeast
}

func (n *integers) encoder(null int64) records.Encoder {
	switch n.to.size {
	case 1:
		return encodeIntegers[uint8](n, null)
	case 2:
		return encodeIntegers[int16](n, null)
	case 4:
		return encodeIntegers[int32](n, null)
	}
	return encodeIntegers[int64](n, null)
}

// stored has the types of integer that FITS stores.
type stored interface{ uint8 | int16 | int32 | int64 }

func encodeIntegers[T stored](n *integers, null int64) records.Encoder {
	var out []T
	offset := n.to.offset()
	return func(v *value.Values, _ int64) ([]byte, error) {
		out = slices.Grow(out[:0], v.Len)[:v.Len]
		if n.from.size == n.to.size {
			narrow(out, rawbytes.As[T](v.Data), T(offset))
		} else {
			n.loaded = n.from.load(n.loaded[:0], v.Data)
			narrow(out, n.loaded, offset)
		}
		for i := 0; v.Nulls > 0 && i < v.Len; i++ {
			if v.IsNull(i) {
				out[i] = T(null)
			}
		}
		return rawbytes.Of(out), nil
	}
}

func narrow[T, S stored](dst []T, src []S, offset S) {
	for i, x := range src[:len(dst)] {
		dst[i] = T(x - offset)
	}
}
