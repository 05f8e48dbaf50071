package h5

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/internal/errkind"
)

var le = binary.LittleEndian

// int32Type is the datatype message of a little-endian int32.
var int32Type = []byte{0x10, 8, 0, 0, 4, 0, 0, 0, 0, 0, 32, 0}

func spaceMessage(shape ...uint64) []byte {
	b, _ := binary.Append([]byte{2, byte(len(shape)), 0, 1}, le, shape)
	return b
}

func chunkedMessage(chunk ...uint32) []byte {
	b, _ := binary.Append(le.AppendUint64([]byte{3, byte(Chunked), byte(len(chunk) + 1)}, 100), le, append(chunk, 4))
	return b
}

func TestADatasetBeyondALimitIsRefused(t *testing.T) {
	arrayOfOne := []byte{0x30 | byte(Array), 0, 0, 0, 4, 0, 0, 0, 1, 1, 0, 0, 0}
	nested := func(depth int) []byte { return append(bytes.Repeat(arrayOfOne, depth), int32Type...) }
	for _, c := range []struct {
		typ, space, layout []byte
		says               string
	}{
		{nested(maxTypeDepth), spaceMessage(1<<30, 1<<30), chunkedMessage(1<<14, 1<<14), ""},
		{nested(maxTypeDepth + 1), spaceMessage(9), chunkedMessage(3), "nested deeper than the limit of 32"},
		{int32Type, spaceMessage(slices.Repeat([]uint64{1}, MaxRank+1)...), chunkedMessage(1), "it has 33 dimensions"},
		{int32Type, spaceMessage(1<<31, 1<<31), chunkedMessage(1, 1), "over the limit of 2⁶³ bytes"},
		{int32Type, spaceMessage(9, 9), chunkedMessage(1<<14, 1<<15), "over the limit of 2"},
		{int32Type, spaceMessage(9, 9, 9), chunkedMessage(1<<31, 1<<31, 1<<31), "over the limit of 2"},
		{int32Type, spaceMessage(9), chunkedMessage(0), "a chunk is empty"},
	} {
		o := &Object{File: &File{widths: widths{8, 8}}, messages: []message{
			{kind: msgDatatype, data: c.typ}, {kind: msgDataspace, data: c.space}, {kind: msgLayout, data: c.layout},
		}}
		_, err := o.Dataset()
		if c.says == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.says)
		}
	}
}

// The file has no reader, so the test would panic if anything were read.
func TestAStructureIsMeasuredBeforeItIsRead(t *testing.T) {
	f := &File{Size: 1 << 40}
	_, err := f.read(objectHeader, 100, maxStructureBytes+1)
	assert.ErrorIs(t, err, errkind.ErrUnsupported)
	_, err = f.read(objectHeader, 1<<40-10, 11)
	assert.ErrorIs(t, err, errkind.ErrTruncated)
}

func TestAHeaderThatContinuesItselfIsDamaged(t *testing.T) {
	const prefix, block = 16, 24
	header := le.AppendUint32([]byte{1, 0, 1, 0, 1, 0, 0, 0}, block)
	header = append(header, 0, 0, 0, 0, msgContinuation, 0, 16, 0, 0, 0, 0, 0)
	header = append(le.AppendUint64(le.AppendUint64(header, prefix), block), make([]byte, 1000)...)
	_, err := (&File{Reader: bytes.NewReader(header), Size: int64(len(header)), widths: widths{8, 8}}).Object(0)
	assert.ErrorContains(t, err, "form a loop")
}
