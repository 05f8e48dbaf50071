package fileview

import (
	"context"
	"io"

	"github.com/dtio/dtio/segment"
)

const (
	// longVector is the mean length of memory's blocks from which the system
	// takes them faster as vectors than the engine packs them.
	longVector = 1 << 10

	// maxDirect bounds one direct call, and so the wait after a cancellation.
	maxDirect = 8 << 20
)

// direct reports whether the storage can work on the caller's own memory.
func (t *transfer) direct() bool {
	if t.memory.Rep != t.rep || t.n <= smallSpan {
		return false
	}
	blocks, err := t.memory.CountVectors(0, t.n)
	return err == nil && (blocks == 1 || t.vectorer != nil && t.n/blocks >= longVector)
}

func (t *transfer) readVectored(ctx context.Context) error {
	if !t.direct() {
		return t.readStaged(ctx, t.n)
	}
	// Part of an element must not reach memory, so the end is found first.
	end, err := t.held()
	if err != nil {
		return t.readStaged(ctx, t.n)
	}
	err = t.moveDirect(ctx, end, t.readBuffers)
	if err == nil && end < t.n {
		err = io.EOF
	}
	return err
}

// held returns where the whole elements of the transfer that the file holds end.
func (t *transfer) held() (int64, error) {
	size, err := t.size()
	if err != nil {
		return 0, err
	}
	return t.done + t.whole(t.below(t.first+t.done, t.n-t.done, size)), nil
}

func (t *transfer) writeVectored(ctx context.Context) error {
	if t.direct() {
		return t.moveDirect(ctx, t.n, t.writeBuffers)
	}
	return t.writeStaged(ctx, t.n)
}

func (v *View) readBuffers(bufs [][]byte, off int64, r *Report) (int64, error) {
	if len(bufs) > 1 {
		n, err := v.vectorer.ReadVectors(bufs, off)
		r.count(n)
		return n, err
	}
	return v.readBlock(bufs[0], off, r)
}

func (v *View) readBlock(p []byte, off int64, r *Report) (int64, error) {
	n, err := v.readFull(p, off, r)
	if err == nil && n < int64(len(p)) {
		err = io.EOF
	}
	return n, err
}

func (v *View) writeBuffers(bufs [][]byte, off int64, r *Report) (int64, error) {
	if len(bufs) == 1 {
		return v.writeFull(bufs[0], off, r)
	}
	n, err := v.vectorer.WriteVectors(bufs, off)
	r.count(n)
	return n, err
}

// moveDirect hands move each block of the file with the pieces of memory that
// belong to it, up to byte end of the transfer.
func (t *transfer) moveDirect(ctx context.Context, end int64, move func([][]byte, int64, *Report) (int64, error)) error {
	var (
		vectors [1024]segment.Vector
		bufs    [][]byte
	)
	tally := t.tally // a copy, so that the transfer need not live on the heap
	defer func() { t.tally = tally }()
	moved, err := t.moveBlocks(ctx, end-t.done, func(at, off, n int64) (int64, error) {
		count, _, err := t.memory.Vectors(vectors[:], t.done+at, min(n, maxDirect))
		if err != nil {
			return 0, err
		}
		bufs = bufs[:0]
		for _, vec := range vectors[:count] {
			bufs = append(bufs, t.memory.Data[vec.Offset:vec.Offset+vec.Length])
		}
		return move(bufs, off, &tally)
	})
	t.done += t.whole(moved)
	return err
}

// moveBlocks calls move until it has moved the next n bytes or fails. Each call
// is for n bytes at file offset off, which come at bytes into the range.
func (t *transfer) moveBlocks(ctx context.Context, n int64, move func(at, off, n int64) (int64, error)) (moved int64, err error) {
	walkErr := t.eachBlock(t.first+t.done, n, func(b segment.Vector) bool {
		for k := int64(0); b.Length > 0 && err == nil; b.Offset, b.Length = b.Offset+k, b.Length-k {
			err = ctx.Err()
			if err == nil {
				k, err = move(moved, b.Offset, b.Length)
				moved += k
			}
		}
		return err == nil
	})
	if walkErr != nil {
		return moved, walkErr
	}
	return moved, err
}

// readStaged reads the blocks up to byte end of the transfer side by side into a
// buffer, and unpacks that.
func (t *transfer) readStaged(ctx context.Context, end int64) error {
	scratch, pooled := t.takeBuffer(end - t.done)
	defer putScratch(pooled)
	for t.done < end {
		n, err := t.moveBlocks(ctx, t.whole(min(t.buffer, end-t.done)), func(at, off, n int64) (int64, error) {
			return t.readBlock(scratch[at:at+n], off, &t.tally)
		})
		n = t.whole(n)
		if err := t.unpack(scratch[:n], t.done); err != nil {
			return err
		}
		t.done += n
		if err != nil {
			return err
		}
	}
	return nil
}

// writeStaged is the reverse of readStaged.
func (t *transfer) writeStaged(ctx context.Context, end int64) error {
	scratch, pooled := t.takeBuffer(end - t.done)
	defer putScratch(pooled)
	for t.done < end {
		n := t.whole(min(t.buffer, end-t.done))
		if err := t.pack(scratch[:n], t.done); err != nil {
			return err
		}
		n, err := t.moveBlocks(ctx, n, func(at, off, n int64) (int64, error) {
			return t.writeFull(scratch[at:at+n], off, &t.tally)
		})
		t.done += t.whole(n)
		if err != nil {
			return err
		}
	}
	return nil
}
