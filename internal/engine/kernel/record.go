package kernel

import (
	"cmp"
	"slices"
	"unsafe"
)

// maxMoves is as many as the registers have room for the offsets of.
const maxMoves = 4

// A recordFunc makes the moves of a *[maxMoves]recordMove for each of n items.
type recordFunc func(dst, src unsafe.Pointer, n, dstStep, srcStep int, moves unsafe.Pointer)

// A recordMove is 1, 2, 4, 8 or 16 bytes of an item, laid out as the assembly expects it.
type recordMove struct {
	shuffle  [16]byte
	dst, src int64
}

// A Word is some bytes of an item, which are reversed on their way. A byte that
// is only copied is a word by itself.
type Word struct {
	Dst, Src int64
	Width    int
}

// A Record moves all the fields of an item before those of the next, with the
// plain loads and stores that a compiler would choose for the struct. It touches
// no gap on either side.
type Record struct{ passes []recordPass }

// A recordPass is some of the moves. A struct with many needs several passes.
type recordPass struct {
	moves [maxMoves]recordMove
	run   recordFunc
}

// NewRecord plans for items of the given words, in the order of one side. It
// returns nil unless the CPU has the kernels, and from 2 to limit moves do the job.
func NewRecord(words []Word, limit int) *Record {
	swap := slices.ContainsFunc(words, func(w Word) bool { return w.Width > 1 })
	var moves []sizedMove
	for len(words) > 0 && len(moves) <= limit {
		m, n := longestMove(words, swap)
		moves, words = append(moves, m), words[n:]
	}
	if len(moves) < 2 || len(moves) > limit {
		return nil
	}
	r := &Record{make([]recordPass, (len(moves)+maxMoves-1)/maxMoves)}
	for i := range r.passes {
		// Even shares leave no pass with a single move, for which there is no kernel.
		share := moves[i*len(moves)/len(r.passes) : (i+1)*len(moves)/len(r.passes)]
		slices.SortStableFunc(share, func(a, b sizedMove) int { return cmp.Compare(b.size, a.size) })
		var sizes [maxMoves]uint8
		for k, m := range share {
			r.passes[i].moves[k], sizes[k] = m.recordMove, uint8(m.size)
		}
		r.passes[i].run = tunedRecord(sizes, swap)
		if r.passes[i].run == nil {
			return nil
		}
	}
	return r
}

type sizedMove struct {
	recordMove
	size int
}

// longestMove takes the most words that lie side by side on both sides and fill a
// move, and says how many. A kernel that swaps reverses every move of 2 bytes.
func longestMove(words []Word, swap bool) (m sizedMove, taken int) {
	m.dst, m.src = words[0].Dst, words[0].Src
	end := 0
	for n, w := range words {
		if w.Dst != m.dst+int64(end) || w.Src != m.src+int64(end) || end+w.Width > len(m.shuffle) {
			break
		}
		for i := range w.Width {
			m.shuffle[end+i] = byte(end + w.Width - 1 - i)
		}
		end += w.Width
		if end&(end-1) == 0 && (end != 2 || !swap || w.Width == 2) {
			m.size, taken = end, n+1
		}
	}
	return m, taken
}

// Passes returns how often Run goes over the items.
func (r *Record) Passes() int { return len(r.passes) }

// Run moves n items, at least one. The pointers are to the place from which the
// words' offsets count.
func (r *Record) Run(dst, src unsafe.Pointer, n, dstStep, srcStep int) {
	for i := range r.passes {
		p := &r.passes[i]
		p.run(dst, src, n, dstStep, srcStep, unsafe.Pointer(&p.moves))
	}
}
