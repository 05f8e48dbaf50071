package segment_test

import (
	"encoding/hex"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/engine/basic"
	"github.com/dtio/dtio/internal/engine/loop"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/segment"
)

// swapStream turns a packed native stream of the cases' little-endian host into
// one of this host, or back.
func swapStream(t *testing.T, stream []byte, typ *datatype.Type) []byte {
	stream = slices.Clone(stream)
	for pos := int64(0); rawbytes.BigEndian && pos < int64(len(stream)); {
		unit := (*loop.Loop)(typ.Loop(native)).Tiled().At(pos).Unit
		require.LessOrEqual(t, pos+unit.Width, int64(len(stream)))
		reverse(unit.Kind, stream[pos:pos+unit.Width])
		pos += unit.Width
	}
	return stream
}

func packAll(t *testing.T, b segment.Buffer, rep datatype.Rep) []byte {
	size, err := b.PackedSize(rep)
	require.NoError(t, err)
	stream := make([]byte, size+5)
	n, err := segment.Pack(stream, b, 0, rep)
	require.NoError(t, err)
	require.EqualValues(t, size, n)
	return stream[:n]
}

func TestConformanceOfPacking(t *testing.T) {
	for _, c := range shared.Cases[struct {
		ID, Type      string
		Count, Origin int64
		Length        int64   `json:"buffer_len"`
		Packed        string  `json:"packed_sha256"`
		External      *string `json:"external32_sha256"`
		Overlaps      bool
	}](t, "conformance/types.jsonl") {
		t.Run(c.ID, func(t *testing.T) {
			b := segment.Buffer{Data: shared.Pattern(c.Length), Origin: c.Origin, Type: parse(t, c.Type), Count: c.Count}
			stream := packAll(t, b, native)
			assert.Equal(t, c.Packed, shared.Hash(stream))
			if c.External == nil || rawbytes.BigEndian && c.Overlaps {
				return
			}
			clear(b.Data)
			_, err := segment.Unpack(b, swapStream(t, stream, b.Type), 0, native)
			require.NoError(t, err)
			assert.Equal(t, *c.External, shared.Hash(packAll(t, b, external)))
		})
	}
}

func TestConformanceOfExternal32(t *testing.T) {
	for _, c := range shared.Cases[struct {
		ID, Type, Native, Direction string
		External32                  *string
	}](t, "conformance/external32.jsonl") {
		t.Run(c.ID, func(t *testing.T) {
			m := newModel(parse(t, c.Type), 1, native)
			m.Data, m.Origin = fromHex(t, c.Native), 0
			for _, e := range m.elements {
				if basic.Native.BigEndian() {
					reverse(e.Kind, m.slot(e))
				}
			}
			if c.External32 == nil {
				_, err := segment.Pack(make([]byte, 64), m.Buffer, 0, external)
				assert.ErrorAs(t, err, new(*external32.RangeError))
				return
			}
			if c.Direction != "unpack" {
				assert.Equal(t, *c.External32, hex.EncodeToString(packAll(t, m.Buffer, external)))
			}
			if c.Direction != "pack" {
				got := m.Buffer
				got.Data = make([]byte, len(m.Data))
				_, err := segment.Unpack(got, fromHex(t, *c.External32), 0, external)
				require.NoError(t, err)
				assert.Equal(t, m.Data, got.Data)
			}
		})
	}
}

func fromHex(t *testing.T, text string) []byte {
	b, err := hex.DecodeString(text)
	require.NoError(t, err)
	return b
}
