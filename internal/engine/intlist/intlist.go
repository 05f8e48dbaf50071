// Package intlist holds long lists of int64 in half the memory where every
// value fits in 32 bits, which is also the form that the index kernels read.
package intlist

import (
	"slices"
	"sort"
)

// A List is a sequence of integers. The zero List is empty.
type List struct {
	narrow []int32
	wide   []int64 // holds the values instead, once one needs more than 32 bits
}

// Make returns an empty list with room for n values.
func Make(n int) List { return List{narrow: make([]int32, 0, n)} }

// Of returns a list with a copy of the values.
func Of(values []int64) List {
	l := Make(len(values))
	l.Append(values...)
	return l
}

// Append adds the values at the end.
func (l *List) Append(values ...int64) {
	if l.wide == nil {
		all := slices.Grow(l.narrow, len(values))[:len(l.narrow)+len(values)]
		var lost int64
		for i, room := 0, all[len(l.narrow):]; i < len(values) && i < len(room); i++ {
			room[i] = int32(values[i])
			lost |= values[i] ^ int64(room[i])
		}
		if lost == 0 {
			l.narrow = all
			return
		}
		l.wide, l.narrow = l.AppendTo(make([]int64, 0, cap(all))), nil
	}
	l.wide = append(l.wide, values...)
}

// Len returns the number of values.
func (l *List) Len() int { return len(l.narrow) + len(l.wide) }

// At returns value i.
func (l *List) At(i int) int64 {
	if l.wide != nil {
		return l.wide[i]
	}
	return int64(l.narrow[i])
}

// Read fills dst with the values from i on, and returns how many there were.
func (l *List) Read(dst []int64, i int) int {
	if l.wide != nil {
		return copy(dst, l.wide[i:])
	}
	values := l.narrow[min(i, len(l.narrow)):min(i+len(dst), len(l.narrow))]
	for k, v := range values {
		dst[k] = int64(v)
	}
	return len(values)
}

// Narrow returns the values themselves if all fit in 32 bits, else nil.
func (l *List) Narrow() []int32 { return l.narrow }

// AppendTo appends all values to dst.
func (l *List) AppendTo(dst []int64) []int64 {
	dst = slices.Grow(dst, l.Len())
	for _, v := range l.narrow {
		dst = append(dst, int64(v))
	}
	return append(dst, l.wide...)
}

// UpTo returns how many values of an ascending list are at most v.
func (l *List) UpTo(v int64) int {
	return sort.Search(l.Len(), func(i int) bool { return l.At(i) > v })
}

// Equal reports whether both lists hold the same values.
func (l *List) Equal(other *List) bool {
	return slices.Equal(l.narrow, other.narrow) && slices.Equal(l.wide, other.wide)
}
