package fileview

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/disk"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

var strategies = []Strategy{Auto, Mapped, Vectored, Sieved}

// eachStrategy runs test once for each that the temporary folder allows.
func eachStrategy(t *testing.T, test func(t *testing.T, s Strategy)) {
	local := disk.Local(fileOf(t, nil))
	for _, s := range strategies {
		if local || s == Auto || s == Vectored {
			t.Run(s.String(), func(t *testing.T) { test(t, s) })
		}
	}
}

func parse(t require.TestingT, text string) *datatype.Type {
	typ, err := datatype.Parse(text)
	require.NoError(t, err)
	return typ
}

func fileOf(t testing.TB, data []byte) *mmapio.File {
	path := filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.WriteFile(path, data, 0o666))
	f, err := mmapio.Open(path, mmapio.WithWrite())
	require.NoError(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func refill(t require.TestingT, f *mmapio.File, data []byte) {
	require.NoError(t, f.Truncate(int64(len(data))))
	_, err := f.WriteAt(data, 0)
	require.NoError(t, err)
}

func contents(t require.TestingT, f *mmapio.File) []byte {
	data, err := os.ReadFile(f.Name())
	require.NoError(t, err)
	return data
}

func viewOf(t require.TestingT, f Storage, disp int64, etype, filetype string, rep datatype.Rep, opts ...Option) *View {
	v, err := New(f, disp, parse(t, etype), parse(t, filetype), rep, opts...)
	require.NoError(t, err)
	return v
}

func byteView(t require.TestingT, f Storage, disp int64, filetype string, opts ...Option) *View {
	return viewOf(t, f, disp, "byte", filetype, datatype.Native, opts...)
}

// zeroed returns a buffer of count items.
func zeroed(typ *datatype.Type, count int64) segment.Buffer {
	b := typ.Bounds(datatype.Native)
	return segment.Buffer{Data: make([]byte, max(count-1, 0)*b.Extent+b.TrueExtent), Origin: -b.TrueLB, Type: typ, Count: count}
}

func values[T any](t require.TestingT, v []T) segment.Buffer {
	b, err := segment.BufferOf(v)
	require.NoError(t, err)
	return b
}

func raw(data []byte) segment.Buffer { return bytesIn(data, datatype.Native) }

// bareReader hides every method but ReadAt.
type bareReader struct{ io.ReaderAt }

type viewCase struct {
	ID, Etype, Filetype, Datarep string
	Disp, Offset, Count, Bytes   int64
	FileLen                      int64   `json:"file_len"`
	FiletypeExtent               int64   `json:"filetype_extent"`
	ByteOffset                   int64   `json:"byte_offset"`
	Read                         string  `json:"sha256"`
	Written                      *string `json:"written_sha256"`
}

func (c viewCase) view(t *testing.T, f Storage, s Strategy) *View {
	rep, err := datatype.ParseRep(c.Datarep)
	require.NoError(t, err)
	v := viewOf(t, f, c.Disp, c.Etype, c.Filetype, rep, WithStrategy(s))
	require.Equal(t, c.FiletypeExtent, v.filetype.Bounds(rep).Extent, c.ID)
	return v
}

func (c viewCase) read(t *testing.T, f Storage, s Strategy) segment.Buffer {
	v := c.view(t, f, s)
	at, err := v.ByteOffset(c.Offset)
	require.NoError(t, err, c.ID)
	assert.Equal(t, c.ByteOffset, at, c.ID)

	dst := zeroed(v.etype, c.Count)
	n, err := v.ReadAt(t.Context(), dst, c.Offset)
	if c.Bytes < c.Count*v.etype.Size() {
		require.Equal(t, io.EOF, err, c.ID)
	} else {
		require.NoError(t, err, c.ID)
	}
	require.Equal(t, c.Bytes, n, c.ID)

	// The cases hash little-endian values, which is what they call native.
	rep := datatype.Native
	if v.rep != datatype.Native && rawbytes.BigEndian {
		rep = datatype.LittleEndian
	}
	packed := make([]byte, c.Count*v.etype.Size())
	_, err = segment.Pack(packed, dst, 0, rep)
	require.NoError(t, err, c.ID)
	if rep == datatype.Native || v.etype.Bounds(rep).Size == v.etype.Size() {
		assert.Equal(t, c.Read, shared.Hash(packed[:n]), c.ID)
	}
	assert.Equal(t, make([]byte, len(packed[n:])), packed[n:], "%s: memory past the end was touched", c.ID)
	return dst
}

func TestConformance(t *testing.T) {
	cases := shared.Cases[viewCase](t, "conformance/views.jsonl")
	eachStrategy(t, func(t *testing.T, s Strategy) {
		f := fileOf(t, nil)
		for _, c := range cases {
			data := shared.Pattern(c.FileLen)
			if s != Mapped {
				c.read(t, bytes.NewReader(data), s)
				c.read(t, bareReader{bytes.NewReader(data)}, s)
			}
			refill(t, f, data)
			src := c.read(t, f, s)

			refill(t, f, make([]byte, c.FileLen))
			n, err := c.view(t, f, s).WriteAt(t.Context(), src, c.Offset)
			if c.Written == nil {
				assert.ErrorContains(t, err, "overlaps", c.ID)
				continue
			}
			require.NoError(t, err, c.ID)
			assert.Equal(t, c.Count*src.Type.Size(), n, c.ID)
			assert.Equal(t, *c.Written, shared.Hash(contents(t, f)[:c.FileLen]), c.ID)
		}
	})
}

func TestSizeAndEnd(t *testing.T) {
	// The etypes lie at 3, 15, 23, 35, 43 and so on.
	const filetype = "resized(hindexed([1,1],[0,12],int32),0,20)"
	for _, c := range []struct{ file, size, end int64 }{
		{0, 0, 0}, {3, 0, 0}, {4, 1, 1}, {7, 4, 1}, {15, 4, 1}, {16, 5, 2}, {23, 8, 2}, {39, 16, 4},
	} {
		v := viewOf(t, bytes.NewReader(make([]byte, c.file)), 3, "int32", filetype, datatype.External32)
		size, err := v.Size()
		require.NoError(t, err)
		end, err := v.End()
		require.NoError(t, err)
		assert.Equal(t, []int64{c.size, c.end}, []int64{size, end}, "a file of %d bytes", c.file)
	}
	_, err := byteView(t, bareReader{bytes.NewReader(nil)}, 0, "byte").Size()
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestOffsetsOutOfRange(t *testing.T) {
	v := viewOf(t, fileOf(t, nil), 8, "int64", "resized(int64,0,1024)", datatype.Native)
	for offset, want := range map[int64]error{
		-1: ErrInvalid, math.MaxInt64: datatype.ErrOverflow, 1 << 55: datatype.ErrOverflow, math.MaxInt64 / 8: datatype.ErrOverflow,
	} {
		_, err := v.ByteOffset(offset)
		assert.ErrorIs(t, err, want, offset)
		_, err = v.ReadAt(t.Context(), values(t, []int64{0}), offset)
		assert.ErrorIs(t, err, want, offset)
		_, err = v.WriteAt(t.Context(), values(t, []int64{0}), offset)
		assert.ErrorIs(t, err, want, offset)
	}
}

func TestOffsetsAbove4GiB(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		f := fileOf(t, nil)
		v := viewOf(t, f, 5<<30, "int32", "hvector(3,2,3000000000,int32)", datatype.External32, WithStrategy(s))
		want := []int32{1, 2, 3, 4, 5, 6}
		_, err := v.WriteAt(t.Context(), values(t, want), 0)
		require.NoError(t, err)

		last := make([]byte, 9)
		n, _ := f.ReadAt(last, 5<<30+6000000000)
		assert.Equal(t, []byte{0, 0, 0, 5, 0, 0, 0, 6}, last[:n])
		got := make([]int32, 6)
		_, err = v.ReadAt(t.Context(), values(t, got), 0)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	})
}

