package checkpoint

import (
	"errors"
	"io"
	"sync"
)

// A regionReader gives out only bytes whose whole chunk matches its checksum.
// ReadAt takes offsets in the file, and the other methods offsets in the region.
type regionReader struct {
	file *File
	region

	mu     sync.Mutex
	last   []byte // the last chunk that was wanted in part; empty if none
	lastAt int64
}

func (r *regionReader) Size() int64 { return r.begin + r.size }

func (r *regionReader) WriteAt([]byte, int64) (int, error) { return 0, errors.ErrUnsupported }

func (r *regionReader) ReadAt(p []byte, off int64) (n int, err error) {
	chunk := r.file.layout.chunk
	for n < len(p) {
		at := off - r.begin + int64(n)
		if at >= r.size {
			return n, io.EOF
		}
		step := min(int64(len(p)-n), r.size-at)
		if at+step < r.size {
			step -= step % chunk
		}
		if at%chunk == 0 && step > 0 {
			err = r.readChunks(p[n:][:step], at)
		} else {
			step, err = r.readWithin(p[n:], at)
		}
		if err != nil {
			return n, err
		}
		n += int(step)
	}
	return n, nil
}

// readWithin fills p up to the end of the chunk that holds off.
func (r *regionReader) readWithin(p []byte, off int64) (int64, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	chunk := r.file.layout.chunk
	if at := off - off%chunk; len(r.last) == 0 || r.lastAt != at {
		r.lastAt = at
		if err := r.readChunks(sized(&r.last, min(chunk, r.size-at)), at); err != nil {
			r.last = r.last[:0]
			return 0, err
		}
	}
	return int64(copy(p, r.last[off-r.lastAt:])), nil
}

// readChunks fills p with whole chunks. Its DamageError names the first bad one.
func (r *regionReader) readChunks(p []byte, off int64) error {
	n, err := r.file.plain.ReadAt(p, r.begin+off)
	if n < len(p) && !isDamage(err) {
		return err
	}
	chunk := r.file.layout.chunk
	for start := int64(0); start < int64(len(p)); start += chunk {
		end := min(start+chunk, int64(len(p)))
		var cause string
		switch {
		case end > int64(n):
			cause = causeOf(err)
		case checksum(p[start:end]) != r.file.sum(r.firstSum+(off+start)/chunk):
			cause = "they do not match their checksum"
		default:
			continue
		}
		return &DamageError{Path: r.file.path, Variable: r.name, Start: r.begin + off + start, End: r.begin + off + end, cause: cause}
	}
	return nil
}
