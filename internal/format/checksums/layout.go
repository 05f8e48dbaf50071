// Package checksums is the part of the checkpoint format that every reader
// needs: where the CRC-32C of each chunk lies, and an io.ReaderAt that gives out
// only bytes that match theirs. docs/checkpoints.md specifies the format. Its
// errors do not name the file, which callers know.
package checksums

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"github.com/dtio/dtio/internal/format/cdf"
)

// The names and numbers of the format.
const (
	Version = 1

	AttrVersion = "dtio_checkpoint"
	AttrChunk   = "dtio_chunk_bytes"
	VarTable    = "dtio_crc32c"
	DimTable    = "dtio_chunks"

	// A chunk is a power of two, and so never splits a value.
	SmallestChunk = 16
	LargestChunk  = 4 << 20
	MostSums      = 1 << 27
)

// A Layout says where everything lies in a checkpoint.
type Layout struct {
	*cdf.Header
	Chunk   int64
	Regions []Region // one for each of Header.Vars but the last, the table
	Sums    int64    // the length of the table
}

// A Region is the bytes of one variable, with their padding.
type Region struct {
	Name        string
	Begin, Size int64
	FirstSum    int64 // the index in the table of its first chunk
}

// NewLayout cuts the first n variables of h into chunks. The table holds the
// checksum of the header, those of the chunks, and its own.
func NewLayout(h *cdf.Header, n int, chunk int64) *Layout {
	l := &Layout{Header: h, Chunk: chunk, Sums: 1}
	for i := range n {
		v := &h.Vars[i]
		r := Region{Name: v.Name, Begin: v.Begin, FirstSum: l.Sums}
		if !h.IsRecord(v) {
			r.Size = cdf.Pad(h.SlabSize(v))
		}
		l.Regions = append(l.Regions, r)
		l.Sums += r.Size/chunk + min(r.Size%chunk, 1)
	}
	l.Sums++
	return l
}

// Table returns the variable that holds the checksums.
func (l *Layout) Table() *cdf.Var { return &l.Vars[len(l.Vars)-1] }

// layoutOf insists on the one place that the format allows for each variable,
// which leaves no byte of the file outside the checksums.
func layoutOf(h *cdf.Header, header []byte) (*Layout, error) {
	chunk, _ := findInt(h.Attrs, AttrChunk)
	if chunk < SmallestChunk || chunk > LargestChunk || bits.OnesCount64(uint64(chunk)) != 1 {
		return nil, errors.New("it has no valid attribute " + AttrChunk)
	}
	if err := h.Layout(); err != nil {
		return nil, err
	}
	if h.Records != 0 || len(h.Vars) == 0 || !bytes.Equal(h.Encode(), header) {
		return nil, errors.New("its sizes, offsets and padding do not agree")
	}
	l := NewLayout(h, len(h.Vars)-1, chunk)
	if t := l.Table(); t.Name != VarTable || t.Type != cdf.UInt || !slices.Equal(h.Shape(t), []int64{l.Sums}) || l.Sums > MostSums {
		return nil, errors.New("its last variable is not the table of checksums")
	}
	return l, nil
}

func findInt(attrs []cdf.Attr, name string) (int64, bool) {
	a, ok := cdf.Find(attrs, name)
	if !ok || a.Type != cdf.Int || a.Len() != 1 {
		return 0, false
	}
	return int64(int32(binary.BigEndian.Uint32(a.Data))), true
}
