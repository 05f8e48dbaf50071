package kernel

import (
	"unsafe"

	"github.com/dtio/dtio/internal/rawbytes"
)

// A replaceFunc is a GridFunc that applies a *replacement to what it writes.
type replaceFunc func(dst, src unsafe.Pointer, size, n, dstStep, srcStep, rows, dstRow, srcRow int, replacer unsafe.Pointer)

// A replacement is laid out as the assembly expects it.
type replacement struct {
	swap      [16]byte
	old, flip uint64 // each word repeated; flip turns the old one into the new
}

// A Replacer turns one native word into another, as a fill value into NaN.
// Applying it twice does no more than applying it once.
type Replacer struct {
	width          int
	plain, swapped replacement
}

// NewReplacer returns the replacer of words of width 4 or 8.
func NewReplacer(width int, from, to uint64) *Replacer {
	if width == 4 {
		from, to = from<<32|from, to<<32|to
	}
	return &Replacer{width, replacement{*reversal(1), from, from ^ to}, replacement{*reversal(width), from, from ^ to}}
}

// Width returns the bytes of a word.
func (r *Replacer) Width() int { return r.width }

// Apply replaces the words of b, which is aligned for them, where they lie.
func (r *Replacer) Apply(b []byte) {
	const piece = 4 << 10 // most have nothing to replace, which a scan shows quickly
	for ; len(b) > 0; b = b[min(piece, len(b)):] {
		switch words := b[:min(piece, len(b))]; {
		case !Contains(words, r.width, r.plain.old):
		case r.width == 4:
			replace(rawbytes.As[uint32](words), uint32(r.plain.old), uint32(r.plain.flip))
		default:
			replace(rawbytes.As[uint64](words), r.plain.old, r.plain.flip)
		}
	}
}

func replace[W uint32 | uint64](words []W, old, flip W) {
	for i, w := range words {
		if w == old {
			w ^= flip
		}
		words[i] = w
	}
}

// Grid is a GridFunc that also replaces, after it has reversed the words if swap
// is set. If it has no kernel for blocks of that size, it moves nothing and
// returns false.
func (r *Replacer) Grid(dst, src unsafe.Pointer, size, n, dstStep, srcStep, rows, dstRow, srcRow int, swap, uncached bool) bool {
	move, how := tunedReplace(size, r.width, uncached), &r.plain
	if move == nil {
		return false
	}
	if swap {
		how = &r.swapped
	}
	move(dst, src, size, n, dstStep, srcStep, rows, dstRow, srcRow, unsafe.Pointer(how))
	return true
}
