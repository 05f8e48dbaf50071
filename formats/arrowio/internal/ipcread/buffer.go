package ipcread

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/storage/filter"
)

var errShortBuffer = errors.New("a buffer is shorter than its array")

// A compressed buffer starts with its decoded length, or with notCompressed.
const lengthSize, notCompressed = 8, -1

// bytes returns n bytes from an offset in one of a field's buffers. The caller
// must not change them.
func (t *task) bytes(ctx context.Context, l *layout, buffer int, offset, n int64) ([]byte, error) {
	s, err := t.batch.buffer(l, buffer)
	switch {
	case n == 0 || err != nil:
		return nil, err
	case offset < 0 || n < 0 || offset+n < 0:
		return nil, errShortBuffer
	case t.batch.codec != codecNone:
		z, err := t.compressed(ctx, s)
		if err != nil {
			return nil, err
		}
		return z.bytes(offset, n)
	case offset+n > s.size:
		return nil, errShortBuffer
	}
	return t.stored(ctx, s.offset+offset, n)
}

// stored returns bytes of the file.
func (t *task) stored(ctx context.Context, offset, n int64) ([]byte, error) {
	if data, ok := t.fetched.Slice(offset, n); ok {
		return data, nil
	}
	if n > columnar.MaxDecoded {
		return nil, columnar.ErrTooLarge
	}
	data := make([]byte, n)
	return data, t.file.Read(ctx, blob.Range{Offset: offset, Data: data})
}

// A batchState has the compressed buffers of one column in one batch, by their
// offsets. Each is a single frame, which all the chunks of the batch share.
type batchState struct {
	mu      sync.Mutex
	buffers map[int64]*compressedBuffer
}

func (t *task) compressed(ctx context.Context, s span) (*compressedBuffer, error) {
	if s.size < lengthSize {
		return nil, errShortBuffer
	}
	if t.state == nil {
		t.state = new(batchState)
	}
	t.state.mu.Lock()
	defer t.state.mu.Unlock()
	if z := t.state.buffers[s.offset]; z != nil {
		return z, nil
	}
	stored, err := t.stored(ctx, s.offset, s.size)
	if err != nil {
		return nil, err
	}
	if t.fetched.Data != nil {
		stored = bytes.Clone(stored)
	}
	z := &compressedBuffer{codec: t.batch.codec, size: int64At(stored, 0), packed: stored[lengthSize:]}
	if z.size == notCompressed {
		z.data, z.size = z.packed, int64(len(z.packed))
	}
	if t.state.buffers == nil {
		t.state.buffers = make(map[int64]*compressedBuffer)
	}
	t.state.buffers[s.offset] = z
	return z, nil
}

// A compressedBuffer is decoded only as far as it is read. So the first rows of a
// large batch take little memory, and nor does a length that is false.
type compressedBuffer struct {
	codec  int
	size   int64
	packed []byte

	mu     sync.Mutex
	stream io.Reader
	data   []byte
	err    error
}

// decodeStep is the least that is decoded at once. A buffer is finished, and so
// its checksum tested, when less than that would be left.
const decodeStep = 4 << 20

func (z *compressedBuffer) bytes(offset, n int64) ([]byte, error) {
	switch {
	case offset+n > z.size:
		return nil, errShortBuffer
	case offset+n > columnar.MaxDecoded:
		return nil, columnar.ErrTooLarge
	}
	z.mu.Lock()
	defer z.mu.Unlock()
	for z.err == nil && int64(len(z.data)) < offset+n {
		z.err = z.decodeMore()
	}
	if z.err != nil {
		return nil, z.err
	}
	return z.data[offset:][:n], nil
}

func (z *compressedBuffer) decodeMore() error {
	done, step := len(z.data), decodeStep
	if z.size-int64(done) < 2*decodeStep {
		step = int(z.size) - done
	}
	if done+step > cap(z.data) {
		z.data = slices.Grow(z.data, int(min(z.size-int64(done), max(3*int64(done), int64(step)), columnar.MaxDecoded)))
	}
	z.data = z.data[:done+step]
	isLast := int64(len(z.data)) == z.size
	if done == 0 && isLast && z.codec == codecZstd {
		return filter.Pipeline{filter.Zstd{}}.Decode(z.data, z.packed, 0, filter.All)
	}
	if err := z.start(); err != nil {
		return err
	}
	if _, err := io.ReadFull(z.stream, z.data[done:]); err != nil {
		return fmt.Errorf("a compressed buffer: %w", err)
	}
	if !isLast {
		return nil
	}
	n, err := z.stream.Read(make([]byte, 1))
	z.stream = nil
	if n > 0 || !errors.Is(err, io.EOF) {
		return errors.New("a compressed buffer fails its checksum, or is longer than it claims")
	}
	return nil
}

func (z *compressedBuffer) start() (err error) {
	switch {
	case z.stream != nil:
	case z.codec == codecLZ4:
		z.stream = lz4.NewReader(bytes.NewReader(z.packed))
	default:
		// With a concurrency of 1 it starts no goroutine, and so need not be closed.
		z.stream, err = zstd.NewReader(bytes.NewReader(z.packed), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	}
	return err
}
