// Package cdf reads and writes the headers of NetCDF classic files, in their
// versions CDF-1, CDF-2 and CDF-5. It says where each variable's values lie
// and never touches them. Its errors do not name the file, which callers know.
package cdf

import (
	"errors"
	"fmt"

	"github.com/dtio/dtio/internal/checked"
)

// Limits on a header. They bound the memory that a hostile one can claim.
const (
	MaxHeader = 32 << 20 // bytes
	MaxDims   = 100_000
	MaxVars   = 100_000
	MaxAttrs  = 500_000 // of the file and all its variables together
	MaxRank   = 1024
)

// The kinds of error. ErrTruncated is also an io.ErrUnexpectedEOF.
var (
	ErrTruncated error = truncated{}
	ErrFormat          = errors.New("invalid NetCDF header")
	ErrLimit           = errors.New("NetCDF header past a limit")
)

// A Version is the last byte of the magic number.
type Version byte

// The classic format, and its variants with 64-bit offsets and 64-bit data.
const (
	CDF1 Version = 1
	CDF2 Version = 2
	CDF5 Version = 5
)

func (v Version) String() string { return fmt.Sprintf("CDF-%d", byte(v)) }

// countSize is the width of the header's counts and lengths.
func (v Version) countSize() int64 {
	if v == CDF5 {
		return 8
	}
	return 4
}

// offsetSize is the width of a variable's begin.
func (v Version) offsetSize() int64 {
	if v == CDF1 {
		return 4
	}
	return 8
}

// The tags that open the header's three kinds of list.
const (
	tagDims  = 0x0A
	tagVars  = 0x0B
	tagAttrs = 0x0C
)

// A Dim is a named dimension. A Len of zero marks the record dimension.
type Dim struct {
	Name string
	Len  int64
}

// An Attr is a named list of values.
type Attr struct {
	Name string
	Type Type
	Data []byte // big-endian, without padding
}

// Text returns an attribute that holds text.
func Text(name, text string) Attr { return Attr{name, Char, []byte(text)} }

// Len returns the number of values.
func (a Attr) Len() int64 { return int64(len(a.Data)) / a.Type.Size() }

// Find returns the first attribute of that name.
func Find(attrs []Attr, name string) (Attr, bool) {
	for _, a := range attrs {
		if a.Name == name {
			return a, true
		}
	}
	return Attr{}, false
}

// A Var is an array of big-endian values in C order.
type Var struct {
	Name  string
	Dims  []int // indices into Header.Dims
	Attrs []Attr
	Type  Type
	Begin int64 // offset of the first value in the file
}

// A Header describes a file. Its methods are valid, and cannot overflow, once
// Parse has returned it or Layout has accepted it.
type Header struct {
	Version Version
	Records int64 // the length of the record dimension
	Dims    []Dim
	Attrs   []Attr
	Vars    []Var

	Size       int64 // bytes of the header itself
	RecordSize int64 // bytes from one record to the next
}

// IsRecord reports whether v's first dimension is the record dimension.
func (h *Header) IsRecord(v *Var) bool {
	return len(v.Dims) > 0 && h.Dims[v.Dims[0]].Len == 0
}

// Shape returns the lengths of v's dimensions.
func (h *Header) Shape(v *Var) []int64 {
	shape := make([]int64, len(v.Dims))
	for i, id := range v.Dims {
		shape[i] = h.Dims[id].Len
	}
	if h.IsRecord(v) {
		shape[0] = h.Records
	}
	return shape
}

// SlabSize returns the bytes of v, or of one record of v, without padding.
func (h *Header) SlabSize(v *Var) int64 {
	size, _ := h.slabSize(v)
	return size
}

// slabSize reports false unless the padded size fits an int64 too.
func (h *Header) slabSize(v *Var) (size int64, ok bool) {
	size = v.Type.Size()
	for _, id := range v.Dims {
		if size, ok = checked.Mul(size, max(h.Dims[id].Len, 1)); !ok {
			return 0, false
		}
	}
	_, ok = checked.Add(size, 3)
	return size, ok
}

// End returns the offset after v's last value, or zero if it has no values.
func (h *Header) End(v *Var) int64 {
	switch {
	case !h.IsRecord(v):
		return v.Begin + h.SlabSize(v)
	case h.Records == 0:
		return 0
	}
	return v.Begin + (h.Records-1)*h.RecordSize + h.SlabSize(v)
}

// FileSize returns the size of the whole file, with its last padding.
func (h *Header) FileSize() int64 {
	size := h.Size
	for i := range h.Vars {
		v := &h.Vars[i]
		if h.IsRecord(v) && h.RecordSize == h.SlabSize(v) {
			size = max(size, h.End(v))
		} else {
			size = max(size, Pad(h.End(v)))
		}
	}
	return size
}

// Pad rounds n up to the four bytes to which the format aligns everything.
func Pad(n int64) int64 { return (n + 3) &^ 3 }
