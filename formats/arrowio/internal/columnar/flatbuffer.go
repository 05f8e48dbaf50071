package columnar

import (
	"encoding/binary"
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/dtio/dtio/internal/model"
)

// Arrow's library keeps its generated FlatBuffers code to itself, and tells a
// batch's rows only by reading its body. These are the fields that an index of
// the batches needs, numbered as in Message.fbs, File.fbs and Schema.fbs.
const (
	messageKind, messageHeader, messageBodyLength = 1, 2, 3
	batchLength, batchNodes                       = 0, 1
	dictionaryID, dictionaryIsDelta               = 0, 2
	footerSchema, footerBatches                   = 1, 3
	schemaFields, schemaMetadata                  = 1, 2
	fieldTypeKind, fieldType                      = 2, 3
	fieldChildren, fieldMetadata                  = 5, 6
	unionTypeIDs                                  = 1

	kindSchema, kindDictionary, kindBatch = 1, 2, 3
	typeUnion                             = 14
)

// An fbTable is a table of a FlatBuffer. Its methods panic on a damaged one.
type fbTable struct{ flatbuffers.Table }

func fbRoot(data []byte) fbTable {
	return fbTable{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
}

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t fbTable) int64(field int) int64 { return t.GetInt64Slot(slot(field), 0) }
func (t fbTable) byte(field int) byte   { return t.GetByteSlot(slot(field), 0) }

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

// int64s returns the int64 at an offset in each struct of a vector.
func (t fbTable) int64s(field, size, offset int) []int64 {
	pos, n := t.vector(field, size)
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(binary.LittleEndian.Uint64(t.Bytes[int(pos)+i*size+offset:]))
	}
	return values
}

// checkSchema makes sure that Arrow's library can decode a schema without
// running out of memory or stack, which no recover would survive.
func checkSchema(schema fbTable) error {
	budget := len(schema.Bytes)
	return checkFields(schema, schemaFields, schemaMetadata, 0, &budget)
}

// checkFields spends the budget on each field and metadata entry, since tables
// that share their children can describe far more than their size.
func checkFields(parent fbTable, children, metadata, depth int, budget *int) error {
	_, pairs := parent.vector(metadata, 4)
	pos, n := parent.vector(children, 4)
	if *budget -= n + pairs; *budget < 0 {
		return errors.New("the schema describes more fields than it has room for")
	}
	if depth > maxDepth {
		return errTooDeep
	}
	for i := range flatbuffers.UOffsetT(n) {
		field := parent.at(pos + 4*i)
		if field.byte(fieldTypeKind) == typeUnion {
			field.table(fieldType).vector(unionTypeIDs, 4)
		}
		if err := checkFields(field, fieldChildren, fieldMetadata, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

var errTooDeep = model.Errorf(model.ErrUnsupported, "its columns are nested past the limit of %d levels", maxDepth)
