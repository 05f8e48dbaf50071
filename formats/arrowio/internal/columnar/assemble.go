package columnar

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

// batchSlots is how many slots (values, nulls and empty lists) are decoded at once.
const batchSlots = 4096

// An assembler makes a chunk of the levels and values of a Parquet column.
type assembler struct {
	chunk
	leaf           *leaf
	maxDef, maxRep int16
	entered        []int16 // the definition level from which each list on the way has an item
	rows           int64   // begun so far
	limit          int64   // of len(valid)

	// The values of one batch, in native form; for strings, where each ends.
	values []byte
	ends   []int
}

func assemble(column file.ColumnChunkReader, l *leaf, rows int64) (*chunk, error) {
	a := newAssembler(column.Descriptor(), l, rows)
	var err error
	switch r := column.(type) {
	case *file.BooleanColumnChunkReader:
		err = readAll(a, r.ReadBatch, addNative)
	case *file.Int32ColumnChunkReader:
		logical, ok := r.Descriptor().LogicalType().(*schema.IntLogicalType)
		signed := ok && logical.IsSigned()
		err = readAll(a, r.ReadBatch, func(a *assembler, v []int32) error { return a.addInt32s(v, signed) })
	case *file.Int64ColumnChunkReader:
		err = readAll(a, r.ReadBatch, addNative)
	case *file.Int96ColumnChunkReader:
		err = readAll(a, r.ReadBatch, (*assembler).addInt96s)
	case *file.Float32ColumnChunkReader:
		err = readAll(a, r.ReadBatch, addNative)
	case *file.Float64ColumnChunkReader:
		err = readAll(a, r.ReadBatch, addNative)
	case *file.ByteArrayColumnChunkReader:
		err = readAll(a, r.ReadBatch, addBytes)
	case *file.FixedLenByteArrayColumnChunkReader:
		err = readAll(a, r.ReadBatch, addBytes)
	}
	if err == nil && a.maxRep > 0 && a.rows != rows {
		err = errors.New("a column does not have the rows that its group claims")
	}
	return &a.chunk, cmp.Or(column.Err(), err)
}

func newAssembler(column *schema.Column, l *leaf, rows int64) *assembler {
	a := &assembler{leaf: l, maxDef: column.MaxDefinitionLevel(), maxRep: column.MaxRepetitionLevel(), limit: rows * l.cell}
	for node, def := column.SchemaNode(), a.maxDef; node.Parent() != nil; node = node.Parent() {
		if node.RepetitionType() == parquet.Repetitions.Repeated {
			a.entered = slices.Insert(a.entered, 0, def)
		}
		if node.RepetitionType() != parquet.Repetitions.Required {
			def--
		}
	}
	// A damaged count of rows must not claim much memory.
	room := int(min(a.limit, 16<<20/int64(l.size)))
	a.valid, a.data = make([]byte, 0, room), make([]byte, 0, room*l.size)
	return a
}

func readAll[T any](a *assembler, read func(int64, []T, []int16, []int16) (int64, int, error), convert func(*assembler, []T) error) error {
	batch := int64(batchSlots)
	if a.maxRep == 0 { // a file may have very many small chunks
		batch = min(batch, max(a.limit, 1))
	}
	values, def, rep := make([]T, batch), make([]int16, batch), make([]int16, batch)
	for {
		slots, n, err := read(batch, values, def, rep)
		if slots == 0 || err != nil {
			return err
		}
		a.values, a.ends = a.values[:0], a.ends[:0]
		if err := convert(a, values[:n]); err != nil {
			return err
		}
		if err := a.addSlots(def[:slots], rep[:slots], n); err != nil {
			return err
		}
		if int64(len(a.valid)) > a.limit {
			return errors.New("a column has more rows than its group claims")
		}
		if len(a.data) > maxChunk {
			return errTooLarge
		}
	}
}

func addNative[T bool | int32 | int64 | float32 | float64](a *assembler, values []T) error {
	a.values = append(a.values, rawbytes.Of(values)...)
	return nil
}

func addBytes[T ~[]byte](a *assembler, values []T) error {
	for _, v := range values {
		if !a.leaf.text && a.leaf.bytes == 0 { // a float16
			a.values = binary.NativeEndian.AppendUint16(a.values, binary.LittleEndian.Uint16(v))
		} else if a.values = append(a.values, v...); len(a.values) > maxChunk {
			return errTooLarge
		}
		a.ends = append(a.ends, len(a.values))
	}
	return nil
}

