package chunks

import (
	"context"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/filter"
)

const little = `{"name": "bytes", "configuration": {"endian": "little"}}`

// sharded describes bytes or strings of shape 2×4, in one shard of chunks 1×2.
func sharded(t testing.TB, typ, fill, inner, outer string) *meta.Array {
	a, err := meta.ParseV3(pyjson.Value(`{"zarr_format": 3, "shape": [2, 4], "data_type": "` + typ + `", "fill_value": ` + fill + `,
		"chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [2, 4]}}, "chunk_key_encoding": "default",
		"codecs": [{"name": "sharding_indexed", "configuration": {"chunk_shape": [1, 2], "codecs": ["` + inner + `"],
		"index_codecs": [` + little + `]}}` + outer + `]}`))
	require.NoError(t, err)
	return a
}

const absent = math.MaxUint64

func withIndex(data string, words ...uint64) []byte {
	shard, _ := binary.Append([]byte(data), binary.LittleEndian, words)
	return shard
}

// A countingStore counts the objects that are opened.
type countingStore struct {
	blob.Store
	opens atomic.Int32
}

func (s *countingStore) Open(ctx context.Context, key string) (blob.Object, error) {
	s.opens.Add(1)
	return s.Store.Open(ctx, key)
}

func storeOf(t *testing.T, key string, data []byte) *countingStore {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, key)), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, key), data, 0o666))
	folder := blob.NewFolder(dir)
	t.Cleanup(func() { folder.Close() })
	return &countingStore{Store: folder}
}

func TestAnIndexIsReadOnce(t *testing.T) {
	store := storeOf(t, "c/0/0", withIndex("abcd", 2, 2, absent, absent, 0, 2, 2, 2))
	chunked, err := New(store, "", sharded(t, "uint8", "0", "bytes", ""))
	require.NoError(t, err)
	for range 2 {
		refs := []storage.Ref{{Cell: []int64{0, 0}}, {Cell: []int64{0, 1}}, {Cell: []int64{1, 0}}}
		require.NoError(t, chunked.Chunks.Locate(t.Context(), refs))
		require.Equal(t, storage.Ref{Cell: []int64{0, 0}, Key: "c/0/0", Offset: 2, Length: 2, Plain: true}, refs[0])
		require.True(t, refs[1].Absent)
		require.Zero(t, refs[2].Offset)
	}
	require.EqualValues(t, 1, store.opens.Load())
}

func TestAnEntryOutsideTheChunksIsDamage(t *testing.T) {
	for _, entry := range [][2]uint64{{3, 2}, {0, 0}, {absent, 2}, {0, absent}, {1 << 63, 1 << 63}} {
		store := storeOf(t, "c/0/0", withIndex("abcd", entry[0], entry[1], 0, 2, 0, 2, 0, 2))
		chunked, err := New(store, "", sharded(t, "uint8", "0", "bytes", ""))
		require.NoError(t, err)
		err = chunked.Chunks.Locate(t.Context(), []storage.Ref{{Cell: []int64{0, 0}}})
		require.ErrorIs(t, err, errkind.ErrMalformed, entry)
		require.ErrorContains(t, err, "c/0/0")
	}
}

func decodeWhole(t testing.TB, a *meta.Array, shard []byte) (*storage.Chunk, error) {
	chunked, err := New(nil, "", a)
	require.NoError(t, err)
	packed, err := filter.CRC32C{}.Encode(nil, shard)
	require.NoError(t, err)
	chunk := &storage.Chunk{Block: storage.Block{Data: make([]byte, 8*chunked.Size)}, Hi: math.MaxInt64}
	return chunk, chunked.Chunks.Decode(context.Background(), &storage.Ref{}, packed, chunk)
}

const twoPairs = "\x02\x00\x00\x00\x01\x00\x00\x00a\x02\x00\x00\x00bc" + "\x02\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00d"

func textsOf(chunk *storage.Chunk) (texts []string) {
	for data := chunk.Data; len(data) > 0; data = data[storage.ReferenceSize:] {
		texts = append(texts, string(chunk.Items.Data[binary.NativeEndian.Uint64(data[8:]):][:binary.NativeEndian.Uint64(data)]))
	}
	return texts
}

