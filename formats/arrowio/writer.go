package arrowio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio/internal/scan"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Format is a kind of output. Its value is the usual extension of such files.
type Format string

// The formats. Each is written front to back, so the output may be a pipe.
const (
	Parquet   Format = "parquet"
	IPCFile   Format = "arrow"  // Arrow's random-access format, also known as Feather V2
	IPCStream Format = "arrows" // Arrow's streaming format
	CSV       Format = "csv"    // UTF-8, with a header line
)

// ErrMismatch means that a table cannot follow those before it, because its
// columns, their types or their units differ.
var ErrMismatch = scan.ErrMismatch

// A sink is the part of a Writer that knows a format.
type sink interface {
	// begin writes what precedes the rows, given the first table and the file's fields.
	begin(*scan.Plan, []value.Field) error
	// workers starts the plan's scan. It returns the rows in a batch of this
	// table, and the source of the workers that write them.
	workers(*scan.Plan) (batch int64, worker func(int) scan.Worker, err error)
	end() error
}

// A Writer writes the rows of one table after another into a single file. It
// is not safe for concurrent use. After an error the output is incomplete, and
// every later call fails.
type Writer struct {
	config config
	sink   sink
	first  string        // the file of the first table
	fields []value.Field // its columns; nil before it
	// previewed has the columns of the first table previewed, with the types that
	// later ones have added.
	previewed []value.Field
	err       error
}

// NewWriter returns a writer of the given format. Nothing goes to w before the
// first call of Append.
func NewWriter(w io.Writer, format Format, opts ...Option) (*Writer, error) {
	if err := checked.NotNil("writer", w); err != nil {
		return nil, err
	}
	c := newConfig(opts)
	var s sink
	var codecs []string // the default first
	switch format {
	case Parquet:
		codecs = []string{"zstd", "snappy", "gzip", "brotli", "none"}
		s = &parquetSink{w: w, codec: c.codec}
	case IPCFile, IPCStream:
		codecs = []string{"none", "zstd", "lz4"}
		s = &ipcSink{w: w, format: format, codec: c.codec}
	case CSV:
		codecs = []string{"none"}
		s = &csvSink{w: w, verbatim: c.verbatim}
	default:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "%q is no table format: use parquet, arrow, arrows or csv", format)
	}
	if c.codec != "" && !slices.Contains(codecs, c.codec) {
		return nil, errkind.Errorf(errkind.ErrUnsupported,
			"%s output has no compression %q: use %s", format, c.codec, strings.Join(codecs, ", "))
	}
	return &Writer{config: c, sink: s}, nil
}

// Preview shows w a table that will be appended, and reports whether all the
// columns now have types. It writes nothing.
//
// Only Parquet and Arrow input needs it, where a column without values may have
// the null type. Such a column matches any other, but in the first table it would
// make the output's column an int32. To prevent that, preview the tables in turn,
// before the first call of Append, until the result is true.
func (w *Writer) Preview(t *formats.Table) (typed bool, err error) {
	plan, err := w.config.plan(t)
	if err != nil {
		return false, err
	}
	if w.previewed == nil {
		w.previewed = plan.Fields
	}
	w.previewed = scan.WithTypesOf(w.previewed, plan.Fields)
	return scan.IsTyped(w.previewed), nil
}

// Append writes the rows of t, and is done with t when it returns.
//
// The first table gives the file its schema and metadata. Later ones must have
// the same columns, in any order, with the same types and units once decoded;
// otherwise the error is [ErrMismatch].
func (w *Writer) Append(ctx context.Context, t *formats.Table) error {
	var rows int64
	if t != nil { // AppendRows reports a nil table
		rows = (*model.Table)(t).Rows()
	}
	return w.AppendRows(ctx, t, 0, rows)
}

// AppendRows is [Writer.Append] for the n rows of t from first on, and reads no
// others. With it, several processes can each write a part of one table. The rows
// are counted before any is dropped.
func (w *Writer) AppendRows(ctx context.Context, t *formats.Table, first, n int64) error {
	if w.err == nil {
		w.err = w.append(ctx, t, first, n)
	}
	return w.err
}

func (w *Writer) append(ctx context.Context, table *formats.Table, first, n int64) error {
	plan, err := w.config.plan(table)
	if err != nil {
		return err
	}
	t := plan.Table
	if first < 0 || n < 0 || n > t.Rows()-first {
		return errkind.Errorf(errkind.ErrSelection, "%s: %d rows from row %d on lie outside the table's %d", plan.File, n, first, t.Rows())
	}
	// A file that is cut short fails before any of its rows reach a pipe.
	if err := cmp.Or(ctx.Err(), t.Check()); err != nil {
		return err
	}
	if w.fields == nil {
		w.first, w.fields = plan.File, scan.WithTypesOf(plan.Fields, w.previewed)
		err = w.sink.begin(plan, w.fields)
	} else {
		err = plan.Match(w.first, w.fields)
	}
	if err != nil || n == 0 {
		return err
	}
	plan.First, plan.Rows = first, n
	defer plan.Close()
	batch, worker, err := w.sink.workers(plan)
	if err != nil {
		return err
	}
	return scan.Run(ctx, first, n, batch, worker, func(done int64) { w.config.progress(done, n) })
}

// Close completes the file, which needs at least one table. It does not close
// the underlying writer.
func (w *Writer) Close() error {
	if w.err != nil {
		return w.err
	}
	w.err = fmt.Errorf("the table writer: %w", fs.ErrClosed)
	if w.fields == nil {
		return errors.New("no table was appended, so the output has no schema")
	}
	return w.sink.end()
}

// Write writes t to w as a whole file.
func Write(ctx context.Context, w io.Writer, format Format, t *formats.Table, opts ...Option) error {
	writer, err := NewWriter(w, format, opts...)
	if err != nil {
		return err
	}
	if err := writer.Append(ctx, t); err != nil {
		return err
	}
	return writer.Close()
}

// plan plans the output of a table.
func (c *config) plan(t *formats.Table) (*scan.Plan, error) {
	if err := checked.NotNil("table", t); err != nil {
		return nil, err
	}
	return scan.NewPlan((*model.Table)(t), c.source, c.dropNull)
}

// inFile names the plan's file in an error about its columns.
func inFile(p *scan.Plan, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", p.File, err)
}