func TestEmptyFiletype(t *testing.T) {
	v := viewOf(t, fileOf(t, []byte("abcd")), 0, "int32", "contiguous(0,int32)", datatype.Native)
	_, err := v.ReadAt(t.Context(), segment.Buffer{}, 0)
	require.NoError(t, err)
	_, err = v.WriteAt(t.Context(), segment.Buffer{}, 0)
	require.NoError(t, err)
	_, err = v.ReadAt(t.Context(), values(t, []int32{0}), 0)
	assert.Equal(t, io.EOF, err)
	_, err = v.WriteAt(t.Context(), values(t, []int32{0}), 0)
	assert.ErrorContains(t, err, "holds no data")
}

func TestRepeatedReadAllocatesNothing(t *testing.T) {
	v := viewOf(t, fileOf(t, shared.Pattern(4<<20)), 0, "float32", "vector(200,1,4096,float32)", datatype.External32)
	dst, ctx := values(t, make([]float32, 200)), context.Background()
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		if _, err := v.ReadAt(ctx, dst, 0); err != nil {
			t.Fatal(err)
		}
	}))
}

func TestReadSeesTheFileGrow(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		f, data := fileOf(t, nil), shared.Pattern(300_000)
		v, got := byteView(t, f, 0, "byte", WithStrategy(s)), make([]byte, len(data)+1)
		for _, size := range []int{0, 10, 5000, 300_000} {
			require.NoError(t, os.WriteFile(f.Name(), data[:size], 0o666))
			n, err := v.ReadAt(t.Context(), raw(got), 0)
			assert.Equal(t, io.EOF, err)
			assert.True(t, slices.Equal(data[:size], got[:n]), size)
		}
	})
}

func BenchmarkPointSeries(b *testing.B) {
	v := viewOf(b, fileOf(b, shared.Pattern(64<<20)), 0, "float32", "vector(512,1,32000,float32)", datatype.External32)
	dst, ctx := values(b, make([]float32, 512)), context.Background()
	for b.Loop() {
		if _, err := v.ReadAt(ctx, dst, 0); err != nil {
			b.Fatal(err)
		}
	}
}
