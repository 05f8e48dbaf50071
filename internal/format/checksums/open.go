package checksums

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/dtio/dtio/internal/format/cdf"
)

// Claimed reports whether a NetCDF file sets out to be a checkpoint that can be
// verified, even if damage has spoilt one of the signs. A copy that another
// program has made keeps the attributes, but in another kind of NetCDF or
// without the table it makes no such claim.
func Claimed(h *cdf.Header) bool {
	version, versioned := findInt(h.Attrs, AttrVersion)
	_, chunked := cdf.Find(h.Attrs, AttrChunk)
	return version > Version || h.Version == cdf.CDF5 && (versioned || chunked) && hasTable(h)
}

func hasTable(h *cdf.Header) bool {
	return slices.ContainsFunc(h.Vars, func(v cdf.Var) bool { return v.Name == VarTable }) ||
		slices.ContainsFunc(h.Dims, func(d cdf.Dim) bool { return d.Name == DimTable })
}

// Open verifies the header h, which was parsed from the size bytes of plain, and
// the table. It trusts the header only as far as it takes to find the table.
func Open(plain io.ReaderAt, size int64, h *cdf.Header) (*Reader, error) {
	return open(plain, h, func(r *Reader) error { return r.readTable(size) })
}

// OpenDamaged is Open, but takes a table that is damaged or cut short, and a file
// that goes on past its end. A chunk that matches its own entry is sound whatever
// has become of the other entries, and one whose entry is lost counts as damaged.
func OpenDamaged(plain io.ReaderAt, size int64, h *cdf.Header) (*Reader, error) {
	return open(plain, h, func(r *Reader) error {
		begin := r.layout.Table().Begin
		if size < begin+4 {
			return r.readTable(size) // not even the header can be verified
		}
		r.table = make([]byte, r.size-begin)
		return ReadPlace(plain, tablePlace, r.table[:min(size, r.size)-begin], begin)
	})
}

const tablePlace = "the table of checksums"

func open(plain io.ReaderAt, h *cdf.Header, readTable func(*Reader) error) (*Reader, error) {
	if err := checkVersion(h); err != nil {
		return nil, err
	}
	header := make([]byte, h.Size)
	if err := ReadPlace(plain, "the header", header, 0); err != nil {
		return nil, err
	}
	l, err := layoutOf(h, header)
	if err != nil {
		return nil, Damaged("the header", 0, int64(len(header)), err.Error())
	}
	r := newReader(l, plain)
	if err := readTable(r); err != nil {
		return nil, err
	}
	if Of(header) != r.sum(0) {
		return nil, Damaged("the header", 0, h.Size, "it does not match its checksum")
	}
	return r, nil
}

// checkVersion comes before all checks that a later version might not pass.
func checkVersion(h *cdf.Header) error {
	version, ok := findInt(h.Attrs, AttrVersion)
	switch {
	case version > Version:
		return fmt.Errorf("%w: it has format version %d, and this dtio reads version %d: unless that number is damaged, use a newer dtio", ErrVersion, version, Version)
	case version == Version:
		return nil
	case ok || hasTable(h):
		return Damaged("the header", 0, h.Size, "it has no valid attribute "+AttrVersion)
	}
	return fmt.Errorf("%w: this NetCDF file has no attribute %s, and no checksums", ErrNotCheckpoint, AttrVersion)
}

// ReadPlace fills p, unverified, with bytes that lie outside the variables.
func ReadPlace(plain io.ReaderAt, place string, p []byte, off int64) error {
	_, err := io.ReadFull(io.NewSectionReader(plain, off, int64(len(p))), p)
	if IsDamage(err) {
		return Damaged(place, off, off+int64(len(p)), "").because(err)
	}
	return err
}

func (r *Reader) readTable(size int64) error {
	begin, end := r.layout.Table().Begin, r.size
	switch {
	case size < end:
		cause := fmt.Sprintf("it is truncated, to %d of its %d bytes", size, end)
		return &DamageError{Place: "the file", Start: size, End: end, Cause: cause, Truncated: true}
	case size > end:
		return Damaged("the file", end, size, "it goes on past the end that its header gives")
	}
	r.table = make([]byte, end-begin)
	if err := ReadPlace(r.plain, tablePlace, r.table, begin); err != nil {
		return err
	}
	if Of(r.table[:len(r.table)-4]) != r.Identity() {
		return Damaged(tablePlace, begin, end, "it does not match its own checksum")
	}
	return nil
}

func (r *Reader) sum(index int64) uint32 { return binary.BigEndian.Uint32(r.table[4*index:]) }

// Identity returns the last checksum, which depends on every byte of the file.
func (r *Reader) Identity() uint32 { return r.sum(r.layout.Sums - 1) }
