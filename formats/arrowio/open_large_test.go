package arrowio

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/pqarrow"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/model"
)

// oneGroup has Arrow's own writers put a column x in a single row group or batch.
// The keys of the result name the formats.
func oneGroup(t *testing.T, x arrow.Array, opts ...parquet.WriterProperty) map[string][]byte {
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: x.DataType(), Nullable: true}}, nil)
	record := array.NewRecord(schema, []arrow.Array{x}, int64(x.Len()))
	var out bytes.Buffer
	props := parquet.NewWriterProperties(append(opts, parquet.WithCompression(compress.Codecs.Snappy))...)
	w, err := pqarrow.NewFileWriter(schema, &out, props, pqarrow.DefaultWriterProps())
	require.NoError(t, err)
	require.NoError(t, w.Write(record))
	require.NoError(t, w.Close())
	files := map[string][]byte{"parquet": out.Bytes()}
	for name, codec := range map[string]ipc.Option{"plain": ipc.WithSchema(schema), "lz4": ipc.WithLZ4(), "zstd": ipc.WithZstd()} {
		var out bytes.Buffer
		w := ipc.NewWriter(&out, ipc.WithSchema(schema), codec)
		require.NoError(t, w.Write(record))
		require.NoError(t, w.Close())
		files[name] = out.Bytes()
	}
	return files
}

// A remoteReader counts its round trips.
type remoteReader struct {
	countingReader
	trips atomic.Int64
}

func (r *remoteReader) Remote() bool { return true }

func (r *remoteReader) ReadRanges(ctx context.Context, ranges []blob.Range) error {
	r.trips.Add(1)
	return blob.ReadRanges(ctx, &r.countingReader, ranges)
}

func requireColumn(t *testing.T, want arrow.Array, r io.ReaderAt, size int) {
	ds, err := Open(t.Context(), "in", r, int64(size))
	require.NoError(t, err)
	records, err := NewRecordReader(t.Context(), choose(t, (*model.Dataset)(ds), model.Selection{}))
	require.NoError(t, err)
	var done int64
	for records.Next() {
		got := records.Record().Column(0)
		require.True(t, array.SliceEqual(want, done, done+int64(got.Len()), got, 0, int64(got.Len())), "rows from %d on", done)
		done += int64(got.Len())
	}
	require.NoError(t, records.Err())
	require.EqualValues(t, want.Len(), done)
}

// largeColumns returns columns of several chunks each.
func largeColumns() map[string]arrow.Array {
	r := rand.New(rand.NewPCG(1, 1))
	numbers, words := array.NewInt64Builder(memory.DefaultAllocator), array.NewStringBuilder(memory.DefaultAllocator)
	lists := array.NewListBuilder(memory.DefaultAllocator, arrow.PrimitiveTypes.Int64)
	for i := range 700_000 {
		numbers.Append(r.Int64())
		if i%1000 == 0 {
			numbers.AppendNull()
		}
	}
	for range 60_000 {
		words.Append(fmt.Sprint(r.Int64(), r.Int64()))
		isValid := r.IntN(9) > 0
		lists.Append(isValid)
		for n := r.IntN(9); n > 0 && isValid; n-- {
			lists.ValueBuilder().(*array.Int64Builder).Append(r.Int64())
		}
	}
	return map[string]arrow.Array{"numbers": numbers.NewArray(), "words": words.NewArray(), "lists": lists.NewArray()}
}

// Every page and buffer is read anew if it is decoded anew, so the bytes that are
// read count the decodes.
func TestAScanReadsALargeGroupOnce(t *testing.T) {
	for name, x := range largeColumns() {
		for format, file := range oneGroup(t, x, parquet.WithDictionaryDefault(false), parquet.WithDataPageSize(700<<10)) {
			t.Run(name+" "+format, func(t *testing.T) {
				local := &countingReader{ReaderAt: bytes.NewReader(file)}
				requireColumn(t, x, local, len(file))
				require.Less(t, int(local.bytes.Load()), len(file)*102/100)

				remote := &remoteReader{countingReader: countingReader{ReaderAt: bytes.NewReader(file)}}
				requireColumn(t, x, remote, len(file))
				require.Less(t, int(remote.bytes.Load()), len(file)*102/100)
				require.LessOrEqual(t, int(remote.trips.Load()), 3)
			})
		}
	}
}

func TestTheFirstRowsOfARepeatedLabelTakeLittleMemory(t *testing.T) {
	const rows = 1 << 20
	label := strings.Repeat("x", 5000) // 5 GB in all, and too long to be in the statistics
	entries, _, err := array.FromJSON(memory.DefaultAllocator, arrow.BinaryTypes.String, strings.NewReader(`["`+label+`"]`))
	require.NoError(t, err)
	indices := array.NewInt32Builder(memory.DefaultAllocator)
	indices.AppendValues(make([]int32, rows), nil)
	x := array.NewDictionaryArray(&arrow.DictionaryType{IndexType: indices.Type(), ValueType: entries.DataType()}, indices.NewArray(), entries)
	for format, file := range oneGroup(t, x, parquet.WithBatchSize(rows), parquet.WithDataPageSize(1<<30)) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for _, slice := range []string{":2", "-2:", "::1000000"} {
			got, err := convert(t, file, model.Selection{Slice: slice})
			require.NoError(t, err)
			require.Equal(t, "x\n"+label+"\n"+label+"\n", got)
		}
		table := (*model.Table)(choose(t, opened(t, file), model.Selection{}))
		runtime.ReadMemStats(&after)
		require.Less(t, int64(after.TotalAlloc-before.TotalAlloc), int64(64<<20), format)
		require.Less(t, table.BatchRows(4<<20), int64(2000), "%s: a batch is sized by what the labels expand to", format)
	}
}
