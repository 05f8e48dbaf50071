package formats

import (
	"context"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/model"
)

// An Option narrows what [Dataset.Select] takes.
type Option func(*config)

type config struct{ model.Selection }

// WithGroup looks names up in a group of the file, such as "gt1l/heights", and
// chooses the default arrays there.
func WithGroup(path string) Option { return func(c *config) { c.Group = path } }

// WithVars takes the named arrays, which must share their dimensions.
func WithVars(names ...string) Option { return func(c *config) { c.Vars = names } }

// WithColumns takes only the named columns of a table, in that order.
func WithColumns(names ...string) Option { return func(c *config) { c.Columns = names } }

// WithSlice chooses by index, as [Array.Slice] does.
func WithSlice(text string) Option { return func(c *config) { c.Slice = text } }

// WithSel chooses by coordinate, as [Array.Sel] does, within any slice.
func WithSel(text string) Option { return func(c *config) { c.Sel = text } }

// WithRaw keeps stored values, as [Array.Raw] does, in the coordinates too.
func WithRaw() Option { return func(c *config) { c.Raw = true } }

// WithoutAttrs sets attributes aside, as [Array.WithoutAttrs] does, in the
// coordinates too.
func WithoutAttrs(names ...string) Option { return func(c *config) { c.IgnoreAttrs = names } }

// Select returns a table of the dataset. Without [WithVars] it takes the
// format's natural choice, or else the group of arrays with equal dimensions
// that has the most values, and names the rest in [Table.Notes].
func (d *Dataset) Select(ctx context.Context, opts ...Option) (*Table, error) {
	var c config
	for _, opt := range opts {
		opt(&c)
	}
	t, err := d.model().Select(ctx, c.Selection)
	return (*Table)(t), err
}

// A Table has a row for each element, in C order, of arrays that share their
// dimensions. Its columns are the dimensions, then any auxiliary coordinates,
// then the arrays. A list of records has only its own columns.
type Table model.Table

func (t *Table) model() *model.Table { return (*model.Table)(t) }

// Rows returns the number of rows.
func (t *Table) Rows() int64 { return t.model().Rows() }

// Columns names the columns. No two names are the same.
func (t *Table) Columns() []string {
	var names []string
	for _, c := range t.model().Columns() {
		names = append(names, c.Name)
	}
	return names
}

// Column returns the array behind a column. That of a coordinate has each of
// its values once, not once for every row.
func (t *Table) Column(name string) (*Array, error) {
	c, err := t.model().Column(name)
	if err != nil {
		return nil, err
	}
	return (*Array)(c.Array), nil
}

// Notes returns what a user may not expect: variables that were left out, a
// nearest value that was taken, times that stay numbers.
func (t *Table) Notes() []string { return t.model().Notes() }

// WriteBin writes a table's bare values, without coordinates, in C order and
// in the given representation. Several columns make records without padding.
// Text keeps its stored bytes and width. A null is written as NaN, or in a
// timestamp or duration as the least int64; in any other type it is an
// [ErrValue], as is a column of lists.
func WriteBin(ctx context.Context, w io.Writer, t *Table, rep datatype.Rep) error {
	return records.WriteBin(ctx, w, t.model(), rep)
}
