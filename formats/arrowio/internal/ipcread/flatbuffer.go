package ipcread

import (
	"encoding/binary"

	flatbuffers "github.com/google/flatbuffers/go"
)

// An fbTable is a table of a FlatBuffer. Its methods take the number of a field,
// and panic on a damaged table.
type fbTable struct{ flatbuffers.Table }

func fbRoot(data []byte) fbTable {
	return fbTable{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t fbTable) has(field int) bool     { return t.Offset(slot(field)) != 0 }
func (t fbTable) byte(field int) byte    { return t.GetByteSlot(slot(field), 0) }
func (t fbTable) int64(field int) int64  { return t.GetInt64Slot(slot(field), 0) }
func (t fbTable) bytes(field int) []byte { return t.structs(field, 1) }

//nolint:unparam // each int16 that is read happens to be the first field of its table
func (t fbTable) int16(field int, absent int16) int64 {
	return int64(t.GetInt16Slot(slot(field), absent))
}
func (t fbTable) int32(field int, absent int32) int64 {
	return int64(t.GetInt32Slot(slot(field), absent))
}

func (t fbTable) at(pos flatbuffers.UOffsetT) fbTable {
	return fbTable{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(pos)}}
}

func (t fbTable) table(field int) fbTable {
	offset := t.Offset(slot(field))
	if offset == 0 {
		panic("a header lacks a required table")
	}
	return t.at(t.Pos + flatbuffers.UOffsetT(offset))
}

// vector returns the position and the number of a field's items of a size.
func (t fbTable) vector(field, size int) (pos flatbuffers.UOffsetT, n int) {
	offset := flatbuffers.UOffsetT(t.Offset(slot(field)))
	if offset == 0 {
		return 0, 0
	}
	pos, n = t.Vector(offset), t.VectorLen(offset)
	if n < 0 || int64(pos)+int64(n)*int64(size) > int64(len(t.Bytes)) {
		panic("a list in a header is longer than the header")
	}
	return pos, n
}

// structs returns the bytes of a vector whose items have a size.
func (t fbTable) structs(field, size int) []byte {
	pos, n := t.vector(field, size)
	return t.Bytes[pos:][:n*size]
}

// tables yields the items of a vector of tables.
func (t fbTable) tables(field int) func(yield func(fbTable) bool) {
	return func(yield func(fbTable) bool) {
		pos, n := t.vector(field, 4)
		for i := range flatbuffers.UOffsetT(n) {
			if !yield(t.at(pos + 4*i)) {
				return
			}
		}
	}
}

// int64At returns the i-th of a vector's 64-bit words.
func int64At(words []byte, i int) int64 { return int64(binary.LittleEndian.Uint64(words[8*i:])) }
