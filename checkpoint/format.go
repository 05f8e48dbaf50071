package checkpoint

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/format/checksums"
)

// The names and numbers of the format that only this package needs.
const (
	reservedPrefix = "dtio_"
	attrType       = "dtio_type"
	attrShape      = "dtio_shape"
	dimEmpty       = "dtio_empty"
	dimComplex     = "complex"

	usualChunk = 4 << 10
	// usualChunks is the number of chunks past which they grow, so that the
	// table of checksums stays small.
	usualChunks = 1 << 20
)

type (
	layout = checksums.Layout
	region = checksums.Region
)

func checkName(name string) error {
	if strings.HasPrefix(name, reservedPrefix) {
		return errkind.Errorf(ErrInvalid, "the name %q starts with %q, which is reserved", name, reservedPrefix)
	}
	if err := cdf.CheckName(name); err != nil {
		return errkind.Errorf(ErrInvalid, "%w", err)
	}
	return nil
}

func ceilDiv(a, b int64) int64 { return a/b + min(a%b, 1) }

func intAttr(name string, n int64) cdf.Attr {
	return cdf.Attr{Name: name, Type: cdf.Int, Data: binary.BigEndian.AppendUint32(nil, uint32(n))}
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
		return 0, errkind.Errorf(ErrInvalid, "its dimension %q has the length %d here and %d elsewhere", name, length, other)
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
		return nil, errkind.Errorf(ErrInvalid, "%w", err)
	}
	for chunk < checksums.LargestChunk && (h.FileSize()-h.Size)/chunk > usualChunks {
		chunk *= 2
	}
	sums := checksums.NewLayout(h, n, chunk).Sums
	if sums > checksums.MostSums {
		return nil, errkind.Errorf(ErrInvalid, "it would have %d bytes, and a checkpoint holds at most 512 TiB", h.FileSize())
	}
	h.Attrs = slices.Insert(h.Attrs, 0, intAttr(checksums.AttrVersion, checksums.Version), intAttr(checksums.AttrChunk, chunk))
	h.Vars = append(h.Vars, cdf.Var{Name: checksums.VarTable, Type: cdf.UInt, Dims: []int{len(h.Dims)}})
	h.Dims = append(h.Dims, cdf.Dim{Name: checksums.DimTable, Len: sums})
	if err := h.Layout(); err != nil {
		return nil, errkind.Errorf(ErrInvalid, "%w", err)
	}
	return checksums.NewLayout(h, n, chunk), nil
}
