package ipcread

import (
	"encoding/binary"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/errkind"
)

// nestedSchema returns a schema in which each level lists the one below it
// width times.
func nestedSchema(depth, width int) fbTable {
	b := flatbuffers.NewBuilder(0)
	b.StartObject(fieldMetadata + 1)
	b.PrependByteSlot(fieldTypeKind, typeStruct, 0)
	node := b.EndObject()
	for level := range depth {
		b.StartVector(4, width, 4)
		for range width {
			b.PrependUOffsetT(node)
		}
		children, field := b.EndVector(width), fieldChildren
		if level == depth-1 {
			field = schemaFields
		}
		b.StartObject(fieldMetadata + 1)
		b.PrependUOffsetTSlot(field, children, 0)
		if field == fieldChildren {
			b.PrependByteSlot(fieldTypeKind, typeStruct, 0)
		}
		node = b.EndObject()
	}
	b.Finish(node)
	return fbRoot(b.FinishedBytes())
}

func TestSchemasThatWouldExhaustMemoryOrStack(t *testing.T) {
	check := func(schema fbTable) error {
		return columnar.Guarded(func() error {
			_, err := parseSchema(schema, version5)
			return err
		})
	}
	require.NoError(t, check(nestedSchema(columnar.MaxDepth, 1)))
	require.ErrorIs(t, check(nestedSchema(columnar.MaxDepth+1, 1)), errkind.ErrUnsupported)
	require.ErrorContains(t, check(nestedSchema(60, 2)), "more fields than it has room for")

	long := nestedSchema(1, 1)
	fields, _ := long.vector(schemaFields, 4)
	binary.LittleEndian.PutUint32(long.Bytes[fields-4:], 1<<30)
	require.ErrorIs(t, check(long), errkind.ErrMalformed)
}
