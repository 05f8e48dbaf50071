package pages

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/bitutil"

	"github.com/dtio/dtio/internal/rawbytes"
)

// levels cuts a leaf into pages. A slot is a value, a null or an empty list.
type levels interface {
	more() bool
	// next appends the levels of a page of whole rows and about limit slots.
	next(dst []byte, limit int) (out []byte, slots, values int)
}

// withLength appends what body does, after its length in four bytes.
func withLength(dst []byte, body func([]byte) []byte) []byte {
	start := len(dst)
	dst = body(append(dst, 0, 0, 0, 0))
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

// validity returns the bitmap of the values that are not null, or nil for all.
func validity(data arrow.ArrayData) []byte {
	if data.NullN() == 0 {
		return nil
	}
	return buffer(data, 0)
}

// flatLevels are those of a column without nesting: its validity bitmap.
type flatLevels struct {
	bitmap     []byte
	rows, done int
}

func (l *flatLevels) more() bool { return l.done < l.rows }

func (l *flatLevels) next(dst []byte, limit int) ([]byte, int, int) {
	from, n := l.done, min(limit, l.rows-l.done)
	l.done += n
	if l.bitmap == nil {
		return withLength(dst, func(b []byte) []byte { return appendRun(b, n, 1, 1) }), n, n
	}
	dst = withLength(dst, func(b []byte) []byte { return appendBitmap(b, l.bitmap, from, from+n) })
	return dst, n, bitutil.CountSetBits(l.bitmap, from, n)
}

// A shredder works out the repetition and definition levels of the leaves of a
// nested column, as in the Dremel paper. Every node is optional, so a struct
// adds one definition level and a list two: not null, and not empty.
type shredder struct {
	path           []step
	rep, def       []uint16
	maxRep, maxDef uint16
	present        []byte // the leaf's values that have a slot and are not null
	count, done    int
}

// A step is one array on the way from a column down to a leaf.
type step struct {
	valid   []byte
	offsets []int32 // of a list
	size    int     // of a fixed-size list
	rep     uint16  // the level of a list's later items; 0 if it is no list
}

// each shreds the leaves under data, which s.path leads to, and passes them on.
func (s *shredder) each(data arrow.ArrayData, rows int, add func(leaf, levels)) {
	here, maxRep, maxDef := step{valid: validity(data)}, s.maxRep, s.maxDef
	switch t := data.DataType().(type) {
	case *arrow.ListType:
		here.offsets = rawbytes.As[int32](buffer(data, 1))
	case *arrow.FixedSizeListType:
		here.size = int(t.Len())
	case *arrow.StructType:
		if holdsCell(t) {
			here.valid = nil // its members are null already
		}
	}
	s.maxDef++
	if here.offsets != nil || here.size > 0 {
		s.maxRep++
		s.maxDef++
		here.rep = s.maxRep
	}
	s.path = append(s.path, here)
	for _, child := range data.Children() {
		s.each(child, rows, add)
	}
	if len(data.Children()) == 0 {
		add(s.shred(data, rows), s)
	}
	s.path, s.maxRep, s.maxDef = s.path[:len(s.path)-1], maxRep, maxDef
}

// holdsCell reports whether a struct has a fixed-size list among its members.
// pyarrow cannot read a file in which such a struct is null.
func holdsCell(t *arrow.StructType) bool {
	return slices.ContainsFunc(t.Fields(), func(f arrow.Field) bool {
		inner, isStruct := f.Type.(*arrow.StructType)
		return f.Type.ID() == arrow.FIXED_SIZE_LIST || isStruct && holdsCell(inner)
	})
}

func (s *shredder) shred(data arrow.ArrayData, rows int) leaf {
	s.rep, s.def = resized(s.rep, data.Len())[:0], resized(s.def, data.Len())[:0]
	s.present = resized(s.present, (data.Len()+7)/8)
	clear(s.present)
	s.count, s.done = 0, 0
	for row := range rows {
		s.descend(s.path, row, 0, 0)
	}
	if s.count == data.Len() {
		return leaf{data: data, count: s.count}
	}
	return leaf{data: data, count: s.count, present: s.present}
}

// descend adds the slots under value i of the first array of path.
func (s *shredder) descend(path []step, i int, rep, def uint16) {
	here := &path[0]
	switch {
	case here.valid != nil && !bitutil.BitIsSet(here.valid, i):
		s.slot(rep, def)
	case len(path) == 1:
		s.slot(rep, def+1)
		bitutil.SetBit(s.present, i)
		s.count++
	case here.rep == 0:
		s.descend(path[1:], i, rep, def+1)
	default:
		from, to := i*here.size, (i+1)*here.size
		if here.offsets != nil {
			from, to = int(here.offsets[i]), int(here.offsets[i+1])
		}
		if from == to {
			s.slot(rep, def+1)
		}
		for item := from; item < to; item, rep = item+1, here.rep {
			s.descend(path[1:], item, rep, def+2)
		}
	}
}

func (s *shredder) slot(rep, def uint16) {
	s.rep, s.def = append(s.rep, rep), append(s.def, def)
}

func (s *shredder) more() bool { return s.done < len(s.def) }

func (s *shredder) next(dst []byte, limit int) (out []byte, slots, values int) {
	from, to := s.done, s.done+min(limit, len(s.def)-s.done)
	for to < len(s.rep) && s.rep[to] != 0 {
		to++
	}
	s.done = to
	if s.maxRep > 0 {
		dst = appendLevels(dst, s.rep[from:to], s.maxRep)
	}
	for _, def := range s.def[from:to] {
		if def == s.maxDef {
			values++
		}
	}
	return appendLevels(dst, s.def[from:to], s.maxDef), to - from, values
}

func appendLevels(dst []byte, levels []uint16, highest uint16) []byte {
	return withLength(dst, func(b []byte) []byte { return appendHybrid(b, levels, 0, bits.Len16(highest)) })
}
