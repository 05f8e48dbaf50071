package convert

import (
	"cmp"
	"context"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/arrowio"
	"github.com/dtio/dtio/formats/netcdf"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/model"
)

// A Job is one conversion.
type Job struct {
	Format Format
	// Inputs has one name, or for a table format any number.
	Inputs []string
	// WithTable opens an input, and calls use on the table that it selects.
	WithTable func(name string, use func(*model.Table) error) error
	// WithTables is WithTable for a gridded format, whose variables may differ in their dimensions.
	WithTables func(name string, use func([]*model.Table) error) error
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
	switch {
	case j.Format.IsTable():
		err = j.writeTables(ctx, w)
	case j.Format.IsGridded():
		err = j.WithTables(j.Inputs[0], func(tables []*model.Table) error { return j.writeNetCDF(ctx, w, tables) })
	default:
		err = j.WithTable(j.Inputs[0], func(t *model.Table) error {
			return j.Format.writeArrays(ctx, j.Format.withRewrites(&meter{w, 0, expectedSize(t), j.Progress}, out), (*formats.Table)(t), j.Rep)
		})
	}
	return cmp.Or(err, w.Close())
}

func (j Job) writeNetCDF(ctx context.Context, w io.Writer, tables []*model.Table) error {
	m, exported := &meter{Writer: w, progress: j.Progress}, make([]*formats.Table, len(tables))
	for i, t := range tables {
		exported[i], m.expected = (*formats.Table)(t), m.expected+expectedSize(t)
	}
	return netcdf.WriteAll(ctx, m, exported)
}

func (j Job) writeTables(ctx context.Context, out io.Writer) error {
	finished := 0
	progress := arrowio.WithProgress(func(done, total int64) {
		j.Progress((float64(finished) + float64(done)/float64(max(total, 1))) / float64(len(j.Inputs)))
	})
	opts := append([]arrowio.Option{progress, arrowio.WithCompression(j.Format.Compression)}, j.TableOptions...)
	w, err := arrowio.NewWriter(out, arrowio.Format(j.Format.Name), opts...)
	if err != nil {
		return err
	}
	shares, err := j.shares()
	if err != nil {
		return err
	}
	begun := false
	add := func(t *model.Table) error {
		if !begun {
			if err := j.settleTypes(w, t); err != nil {
				return err
			}
		}
		begun = true
		first, n, err := j.rowsOf(t, shares, finished)
		if err != nil {
			return err
		}
		return w.AppendRows(ctx, (*formats.Table)(t), first, n)
	}
	for i, name := range j.Inputs {
		// Every part takes its columns from the first table, even if it has none of its rows.
		if shares == nil || shares[i].n > 0 || !begun {
			if err := j.WithTable(name, add); err != nil {
				return err
			}
		}
		finished++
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
func expectedSize(t *model.Table) float64 {
	var row int64
	for _, c := range t.Values() {
		width := max(c.Type.Chars, 8)
		if c.Type.Number != nil {
			width = c.Type.Number.Size()
		}
		row += width * c.Type.Cell()
	}
	return max(float64(row)*float64(t.Rows()), 1)
}
