package kernel

import (
	"slices"
	"unsafe"
)

const (
	windowSize = 16
	maxWindows = 4

	// MaxShuffle is the most bytes that one item of a shuffle can yield.
	MaxShuffle = maxWindows * windowSize
)

// A shuffleFunc runs twice pairs periods of a *windows.
type shuffleFunc func(dst, src unsafe.Pointer, pairs, dstStep, srcStep int, windows unsafe.Pointer)

// windows is one period of a shuffle, laid out as the assembly expects it.
type windows struct {
	masks    [maxWindows][windowSize]byte // for each byte written, the one read; 0x80 for none
	from, to [maxWindows]int64
}

// A Shuffle gathers the scattered bytes of small items with a few vector loads
// for each period of one or more items. Its destination has no gaps. It reads
// the gaps in its source, but nothing before the first item or after the last.
type Shuffle struct {
	windows
	run              shuffleFunc
	period           int // items
	dstStep, srcStep int // of a period
	spare            int // items at the end that a window may reach into
}

// NewShuffle plans for items that lie stride bytes apart and yield the bytes at
// the given offsets. It returns nil unless that beats the given number of
// plain moves for each item.
func NewShuffle(offsets []int, stride, moves int) *Shuffle {
	size := len(offsets)
	if size > MaxShuffle || stride <= 0 || stride > 2*MaxShuffle {
		return nil
	}
	s := &Shuffle{period: max(1, windowSize/size), spare: (windowSize-1)/min(size, stride) + 1}
	for ; s.period > 0; s.period-- {
		var all []int
		for item := range s.period {
			for _, offset := range offsets {
				all = append(all, item*stride+offset)
			}
		}
		merged := len(all) <= windowSize
		if n := s.cut(all, merged); n > 0 && n < s.period*moves {
			s.dstStep, s.srcStep = s.period*size, s.period*stride
			s.run = tunedShuffle(n, merged)
			if s.run != nil {
				return s
			}
		}
	}
	return nil
}

// cut divides the offsets among windows and returns their number, or 0 if too
// many are needed. Merged windows fill one vector; others each start their own.
func (w *windows) cut(offsets []int, merged bool) (n int) {
	for start, end := 0, 0; start < len(offsets); start, n = end, n+1 {
		if n == maxWindows {
			return 0
		}
		for end < len(offsets) && end-start < windowSize && slices.Max(offsets[start:end+1])-slices.Min(offsets[start:end+1]) < windowSize {
			end++
		}
		from, to := slices.Min(offsets[start:end]), start
		if merged {
			to = 0
		}
		w.from[n], w.to[n] = int64(from), int64(to)
		for i := range w.masks[n] {
			w.masks[n][i] = 0x80
			if start <= to+i && to+i < end {
				w.masks[n][i] = byte(offsets[to+i] - from)
			}
		}
	}
	return n
}

// Run moves most of n items, and returns how many. The caller must move the
// rest afterwards: their place in dst may hold junk.
func (s *Shuffle) Run(dst, src unsafe.Pointer, n int) int {
	pairs := (n - s.spare) / (2 * s.period)
	if pairs <= 0 {
		return 0
	}
	s.run(dst, src, pairs, s.dstStep, s.srcStep, unsafe.Pointer(&s.windows))
	return 2 * pairs * s.period
}
