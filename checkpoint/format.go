package checkpoint

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cdf"
)

// The names and numbers of the format, which docs/checkpoints.md specifies.
const (
	formatVersion = 1

	reservedPrefix = "dtio_"
	attrVersion    = "dtio_checkpoint"
	attrChunk      = "dtio_chunk_bytes"
	attrType       = "dtio_type"
	attrShape      = "dtio_shape"
	varSums        = "dtio_crc32c"
	dimSums        = "dtio_chunks"
	dimEmpty       = "dtio_empty"
	dimComplex     = "complex"

	// A chunk is a power of two, and so never splits a value.
	smallestChunk = 16
	usualChunk    = 16 << 10
	largestChunk  = 4 << 20
	// usualChunks is the number of chunks past which they grow, so that the
	// table of checksums stays small.
	usualChunks = 1 << 20
	mostChunks  = 1 << 27
)

func checkName(name string) error {
	if strings.HasPrefix(name, reservedPrefix) {
		return errorf(ErrInvalid, "the name %q starts with %q, which is reserved", name, reservedPrefix)
	}
	if err := cdf.CheckName(name); err != nil {
		return errorf(ErrInvalid, "%w", err)
	}
	return nil
}

// A layout says where everything lies in a checkpoint.
type layout struct {
	*cdf.Header
	chunk   int64
	regions []region // one for each of Header.Vars but the last, the table
	sums    int64    // the length of the table
}

// A region is the bytes of one variable, with their padding.
type region struct {
	name        string
	begin, size int64
	firstSum    int64 // the index in the table of its first chunk
}

// newLayout cuts the first n variables of h into chunks. The table holds the
// checksum of the header, those of the chunks, and its own.
func newLayout(h *cdf.Header, n int, chunk int64) *layout {
	l := &layout{Header: h, chunk: chunk, sums: 1}
	for i := range n {
		v := &h.Vars[i]
		r := region{name: v.Name, begin: v.Begin, firstSum: l.sums}
		if !h.IsRecord(v) {
			r.size = cdf.Pad(h.SlabSize(v))
		}
		l.regions = append(l.regions, r)
		l.sums += ceilDiv(r.size, chunk)
	}
	l.sums++
	return l
}

func (l *layout) table() *cdf.Var { return &l.Vars[len(l.Vars)-1] }

func ceilDiv(a, b int64) int64 { return a/b + min(a%b, 1) }

func intAttr(name string, n int64) cdf.Attr {
	return cdf.Attr{Name: name, Type: cdf.Int, Data: binary.BigEndian.AppendUint32(nil, uint32(n))}
}

func findInt(attrs []cdf.Attr, name string) (int64, bool) {
	a, ok := cdf.Find(attrs, name)
	if !ok || a.Type != cdf.Int || a.Len() != 1 {
		return 0, false
	}
	return int64(int32(binary.BigEndian.Uint32(a.Data))), true
}

func validChunk(n int64) bool {
	return n >= smallestChunk && n <= largestChunk && bits.OnesCount64(uint64(n)) == 1
}

// A headerBuilder gathers the dimensions and variables of a new checkpoint.
type headerBuilder struct {
	header cdf.Header
	dimIDs map[string]int
}

func (b *headerBuilder) dim(name string, length int64) (int, error) {
	id, ok := b.dimIDs[name]
	if !ok {
		id = len(b.header.Dims)
		b.dimIDs[name] = id
		b.header.Dims = append(b.header.Dims, cdf.Dim{Name: name, Len: length})
	}
	if other := b.header.Dims[id].Len; other != length {
		return 0, errorf(ErrInvalid, "its dimension %q has the length %d here and %d elsewhere", name, length, other)
	}
	return id, nil
}

// add adds the variable of one column, whose item has the given dimensions.
func (b *headerBuilder) add(c *column, dims []cdf.Dim, attrs []cdf.Attr) error {
	s, _ := storageOf(c.basic)
	v := cdf.Var{Name: c.name, Type: s.as, Attrs: slices.Clone(attrs)}
	dims = slices.Clone(dims)
	for _, n := range c.cell {
		dims = append(dims, cdf.Dim{Name: dimName(c.name, len(dims)), Len: n})
	}
	if s.pairs {
		dims = append(dims, cdf.Dim{Name: dimComplex, Len: 2})
	}
	if s.label != "" {
		v.Attrs = append(v.Attrs, cdf.Text(attrType, s.label))
	}
	for _, d := range withoutZeros(&v, dims) {
		id, err := b.dim(d.Name, d.Len)
		if err != nil {
			return err
		}
		v.Dims = append(v.Dims, id)
	}
	b.header.Vars = append(b.header.Vars, v)
	return nil
}

func dimName(variable string, axis int) string { return fmt.Sprintf("%s_dim%d", variable, axis) }

// withoutZeros turns a variable without values into one without records, since
// only NetCDF's record dimension can have length zero. An attribute of v keeps
// the true shape.
func withoutZeros(v *cdf.Var, dims []cdf.Dim) []cdf.Dim {
	isZero := func(d cdf.Dim) bool { return d.Len == 0 }
	if !slices.ContainsFunc(dims, isZero) {
		return dims
	}
	shape := cdf.Attr{Name: attrShape, Type: cdf.Int64}
	for _, d := range dims {
		shape.Data = binary.BigEndian.AppendUint64(shape.Data, uint64(d.Len))
	}
	v.Attrs = append(v.Attrs, shape)
	return slices.Insert(slices.DeleteFunc(dims, isZero), 0, cdf.Dim{Name: dimEmpty})
}

// finish adds the format's own attributes and the table, and places everything.
func (b *headerBuilder) finish(chunk int64) (*layout, error) {
	h, n := &b.header, len(b.header.Vars)
	h.Version = cdf.CDF5
	if err := h.Layout(); err != nil {
		return nil, errorf(ErrInvalid, "%w", err)
	}
	for chunk < largestChunk && (h.FileSize()-h.Size)/chunk > usualChunks {
		chunk *= 2
	}
	sums := newLayout(h, n, chunk).sums
	if sums > mostChunks {
		return nil, errorf(ErrInvalid, "it would have %d bytes, and a checkpoint holds at most 512 TiB", h.FileSize())
	}
	h.Attrs = slices.Insert(h.Attrs, 0, intAttr(attrVersion, formatVersion), intAttr(attrChunk, chunk))
	h.Vars = append(h.Vars, cdf.Var{Name: varSums, Type: cdf.UInt, Dims: []int{len(h.Dims)}})
	h.Dims = append(h.Dims, cdf.Dim{Name: dimSums, Len: sums})
	if err := h.Layout(); err != nil {
		return nil, errorf(ErrInvalid, "%w", err)
	}
	return newLayout(h, n, chunk), nil
}