// addInt32s narrows the values of 8- and 16-bit columns.
func (a *assembler) addInt32s(values []int32, signed bool) error {
	if a.leaf.size == 4 {
		return addNative(a, values)
	}
	low, count := int32(0), uint32(1)<<(8*a.leaf.size)
	if signed {
		low = -int32(count / 2)
	}
	for _, v := range values {
		switch {
		case uint32(v-low) >= count:
			return model.Errorf(model.ErrMalformed, "the value %d does not fit its type of %d bits", v, 8*a.leaf.size)
		case a.leaf.size == 1:
			a.values = append(a.values, byte(v))
		default:
			a.values = binary.NativeEndian.AppendUint16(a.values, uint16(v))
		}
	}
	return nil
}

// addInt96s converts Impala's timestamps: nanoseconds, then a Julian day.
func (a *assembler) addInt96s(values []parquet.Int96) error {
	const unixJulianDay, nanosPerDay = 2440588, 86400e9
	for _, v := range values {
		day := int64(binary.LittleEndian.Uint32(v[8:]))
		midnight, ok := checked.Mul(day-unixJulianDay, nanosPerDay)
		nanos, fits := checked.Add(midnight, int64(binary.LittleEndian.Uint64(v[:])))
		if !ok || !fits {
			return model.Errorf(model.ErrValue,
				"an INT96 time on Julian day %d lies outside the years 1678 to 2262: write the file with INT64 times", day)
		}
		a.values = binary.NativeEndian.AppendUint64(a.values, uint64(nanos))
	}
	return nil
}

// addSlots places the n values of a batch by its levels.
func (a *assembler) addSlots(def, rep []int16, n int) error {
	if a.maxRep == 0 && n == len(def) && !a.leaf.text {
		a.data = append(a.data, a.values...)
		for range n {
			a.valid = append(a.valid, 1)
		}
		return nil
	}
	used := 0
	for i, d := range def {
		if rep[i] == 0 && a.maxRep > 0 {
			if int64(len(a.valid)) != a.rows*a.leaf.cell {
				return errors.New("a list does not have the length that the schema gives it")
			}
			a.rows++
		}
		var value []byte
		if d == a.maxDef {
			if used == n {
				return errors.New("a page has fewer values than its levels")
			}
			value, used = a.value(used), used+1
		}
		if err := a.addSlot(d, rep[i], value); err != nil {
			return err
		}
	}
	return nil
}

func (a *assembler) value(i int) []byte {
	switch {
	case !a.leaf.text:
		return a.values[i*a.leaf.size:][:a.leaf.size]
	case i == 0:
		return a.values[:a.ends[0]]
	}
	return a.values[a.ends[i-1]:a.ends[i]]
}

func (a *assembler) addSlot(def, rep int16, value []byte) error {
	l := a.leaf
	a.data = append(a.data, value...)
	switch {
	case l.list && def >= a.entered[len(l.dims)] && def < a.maxDef:
		return errNullItem
	case l.list && rep == a.maxRep:
		a.counts[len(a.counts)-1]++
	case l.list && def >= a.entered[len(l.dims)]-1, l.text && def == a.maxDef:
		a.valid, a.counts = append(a.valid, 1), append(a.counts, int32(len(value)/l.size))
	case def == a.maxDef:
		a.valid = append(a.valid, 1)
	default:
		return a.addNull(def)
	}
	return nil
}

// addNull adds a null for each value of the fixed-size lists that def stops short of.
func (a *assembler) addNull(def int16) error {
	n := 1
	for i, length := range a.leaf.dims {
		if def < a.entered[i] {
			n *= int(length)
		}
	}
	if int64(len(a.valid)+n) > a.limit {
		return errors.New("a column has more rows than its group claims")
	}
	a.valid = append(a.valid, make([]byte, n)...)
	if a.leaf.text || a.leaf.list {
		a.counts = append(a.counts, make([]int32, n)...)
	} else {
		a.data = append(a.data, make([]byte, n*a.leaf.size)...)
	}
	return nil
}
