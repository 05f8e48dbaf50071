package kernel

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/testkit/fence"
	"github.com/dtio/dtio/internal/testkit/shared"
)

const gap = 0xA5

// A rig runs kernels with their blocks hard against unmapped pages.
type rig struct {
	*testing.T
	dst, src []byte
}

func newRig(t *testing.T) rig {
	r := rig{t, fence.Pages(t, 64<<10), fence.Pages(t, 64<<10)}
	copy(r.src, shared.Pattern(int64(len(r.src))))
	return r
}

// A move is the offset of one byte on each side.
type move struct{ dst, src int }

func blockMoves(moves []move, dst, src, size, width int) []move {
	for i := range size {
		moves = append(moves, move{dst + i, src + (i ^ (width - 1))})
	}
	return moves
}

// check runs a kernel against the lower fence, shift bytes from it, and against
// the upper one. It must make the moves and change nothing else nearby.
func (r rig) check(moves []move, shift int, run func(dst, src unsafe.Pointer), what ...any) {
	lo, hi := moves[0], moves[0]
	for _, m := range moves {
		lo, hi = move{min(lo.dst, m.dst), min(lo.src, m.src)}, move{max(hi.dst, m.dst), max(hi.src, m.src)}
	}
	for _, at := range []move{{-lo.dst, -lo.src}, {shift - lo.dst, 3*shift - lo.src}, {len(r.dst) - 1 - hi.dst, len(r.src) - 1 - hi.src}} {
		from := max(0, at.dst+lo.dst-64)
		near := r.dst[from:min(len(r.dst), at.dst+hi.dst+65)]
		want := bytes.Repeat([]byte{gap}, len(near))
		copy(near, want)
		for _, m := range moves {
			want[at.dst+m.dst-from] = r.src[at.src+m.src]
		}
		run(unsafe.Pointer(&r.dst[at.dst]), unsafe.Pointer(&r.src[at.src]))
		if !bytes.Equal(want, near) {
			require.Equal(r, want, near, fmt.Sprint(what, at))
		}
	}
}

// eachClass calls visit with the tuned and the portable kernels of every size that has its own.
func eachClass(visit func(s *Set, size, width int)) {
	for width := 1; width <= 16; width *= 2 {
		for size := width; size <= 160; size += width {
			visit(For(int64(size), width), size, width)
			visit(portable(int64(size), width), size, width)
		}
	}
}

func TestGrid(t *testing.T) {
	r, shift := newRig(t), 0
	eachClass(func(s *Set, size, width int) {
		for n := 1; n <= 9; n++ {
			rows, dstStep, srcStep := 1+n%3, (size+n%2)*(1-2*(n/8)), size+n%4*5
			if n == 3 || n == 6 {
				srcStep = -srcStep
			}
			dstRow, srcRow := 10*size+13, 3-n*size
			var moves []move
			for k := range rows * n {
				moves = blockMoves(moves, k/n*dstRow+k%n*dstStep, k/n*srcRow+k%n*srcStep, size, width)
			}
			shift = (shift + 1) % 64
			r.check(moves, shift, func(dst, src unsafe.Pointer) {
				s.Grid(dst, src, size, n, dstStep, srcStep, rows, dstRow, srcRow)
			}, size, width, n)
		}
	})
}

func TestGatherAndScatter(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 1))
	eachClass(func(s *Set, size, width int) {
		for n := 1; n <= 9; n++ {
			var displs []int32
			var gathers, scatters []move
			for i, place := range random.Perm(12)[:n] {
				displs = append(displs, int32(place*(size+1)-1000))
				gathers = blockMoves(gathers, i*size, int(displs[i]-displs[0]), size, width)
				scatters = blockMoves(scatters, int(displs[i]-displs[0]), i*size, size, width)
			}
			r.check(gathers, random.IntN(64), func(dst, src unsafe.Pointer) { s.Gather(dst, src, size, n, &displs[0]) }, size, width, n)
			r.check(scatters, random.IntN(64), func(dst, src unsafe.Pointer) { s.Scatter(dst, src, size, n, &displs[0]) }, size, width, n)
		}
	})
}

func TestALongListIsFetchedAhead(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	const n = 4099
	displs := rawbytes.As[int32](fence.Pages(t, 4*n))
	displs = displs[len(displs)-n:]
	for size := 1; size <= 15; size++ {
		var gathers, scatters []move
		for i, place := range random.Perm(n) {
			displs[i] = int32(place * size)
			gathers = blockMoves(gathers, i*size, int(displs[i]-displs[0]), size, size&-size)
			scatters = blockMoves(scatters, int(displs[i]-displs[0]), i*size, size, size&-size)
		}
		s := For(int64(size), size&-size)
		r.check(gathers, size, func(dst, src unsafe.Pointer) { s.Gather(dst, src, size, n, &displs[0]) }, size)
		r.check(scatters, size, func(dst, src unsafe.Pointer) { s.Scatter(dst, src, size, n, &displs[0]) }, size)
	}
}

