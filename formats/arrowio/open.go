package arrowio

import (
	"context"
	"io"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
)

// Open reads the schema of the Parquet file, Arrow IPC file or Arrow IPC stream
// in the first size bytes of r. The name is for messages. r stays the caller's,
// and must stay open as long as the dataset.
//
// The dataset has one variable, "data": a table with the file's columns, whose
// attributes are the file's metadata. Columns may be numbers, booleans, times,
// strings, structs and fixed-size lists of these, and lists of numbers or times.
// Any other is listed, but reading it is an error. Nulls stay nulls.
//
// Values are decoded a row group or record batch at a time, when first read.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64) (*formats.Dataset, error) {
	ds, err := columnar.Open(ctx, name, r, size)
	return (*formats.Dataset)(ds), err
}
