package convert

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query"
)

// A Job is one conversion.
type Job struct {
	Format Format
	Walk   query.Walk
	// Part is the share of the rows that a table format gets.
	Part Part
	// TableOptions apply to the table formats, and Rep to bare values.
	TableOptions []arrowio.Option
	Rep          datatype.Rep
	// Progress receives the fraction that is done.
	Progress func(fraction float64)
}

// Write carries out the job.
func (j Job) Write(ctx context.Context, out io.Writer) error {
	w, err := compressed.NewWriter(out, j.Format.Codec)
	if err != nil {
		return err
	}
	if j.Format.IsTable() {
		err = j.writeTables(ctx, w)
	} else {
		err = j.WithArrays(ctx, func(tables []*model.Table) error {
			return j.Format.writeArrays(ctx, j.Format.withRewrites(&meter{w, 0, expectedSize(tables), j.Progress}, out), tables, j.Rep)
		})
	}
	return cmp.Or(err, w.Close())
}

// WithArrays calls use on the tables of a format that is not a table, while the inputs are open.
func (j Job) WithArrays(ctx context.Context, use func([]*model.Table) error) error {
	j.Walk.Gridded = j.Format.IsGridded()
	return j.Walk.Together(ctx, func(tables []*model.Table, _, _ int) error { return use(tables) })
}

func (j Job) writeTables(ctx context.Context, out io.Writer) error {
	var input, inputs int
	progress := arrowio.WithProgress(func(done, total int64) {
		j.Progress((float64(input) + float64(done)/float64(max(total, 1))) / float64(inputs))
	})
	opts := append([]arrowio.Option{progress, arrowio.WithCompression(j.Format.Compression)}, j.TableOptions...)
	w, err := arrowio.NewWriter(out, arrowio.Format(j.Format.Name), opts...)
	if err != nil {
		return err
	}
	shares, err := j.shares(ctx)
	if err != nil {
		return err
	}
	if shares != nil {
		// Every part takes its columns from the first table, even if it has none of its rows.
		first := slices.IndexFunc(shares, func(s share) bool { return s.selected })
		j.Walk.Skips = func(input int) bool { return shares[input].n == 0 && input != first }
	}
	err = j.Walk.Rows(ctx, func(tables []*model.Table, number, count int) error {
		if inputs == 0 && count > 1 {
			if err := j.settleTypes(ctx, w, tables[0], number); err != nil {
				return err
			}
		}
		input, inputs = number, count
		first, n, err := j.rowsOf(tables[0], shares, input)
		if err != nil {
			return err
		}
		return w.AppendRows(ctx, (*formats.Table)(tables[0]), first, n)
	})
	if err != nil {
		return err
	}
	return w.Close()
}

// A meter reports progress by the bytes that pass through it.
type meter struct {
	io.Writer
	written, expected float64
	progress          func(fraction float64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.written += float64(len(p))
	m.progress(min(m.written/m.expected, 1))
	return m.Writer.Write(p)
}

// expectedSize is a guess, good enough for a progress bar.
func expectedSize(tables []*model.Table) float64 {
	size := 1.0
	for _, t := range tables {
		for _, c := range t.Values() {
			width := max(c.Type.Chars, 8)
			if c.Type.Number != nil {
				width = c.Type.Number.Size()
			}
			size += float64(width*c.Type.Cell()) * float64(t.Rows())
		}
	}
	return size
}
