// Package columnar presents a table that is stored column by column, in groups
// of rows, as a dataset. It is what Parquet and Arrow IPC input share.
//
// A format gives a [Table]: a schema, the rows of each group, and a [Reader] for
// each column. Every column becomes a chunked array of its own, whose chunks are
// short runs of the rows of one group.
package columnar

import (
	"context"
	"io"

	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Table is an open file of either format.
type Table struct {
	Format, Detail string
	Attrs          value.Attrs
	Fields         []*Field
	// Rows has the length of each row group or record batch.
	Rows []int64
	File io.ReaderAt
	// Reader prepares for reading a column.
	Reader func(*Column) Reader
}

// A Part is a run of the rows of one group, counted from the group's first.
type Part struct {
	Group    int
	First, N int64
}

// A Reader decodes one column. It is safe for concurrent use.
type Reader interface {
	// HasNulls reports whether the headers leave room for a null among the
	// column's elements (level 0), among the items of its lists (1), and so on.
	HasNulls(level int) bool
	// ItemBytes estimates the bytes of the strings or list items in one row.
	ItemBytes() int64
	// Locate sets the bytes that should be fetched for a part, if any.
	Locate(part Part, ref *storage.Ref)
	// Read appends a part to levels: its elements to the first, the items of
	// their lists to the next, and so on. It gives each a byte of Valid.
	Read(ctx context.Context, part Part, fetched Fetched, levels []*storage.Block) error
}

// Share returns an estimate of total/n, for sums that damaged headers may make anything.
func Share(total, n float64) int64 { return 1 + int64(min(max(total, 0)/max(n, 1), MaxDecoded)) }
