// Package columnar presents Parquet and Arrow IPC files as datasets.
//
// The model reads strided arrays from sources of bytes. So each leaf of the
// schema gets sources that look like dense arrays of its values and of their
// validity, and that decode row groups (or record batches) as reads reach them.
package columnar

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/dtio/dtio/internal/model"
)

const (
	// maxChunk bounds the decoded bytes of one column in one row group.
	maxChunk = 1 << 30
	// maxHeader bounds a Parquet footer, and an Arrow footer or message header.
	maxHeader = 256 << 20
	// maxDepth bounds the nesting of a schema.
	maxDepth = 64
)

// A table is an open file of either format.
type table struct {
	format, detail string
	schema         *arrow.Schema
	rows           []int64 // of each group
	// hasNulls reports whether the headers leave room for a null in a leaf.
	hasNulls func(*leaf) bool
	// itemBytes estimates the size of all the strings or list items of a leaf.
	itemBytes func(*leaf) int64
	// group prepares for reading the leaves of a group, on any goroutines.
	group func(i int) (func(*leaf) (*chunk, error), error)
}

// Open reads the headers of a file, whose format it tells by the first bytes.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64) (*model.Dataset, error) {
	var header model.Header
	err := guarded(func() error {
		t, err := openTable(ctx, io.NewSectionReader(r, 0, size))
		if err == nil {
			header, err = describe(t)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	header.Name = name
	return model.NewDataset(header), nil
}

func openTable(ctx context.Context, r *io.SectionReader) (*table, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	head, err := readAt(r, 0, min(r.Size(), 8))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(head, []byte(parquetMagic)):
		return openParquet(r)
	case bytes.HasPrefix(head, []byte(encryptedMagic)):
		return nil, errEncrypted
	case bytes.HasPrefix(head, []byte(ipcMagic)):
		return openIPCFile(ctx, r)
	case bytes.HasPrefix(head, []byte(continuation)):
		return openIPCStream(ctx, r)
	}
	return nil, model.Errorf(model.ErrMalformed, "it does not start as a Parquet or Arrow IPC file does")
}

// readAt returns n bytes of headers.
func readAt(r *io.SectionReader, offset, n int64) ([]byte, error) {
	switch {
	case offset < 0 || n < 0:
		return nil, model.Errorf(model.ErrMalformed, "a header claims %d bytes at offset %d", n, offset)
	case n > r.Size()-offset:
		return nil, truncated(offset+n, r.Size())
	case n > maxHeader:
		return nil, model.Errorf(model.ErrUnsupported, "a header of %d bytes is over the limit of 256 MiB", n)
	}
	p := make([]byte, n)
	_, err := io.ReadFull(io.NewSectionReader(r, offset, n), p)
	return p, err
}

func truncated(need, size int64) error {
	return model.Errorf(model.ErrTruncated, "it needs bytes up to %d but ends at %d: it is truncated", need, size)
}

// guarded runs f, which calls Arrow's readers. They answer damaged input with
// panics as well as errors; both become errors of one of the model's kinds.
func guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && !isClassified(err) {
			err = model.Errorf(model.ErrMalformed, "it is damaged: %w", err)
		}
	}()
	return f()
}

func isClassified(err error) bool {
	for _, kind := range []error{
		model.ErrMalformed, model.ErrTruncated, model.ErrUnsupported, model.ErrValue,
		context.Canceled, context.DeadlineExceeded, fs.ErrClosed,
	} {
		if errors.Is(err, kind) {
			return true
		}
	}
	_, failed := errors.AsType[*fs.PathError](err)
	return failed
}

// A boundedAllocator refuses the sizes that only a damaged header asks for,
// since running out of memory is no panic that guarded could catch.
type boundedAllocator struct {
	memory.GoAllocator
	limit int64
}

// allocatorFor allows for the best ratio that zstd can reach.
func allocatorFor(fileSize int64) *boundedAllocator {
	const bestRatio = 1 << 15
	return &boundedAllocator{limit: min(min(fileSize, maxChunk)*bestRatio, math.MaxInt32-128)}
}

func (a *boundedAllocator) check(size int) {
	if size < 0 || int64(size) > a.limit {
		panic(fmt.Sprintf("a buffer claims %d bytes, and the limit for this file is %d", size, a.limit))
	}
}

func (a *boundedAllocator) Allocate(size int) []byte {
	a.check(size)
	return a.GoAllocator.Allocate(size)
}

func (a *boundedAllocator) Reallocate(size int, b []byte) []byte {
	a.check(size)
	return a.GoAllocator.Reallocate(size, b)
}
