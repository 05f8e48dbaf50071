package arrowio

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/formats/arrowio/internal/ipcread"
	"github.com/dtio/dtio/formats/arrowio/internal/parquetread"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
)

// Open reads the schema of the Parquet file, Arrow IPC file or Arrow IPC stream
// in the first size bytes of r. The name is for messages. r stays the caller's,
// and must stay open as long as the dataset.
//
// The dataset has one variable, "data": a table with the file's columns, whose
// attributes are the file's metadata. Columns may be numbers, decimals, booleans,
// times, strings and bytes, and structs or lists of these. Any other, such as a
// map or a list of structs, is listed, but reading it is an error. Nulls stay nulls.
//
// Only the wanted columns are decoded, a short run of rows at a time.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64) (*formats.Dataset, error) {
	if err := checked.Input(name, r, size); err != nil {
		return nil, err
	}
	var header model.Header
	err := columnar.Guarded(func() error {
		table, err := openTable(ctx, columnar.File{Reader: r, Size: size})
		if err == nil {
			header, err = table.Header()
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	header.Name = name
	return (*formats.Dataset)(model.NewDataset(header)), nil
}

// openTable tells the format by the first bytes.
func openTable(ctx context.Context, in columnar.File) (*columnar.Table, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	start, err := in.Header(0, min(in.Size, 8))
	startsWith := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }
	switch {
	case err != nil:
		return nil, err
	case startsWith(parquetread.Magic):
		return parquetread.Open(ctx, in)
	case startsWith(parquetread.EncryptedMagic):
		return nil, parquetread.ErrEncrypted
	case startsWith(ipcread.Magic):
		return ipcread.OpenFile(ctx, in)
	case startsWith(ipcread.Continuation):
		return ipcread.OpenStream(ctx, in)
	}
	return nil, errkind.Errorf(errkind.ErrMalformed, "it does not start as a Parquet or Arrow IPC file does")
}
