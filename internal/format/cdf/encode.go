package cdf

import (
	"encoding/binary"
	"math"
)

// Encode returns the bytes of a header that Layout has accepted.
func (h *Header) Encode() []byte {
	e := &encoder{version: h.Version, b: []byte{'C', 'D', 'F', byte(h.Version)}}
	e.count(h.Records)
	e.list(tagDims, len(h.Dims))
	for _, d := range h.Dims {
		e.name(d.Name)
		e.count(d.Len)
	}
	e.attrs(h.Attrs)
	e.list(tagVars, len(h.Vars))
	for i := range h.Vars {
		e.variable(&h.Vars[i], Pad(h.SlabSize(&h.Vars[i])))
	}
	return e.b
}

type encoder struct {
	version Version
	b       []byte
}

// number writes all ones for what 32 bits cannot hold, as the format asks for
// the size of a large variable.
func (e *encoder) number(n, width int64) {
	if width == 4 {
		e.b = binary.BigEndian.AppendUint32(e.b, uint32(min(n, math.MaxUint32)))
	} else {
		e.b = binary.BigEndian.AppendUint64(e.b, uint64(n))
	}
}

func (e *encoder) count(n int64) { e.number(n, e.version.countSize()) }

func (e *encoder) list(tag int64, n int) {
	if n == 0 {
		tag = 0
	}
	e.number(tag, 4)
	e.count(int64(n))
}

func (e *encoder) padded(b []byte) {
	e.b = append(e.b, b...)
	e.b = append(e.b, make([]byte, -len(b)&3)...)
}

func (e *encoder) name(name string) {
	e.count(int64(len(name)))
	e.padded([]byte(name))
}

func (e *encoder) attrs(attrs []Attr) {
	e.list(tagAttrs, len(attrs))
	for _, a := range attrs {
		e.name(a.Name)
		e.number(int64(a.Type), 4)
		e.count(a.Len())
		e.padded(a.Data)
	}
}

func (e *encoder) variable(v *Var, size int64) {
	e.name(v.Name)
	e.count(int64(len(v.Dims)))
	for _, id := range v.Dims {
		e.count(int64(id))
	}
	e.attrs(v.Attrs)
	e.number(int64(v.Type), 4)
	e.count(size)
	e.number(v.Begin, e.version.offsetSize())
}
