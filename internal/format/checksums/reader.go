package checksums

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"sort"
	"sync"
)

// checkedAtOnce bytes stay in a core's cache between the read and the checksum.
const checkedAtOnce = 128 << 10

// A Reader reads the variables of a checkpoint, the table included, at their
// offsets in the file. It gives out only bytes whose whole chunk matches its
// checksum, and is safe for concurrent use.
type Reader struct {
	layout *Layout
	plain  io.ReaderAt
	size   int64
	filled []Region // those that have bytes, which lie one after another
	table  []byte
	kept   sync.Pool // of *keptChunk
}

// A keptChunk is a verified chunk that was wanted in part, as it may be again.
type keptChunk struct {
	at   int64 // zero for none
	data []byte
}

func newReader(l *Layout, plain io.ReaderAt) *Reader {
	r := &Reader{layout: l, plain: plain, size: l.FileSize(), kept: sync.Pool{New: func() any { return new(keptChunk) }}}
	r.filled = slices.DeleteFunc(slices.Clone(l.Regions), func(r Region) bool { return r.Size == 0 })
	return r
}

// Layout returns the verified layout.
func (r *Reader) Layout() *Layout { return r.layout }

// Size returns the length of the file.
func (r *Reader) Size() int64 { return r.size }

// ReadAt implements io.ReaderAt, for offsets past the header.
func (r *Reader) ReadAt(p []byte, off int64) (n int, err error) {
	if off < r.layout.Size {
		return 0, fs.ErrInvalid
	}
	for n < len(p) {
		step, err := r.readSome(p[n:], off+int64(n))
		if err != nil {
			return n, err
		}
		n += step
	}
	return n, nil
}

// readSome reads either whole chunks of one variable, or a part of one chunk.
func (r *Reader) readSome(p []byte, off int64) (int, error) {
	if off >= r.size {
		return 0, io.EOF
	}
	if begin := r.layout.Table().Begin; off >= begin {
		return copy(p, r.table[off-begin:]), nil
	}
	in := &r.filled[sort.Search(len(r.filled), func(i int) bool { return r.filled[i].Begin > off })-1]
	chunk, at := r.layout.Chunk, off-in.Begin
	n := min(int64(len(p)), in.Size-at)
	if at+n < in.Size {
		n -= n % chunk
	}
	if at%chunk == 0 && n > 0 {
		return int(n), r.readChunks(in, p[:n], at)
	}
	kept := r.kept.Get().(*keptChunk)
	defer r.kept.Put(kept)
	if at -= at % chunk; kept.at != in.Begin+at {
		kept.at = 0
		if err := r.readInto(in, &kept.data, at, chunk); err != nil {
			return 0, err
		}
		kept.at = in.Begin + at
	}
	return copy(p, kept.data[off-kept.at:]), nil
}

// Check verifies the chunks whose checksums lie from first to before end in the
// table, and returns the damaged ones.
func (r *Reader) Check(first, end int64, scratch *[]byte) (damage []*DamageError, err error) {
	chunk := r.layout.Chunk
	batch := max(checkedAtOnce, chunk)
	for most := batch; first < end; {
		in := &r.filled[sort.Search(len(r.filled), func(i int) bool { return r.filled[i].FirstSum > first })-1]
		at := (first - in.FirstSum) * chunk
		err := r.readInto(in, scratch, at, min(most, (end-first)*chunk))
		n := int64(len(*scratch))
		most = batch
		if d, ok := errors.AsType[*DamageError](err); ok {
			// The next chunk is likely to be damaged too, so it is read alone.
			damage, n, most = append(damage, d), d.End-in.Begin-at, chunk
		} else if err != nil {
			return nil, err
		}
		first += (n + chunk - 1) / chunk
	}
	return damage, nil
}

// readInto reads n bytes of whole chunks, or what the region has left.
func (r *Reader) readInto(in *Region, into *[]byte, at, n int64) error {
	n = min(n, in.Size-at)
	*into = slices.Grow((*into)[:0], int(n))[:n]
	return r.readChunks(in, *into, at)
}

// readChunks fills p with whole chunks, from an offset in their region on. Its
// DamageError names the first bad one.
func (r *Reader) readChunks(in *Region, p []byte, at int64) error {
	n, err := r.plain.ReadAt(p, in.Begin+at)
	if n < len(p) && !IsDamage(err) {
		return err
	}
	chunk := r.layout.Chunk
	for start := int64(0); start < int64(len(p)); start += chunk {
		end := min(start+chunk, int64(len(p)))
		if end <= int64(n) && Of(p[start:end]) == r.sum(in.FirstSum+(at+start)/chunk) {
			continue
		}
		damage := &DamageError{Variable: in.Name, Start: in.Begin + at + start, End: in.Begin + at + end, Cause: "they do not match their checksum"}
		if end > int64(n) {
			return damage.because(err)
		}
		return damage
	}
	return nil
}