func TestStringsInAShardThatIsEncodedWhole(t *testing.T) {
	chunk, err := decodeWhole(t, sharded(t, "string", `"?"`, "vlen-utf8", `, "crc32c"`), withIndex(twoPairs, 15, 13, absent, absent, 0, 15, 15, 13))
	require.NoError(t, err)
	require.Equal(t, []string{"", "d", "?", "?", "a", "bc", "", "d"}, textsOf(chunk))
}

func FuzzShardIndex(f *testing.F) {
	f.Add(withIndex("abcd", 2, 2, absent, absent, 0, 2, 2, 2))
	f.Add(withIndex(twoPairs, 15, 13, absent, absent, 0, 15, 15, 13))
	bytes, texts := sharded(f, "uint8", "7", "bytes", `, "crc32c"`), sharded(f, "string", `"?"`, "vlen-utf8", `, "crc32c"`)
	f.Fuzz(func(t *testing.T, shard []byte) {
		if chunk, err := decodeWhole(t, bytes, shard); err == nil {
			want := []byte{7, 7}
			if offset := binary.LittleEndian.Uint64(shard[len(shard)-EntrySize:]); offset != absent {
				want = shard[offset:][:2]
			}
			require.Equal(t, want, chunk.Data[6:])
		}
		if chunk, err := decodeWhole(t, texts, shard); err == nil {
			require.Len(t, textsOf(chunk), 8)
		}
	})
}

func TestFiltersOnNumbers(t *testing.T) {
	for _, c := range []struct {
		config       string
		stored, want any
	}{
		{`{"id": "delta", "dtype": "<i2", "astype": "|i1"}`, []int8{127, 127, -1}, []int16{127, 254, 253}},
		{`{"id": "delta", "dtype": "|u1"}`, []uint8{200, 100}, []uint8{200, 44}},
		{`{"id": "delta", "dtype": "<u8"}`, []uint64{1<<63 + 1, 1 << 63}, []uint64{1<<63 + 1, 1}},
		{`{"id": "delta", "dtype": "<f4"}`, []float32{1 << 24, 1, 1}, []float32{1 << 24, 1 << 24, 1 << 24}},
		{`{"id": "delta", "dtype": "<i2", "astype": ">i2"}`, []int16{256, 512}, []int16{1, 3}},
		{`{"id": "fixedscaleoffset", "dtype": "<f8", "astype": "|u1", "scale": 10, "offset": 1000}`, []uint8{3, 255}, []float64{1000.3, 1025.5}},
		{`{"id": "astype", "decode_dtype": "<f8", "encode_dtype": "<f2"}`, []uint16{0xC100}, []float64{-2.5}},
		{`{"id": "packbits"}`, []uint8{5, 0b10100000}, []uint8{1, 0, 1}},
	} {
		config := pyjson.Value(c.config)
		name, _ := config.Get("id").Text()
		pipeline, err := newPipeline([]meta.Codec{{Name: name, Config: config}}, &meta.Type{})
		require.NoError(t, err, c.config)
		stored, _ := binary.Append(nil, binary.LittleEndian, c.stored)
		want, _ := binary.Append(nil, binary.LittleEndian, c.want)
		got := make([]byte, len(want))
		require.NoError(t, pipeline.Decode(got, stored, 0, filter.All), c.config)
		require.Equal(t, want, got, c.config)
	}
}

func TestDeltaCarriesItsSumAcrossPieces(t *testing.T) {
	codec, err := newConversion(meta.Codec{Name: "delta", Config: `{"dtype": "<u2", "astype": "|u1"}`}, &meta.Type{})
	require.NoError(t, err)
	ones, sums := make([]byte, 3*pieceLen+5), make([]byte, 2*(3*pieceLen+5))
	repeat(ones, []byte{1})
	require.NoError(t, filter.Pipeline{codec}.Decode(sums, ones, 0, filter.All))
	require.EqualValues(t, len(ones), binary.LittleEndian.Uint16(sums[len(sums)-2:]))
}
