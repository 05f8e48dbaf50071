package hdf5

import (
	"context"
	"fmt"
	"io"
	"sort"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/storage"
)

// externalBytes are the pieces of other files that hold a contiguous dataset, end to end.
type externalBytes struct {
	file   *file
	pieces []h5.Piece
	ends   []int64 // of each piece among them all
}

func (f *file) externalSource(d *h5.Dataset) *storage.Source {
	e, end := &externalBytes{file: f, pieces: d.External}, int64(0)
	for _, p := range d.External {
		end += min(p.Size, d.Bytes-end)
		e.ends = append(e.ends, end)
	}
	if blob.IsRemote(f.family.Store) {
		return storage.NewSource(remoteExternalBytes{e}, end)
	}
	return storage.NewSource(e, end)
}

// ReadAt implements [io.ReaderAt].
func (e *externalBytes) ReadAt(p []byte, offset int64) (int, error) {
	n := int(max(min(int64(len(p)), e.ends[len(e.ends)-1]-offset), 0))
	if err := e.read(context.Background(), []blob.Range{{Offset: offset, Data: p[:n]}}); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// read cuts ranges between pieces, and asks each piece's file for its own at once.
func (e *externalBytes) read(ctx context.Context, ranges []blob.Range) error {
	var touched []int
	parts := map[int][]blob.Range{}
	for _, r := range ranges {
		for len(r.Data) > 0 {
			i := sort.Search(len(e.ends), func(i int) bool { return e.ends[i] > r.Offset })
			if i == len(e.ends) {
				return io.ErrUnexpectedEOF
			}
			within, n := r.Offset, min(int64(len(r.Data)), e.ends[i]-r.Offset)
			if i > 0 {
				within -= e.ends[i-1]
			}
			if parts[i] == nil {
				touched = append(touched, i)
			}
			parts[i] = append(parts[i], blob.Range{Offset: within, Data: r.Data[:n]})
			r = blob.Range{Offset: r.Offset + n, Data: r.Data[n:]}
		}
	}
	for _, i := range touched {
		if err := e.readPiece(ctx, e.pieces[i], parts[i]); err != nil {
			return fmt.Errorf("its external storage: %w", err)
		}
	}
	return nil
}

// readPiece fills ranges whose offsets count from the start of a piece.
func (e *externalBytes) readPiece(ctx context.Context, piece h5.Piece, ranges []blob.Range) error {
	_, other, err := e.file.openSibling(ctx, piece.File)
	if err != nil {
		return err
	}
	for i, r := range ranges {
		if r.Offset+int64(len(r.Data)) > other.size-piece.Offset {
			return errkind.Errorf(errkind.ErrTruncated, "the file %q ends before the values do: it is truncated", piece.File)
		}
		ranges[i].Offset += piece.Offset
	}
	return blob.ReadRanges(ctx, other.ReaderAt, ranges)
}

// remoteExternalBytes is a [blob.RangeReader].
type remoteExternalBytes struct{ *externalBytes }

func (remoteExternalBytes) Remote() bool { return true }

func (e remoteExternalBytes) ReadRanges(ctx context.Context, ranges []blob.Range) error {
	return e.read(ctx, ranges)
}
