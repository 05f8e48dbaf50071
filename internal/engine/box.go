package engine

import "github.com/dtio/dtio/internal/engine/kernel"

// A Level is one dimension of a box: N places, so many bytes apart on each side.
type Level struct{ N, Src, Dst int64 }

// A Side is one end of a box, whose first block lies Origin bytes into Data.
type Side struct {
	Data   []byte
	Origin int64
}

const (
	// maxBox bytes stay in the L2 cache. A larger copy gains more from other cores, and
	// from stores past the cache, than it loses to a stream in between.
	maxBox = 256 << 10
	// Over fewBlocks blocks shorter than minBoxBlock are better shuffled or transposed.
	minBoxBlock, fewBlocks = 16, 256
)

// MoveBox copies a small box that is strided on both sides, in one pass and with
// no stream between them. Each block is count items of the plan's basic type: in
// the layout's representation in src, and in the stream's in dst. The levels run
// from the innermost to the outermost, and each has at least one place.
//
// It reports false, and has moved nothing, if the box is not one that it is the
// fastest for, or does not lie in both slices.
func (p *Plan) MoveBox(dst, src Side, count int64, levels []Level) bool {
	run := p.item
	if run == nil || run.kernels == nil || p.offset != 0 || count <= 0 || count > maxBox/run.Size {
		return false
	}
	size, blocks := count*run.Size, int64(1)
	to, from := span{dst.Origin, dst.Origin}, span{src.Origin, src.Origin}
	if !to.liesIn(dst.Data, size) || !from.liesIn(src.Data, size) {
		return false
	}
	for _, l := range levels {
		blocks *= l.N
		if l.N <= 0 || l.N > maxBox || blocks*size > maxBox || !isStep(l.Dst) || !isStep(l.Src) {
			return false
		}
		to, from = to.repeated(l.N, l.Dst), from.repeated(l.N, l.Src)
	}
	if size < minBoxBlock && blocks > fewBlocks || !to.liesIn(dst.Data, size) || !from.liesIn(src.Data, size) {
		return false
	}
	move := kernel.For(size, int(run.Unit.Width)).Grid
	if len(levels) > 0 && scattersRows(dst.Data, size, levels[0].N, levels[0].Dst) {
		move = kernel.Fetching(size, int(run.Unit.Width))
	}
	moveBox(move, dst, src, int(size), levels)
	return true
}

// isStep reports whether a step is so short that those of a small box cannot overflow.
func isStep(bytes int64) bool { return -1<<40 < bytes && bytes < 1<<40 }

// A span is where the first and the last block in memory start.
type span struct{ first, last int64 }

func (s span) repeated(n, step int64) span {
	return span{s.first + min(0, (n-1)*step), s.last + max(0, (n-1)*step)}
}

func (s span) liesIn(data []byte, blockSize int64) bool {
	return s.first >= 0 && s.last <= int64(len(data))-blockSize
}

func moveBox(move kernel.GridFunc, dst, src Side, size int, levels []Level) {
	if last := len(levels) - 1; last >= 2 {
		for range levels[last].N {
			moveBox(move, dst, src, size, levels[:last])
			dst.Origin, src.Origin = dst.Origin+levels[last].Dst, src.Origin+levels[last].Src
		}
		return
	}
	inner, outer := Level{N: 1}, Level{N: 1}
	if len(levels) > 0 {
		inner = levels[0]
	}
	if len(levels) > 1 {
		outer = levels[1]
	}
	move(element(dst.Data, dst.Origin), element(src.Data, src.Origin), size,
		int(inner.N), int(inner.Dst), int(inner.Src), int(outer.N), int(outer.Dst), int(outer.Src))
}
