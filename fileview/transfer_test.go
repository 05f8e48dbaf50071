package fileview

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/external32"
	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/segment"
)

// A comb is a layout simple enough to work out by hand: blocks of elements at a
// fixed stride in bytes.
type comb struct{ block, stride, width int64 }

func (c comb) at(element int64) int64 { return element/c.block*c.stride + element%c.block*c.width }

func (c comb) text(basic string) string {
	return fmt.Sprintf("resized(contiguous(%d,%s),0,%d)", c.block, basic, c.stride)
}

func randomComb(r *rand.Rand, width int64) comb {
	block := []int64{1, 3, 50, 1100, 70_000}[r.IntN(5)]
	return comb{block, block*width + []int64{0, 1, 24, 5000, 700_000}[r.IntN(5)], width}
}

// TestAgainstPlainLoops moves enough data to need many windows, between layouts
// whose elements differ in size (long has 8 bytes, and 4 in external32).
func TestAgainstPlainLoops(t *testing.T) {
	rounds := 15
	if testing.Short() {
		rounds = 4
	}
	pattern := shared.Pattern(12 << 20)
	eachStrategy(t, func(t *testing.T, s Strategy) {
		r, f := rand.New(rand.NewPCG(1, uint64(s))), fileOf(t, nil)
		for range rounds {
			rep, width := datatype.Native, int64(8)
			if r.IntN(2) == 0 {
				rep, width = datatype.External32, 4
			}
			file, memory := randomComb(r, width), randomComb(r, 8)
			limit := min(200_000, file.block*(10<<20)/file.stride, memory.block*(4<<20)/memory.stride, 5000*file.block)
			count := max(limit/memory.block, 1)
			if file.at(count*memory.block) > 11<<20 {
				continue
			}
			disp, offset := r.Int64N(100), r.Int64N(min(file.block+1, 1000))
			opts := []Option{WithStrategy(s), WithStreaming()}[:1+r.IntN(2)]
			v := viewOf(t, f, disp, "long", file.text("long"), rep, opts...)
			name := fmt.Sprintf("%v, file %v, memory %v", rep, file, memory)

			src, n := zeroed(parse(t, memory.text("long")), count), count*memory.block
			size := disp + file.at(offset+n-1) + width
			want := append(slices.Clone(pattern[:size/2]), make([]byte, size-size/2)...)
			for i := range n {
				value := int64(int32(r.Uint32()))
				binary.NativeEndian.PutUint64(src.Data[memory.at(i):], uint64(value))
				if slot := want[disp+file.at(offset+i):]; width == 4 {
					binary.BigEndian.PutUint32(slot, uint32(value))
				} else {
					binary.NativeEndian.PutUint64(slot, uint64(value))
				}
			}
			refill(t, f, pattern[:size/2])
			written, err := v.WriteAt(t.Context(), src, offset)
			require.NoError(t, err, name)
			require.Equal(t, 8*n, written, name)
			require.True(t, bytes.Equal(want, contents(t, f)), name)

			// Cut the file inside an element, and read what is left.
			kept := r.Int64N(n)
			require.NoError(t, f.Truncate(disp+file.at(offset+kept)+r.Int64N(width)))
			clear(src.Data[memory.at(kept):])
			dst := zeroed(src.Type, count)
			read, err := v.ReadAt(t.Context(), dst, offset)
			require.Equal(t, io.EOF, err, name)
			require.Equal(t, 8*kept, read, name)
			require.True(t, bytes.Equal(src.Data, dst.Data), name)
		}
	})
}

func TestElementPartedByALongHole(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		v := viewOf(t, fileOf(t, nil), 0, "byte", "resized(contiguous(3,byte),0,5000000)", datatype.External32, WithStrategy(s))
		want, got := []int32{0x01020304, -5}, make([]int32, 2)
		_, err := v.WriteAt(t.Context(), values(t, want), 0)
		require.NoError(t, err)
		_, err = v.ReadAt(t.Context(), values(t, got), 0)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	})
}

func TestValueThatDoesNotFit(t *testing.T) {
	eachStrategy(t, func(t *testing.T, s Strategy) {
		v := viewOf(t, fileOf(t, nil), 0, "long", "resized(contiguous(100,long),0,402)", datatype.External32, WithStrategy(s))
		src := values(t, make([]int64, 200_000))
		src.Type = datatype.Long
		binary.NativeEndian.PutUint64(src.Data[8*150_000:], 1<<40)
		_, err := v.WriteAt(t.Context(), src, 7)
		var rangeErr *external32.RangeError
		require.ErrorAs(t, err, &rangeErr)
		assert.EqualValues(t, 150_000, rangeErr.Index)
	})
}

// hooked calls a function before each read and write.
type hooked struct {
	storage interface {
		io.ReaderAt
		io.WriterAt
	}
	before func(off int64) error
}

func (h hooked) ReadAt(p []byte, off int64) (int, error) {
	if err := h.before(off); err != nil {
		return 0, err
	}
	return h.storage.ReadAt(p, off)
}

func (h hooked) WriteAt(p []byte, off int64) (int, error) {
	if err := h.before(off); err != nil {
		return 0, err
	}
	return h.storage.WriteAt(p, off)
}

func TestCancellation(t *testing.T) {
	f, buffer := fileOf(t, make([]byte, 4<<20)), raw(make([]byte, 2<<20))
	for _, call := range []func(*View, context.Context, segment.Buffer, int64) (int64, error){(*View).ReadAt, (*View).WriteAt} {
		eachStrategy(t, func(t *testing.T, s Strategy) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var storage Storage = hooked{f, func(int64) error { cancel(); return nil }}
			if s == Mapped {
				storage = onMap{f, cancel}
			}
			v := byteView(t, storage, 0, "resized(contiguous(100,byte),0,200)", WithStrategy(s), WithSoleWriter())
			n, err := call(v, ctx, buffer, 0)
			assert.ErrorIs(t, err, context.Canceled)
			assert.Less(t, n, buffer.Count/2)
		})
	}
}

// ruler is a file without end. It fills only the last byte of a read, with the
// number of the GiB that the byte lies in.
type ruler struct{ written, end int64 }

func (*ruler) ReadAt(p []byte, off int64) (int, error) {
	p[len(p)-1] = byte((off + int64(len(p)) - 1) >> 30)
	return len(p), nil
}

func (r *ruler) WriteAt(p []byte, off int64) (int, error) {
	r.written, r.end = r.written+int64(len(p)), off+int64(len(p))
	return len(p), nil
}

func TestTransfersAbove2GiB(t *testing.T) {
	if testing.Short() {
		t.Skip("moves 4 GiB")
	}
	const size = int64(1<<31 + 8)
	// Every 4 KiB of the file lands on the same memory, but for the last bytes.
	memory := zeroed(parse(t, "struct([1,8],[0,4096],[hvector(524288,4096,0,byte),byte])"), 1)
	var file ruler
	v := byteView(t, &file, 0, "byte")
	read, err := v.ReadAt(t.Context(), memory, 0)
	require.NoError(t, err)
	written, err := v.WriteAt(t.Context(), memory, 0)
	require.NoError(t, err)
	assert.Equal(t, []int64{size, size, size, size}, []int64{read, written, file.written, file.end})
	assert.EqualValues(t, 2, memory.Data[4103])
}
