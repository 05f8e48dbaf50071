package parquetread

import (
	"context"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/blob"
)

// windowBytes is how much of a column chunk is fetched at once from a remote
// file, where a request for each header and page would be far too slow.
const windowBytes = 4 << 20

// bytes returns bytes of the file, which are valid until the next call. They may
// reach past the end of the column chunk, since early versions of parquet-mr left
// a dictionary's header out of its size.
func (t *task) bytes(ctx context.Context, offset, n int64) ([]byte, error) {
	if err := t.file.Check(offset, n); err != nil {
		return nil, err
	}
	if data, ok := t.fetched.Slice(offset, n); ok {
		return data, nil
	}
	t.stored = t.stored[:0]
	dst, c := columnar.Extend(&t.stored, int(n)), t.chunk
	if !t.file.IsRemote() || offset+n > c.start+c.size {
		return dst, t.file.Read(ctx, blob.Range{Offset: offset, Data: dst})
	}
	for rest, at := dst, offset-c.start; len(rest) > 0; {
		window, err := t.window(ctx, at/windowBytes)
		if err != nil {
			return nil, err
		}
		copied := copy(rest, window[at%windowBytes:])
		rest, at = rest[copied:], at+int64(copied)
	}
	return dst, nil
}

func (t *task) window(ctx context.Context, number int64) ([]byte, error) {
	c := t.chunk
	window, err := c.windows.Get(number, func() (*[]byte, int64, error) {
		data := make([]byte, min(windowBytes, c.size-number*windowBytes))
		return &data, int64(len(data)), t.file.Read(ctx, blob.Range{Offset: c.start + number*windowBytes, Data: data})
	})
	if err != nil {
		return nil, err
	}
	return *window, nil
}

// release lets go of the windows all of whose pages have now been decompressed.
func (t *task) release(offset, n int64) {
	from, to := offset-t.chunk.start, offset-t.chunk.start+n
	for start := from - from%windowBytes; start < to; start += windowBytes {
		t.chunk.windows.Done(start/windowBytes, min(to, start+windowBytes)-max(from, start), windowBytes)
	}
}