func TestEveryLengthAndAlignment(t *testing.T) {
	r, step := newRig(t), 1
	if testing.Short() {
		step = 7
	}
	for width := 1; width <= 16; width *= 2 {
		for size := width; size <= 420; size += width {
			moves, long := blockMoves(nil, 0, 0, size, width), blockMoves(nil, 0, 0, MinUncached+size, width)
			for shift := size % step; shift < 64; shift += step {
				r.check(moves, shift, func(dst, src unsafe.Pointer) { Move(bytesAt(dst, size), bytesAt(src, size), width) }, size, width)
				r.check(moves, shift, func(dst, src unsafe.Pointer) {
					For(int64(size), width).Grid(dst, src, size, 1, 0, 0, 1, 0, 0)
				}, size, width)
				if size <= 128 {
					r.check(long, shift, func(dst, src unsafe.Pointer) { Uncached(width)(dst, src, len(long), 1, 0, 0, 1, 0, 0) }, size, width)
				}
			}
		}
	}
}

func TestLongBlocks(t *testing.T) { eachProcessor(t, testLongBlocks) }

func testLongBlocks(t *testing.T) {
	r := newRig(t)
	for width := 1; width <= 8; width *= 2 {
		for size := 120; size <= 650; size += width {
			s, displs := For(int64(size), width), []int32{7, -int32(size)}
			gathers := blockMoves(blockMoves(nil, 0, 0, size, width), size, -size-7, size, width)
			scatters := blockMoves(blockMoves(nil, 0, 0, size, width), -size-7, size, size, width)
			r.check(gathers, size%61, func(dst, src unsafe.Pointer) { s.Grid(dst, src, size, 2, size, -size-7, 1, 0, 0) }, size, width)
			r.check(scatters, size%59, func(dst, src unsafe.Pointer) { s.Grid(dst, src, size, 1, 0, 0, 2, -size-7, size) }, size, width)
			r.check(scatters, size%43, func(dst, src unsafe.Pointer) {
				Fetching(int64(size), width)(dst, src, size, 2, -size-7, size, 1, 0, 0)
			}, size, width)
			r.check(gathers, size%53, func(dst, src unsafe.Pointer) { s.Gather(dst, src, size, 2, &displs[0]) }, size, width)
			r.check(scatters, size%47, func(dst, src unsafe.Pointer) { s.Scatter(dst, src, size, 2, &displs[0]) }, size, width)
		}
	}
}

func TestMoveUncached(t *testing.T) {
	for r, size := newRig(t), MinUncached-2; size < MinUncached+2; size++ {
		r.check(blockMoves(nil, 0, 0, size, 1), 3, func(dst, src unsafe.Pointer) { MoveUncached(bytesAt(dst, size), bytesAt(src, size)) }, size)
	}
}

func TestShuffle(t *testing.T) {
	if tunedShuffle(1, true) == nil {
		assert.Nil(t, NewShuffle([]int{0}, 2, 1), "without the kernels, the engine must use others")
		return
	}
	r, random, forms := newRig(t), rand.New(rand.NewPCG(2, 2)), map[string]bool{}
	for range 2000 {
		stride := 1 + random.IntN(1+random.IntN(80))
		offsets := random.Perm(stride)[:1+random.IntN(min(stride, MaxShuffle))]
		slices.Sort(offsets)
		offsets[0] = 0
		if random.IntN(2) == 0 {
			for word := range slices.Chunk(offsets, 4) {
				slices.Reverse(word)
			}
		}
		s := NewShuffle(offsets, stride, len(offsets))
		if s == nil {
			continue
		}
		forms[fmt.Sprintf("%p", s.run)] = true
		n := 1 + random.IntN(100)
		var moves []move
		for i := range n * len(offsets) {
			moves = append(moves, move{i, i/len(offsets)*stride + offsets[i%len(offsets)]})
		}
		r.check(moves, random.IntN(64), func(dst, src unsafe.Pointer) {
			done := s.Run(dst, src, n)
			require.Less(t, n-done, 64)
			for _, m := range moves[done*len(offsets):] {
				*(*byte)(unsafe.Add(dst, m.dst)) = *(*byte)(unsafe.Add(src, m.src))
			}
		}, offsets, stride, n)
	}
	assert.Len(t, forms, 2*maxWindows-1, "every kernel has run")
}

func TestTranspose(t *testing.T) { eachProcessor(t, testTranspose) }

func testTranspose(t *testing.T) {
	r := newRig(t)
	for _, size := range []int{1, 2, 4, 8, 12, 16, 32} {
		for width := 1; size%width == 0 && width <= 16; width *= 2 {
			for k := range 35 * 18 / 5 {
				rows, cols := 1+k*5%35+k/7%5+k%2*128/size, 1+k%18
				dstRow, srcRow := rows*size+k%3, (cols*size+k%5)*(1-k%2*2)
				var moves []move
				for i := range rows * cols {
					moves = blockMoves(moves, i%cols*dstRow+i/cols*size, i/cols*srcRow+i%cols*size, size, width)
				}
				r.check(moves, k%64, func(dst, src unsafe.Pointer) {
					Transpose(dst, src, size, width, rows, cols, dstRow, srcRow)
				}, size, width, rows, cols)
			}
		}
	}
}

func TestContains(t *testing.T) {
	memory := fence.Pages(t, 4096)
	for _, width := range []int{2, 4, 8} {
		for n := 0; n <= 300; n += width {
			b := memory[len(memory)-n:]
			for at := 0; at+width <= n; at++ {
				clear(b)
				copy(b[at:], bytes.Repeat([]byte{0x7c}, width))
				require.Equal(t, at%width == 0, Contains(b, width, 0x7c7c7c7c7c7c7c7c), "width %d, at %d of %d", width, at, n)
			}
		}
	}
}
