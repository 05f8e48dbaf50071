package formats

import (
	"context"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/format/records"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query"
	"github.com/dtio/dtio/internal/query/reduce"
	"github.com/dtio/dtio/internal/value"
)

// An Option narrows what [Dataset.Select] takes.
type Option func(*config)

type config struct {
	model.Selection
	where     string
	reduction reduce.Options
}

// WithGroup looks names up in a group of the file, such as "gt1l/heights", and
// chooses the default arrays there.
func WithGroup(path string) Option { return func(c *config) { c.Group = path } }

// WithVars takes the named arrays, which for [Dataset.Select] must share their
// dimensions. A name that no array has may be a pattern, such as "*" or "u?".
func WithVars(names ...string) Option { return func(c *config) { c.Vars = names } }

// WithColumns takes only the named columns of a table, in that order. A name that
// no column has may be a pattern, such as "FLUX_*".
func WithColumns(names ...string) Option { return func(c *config) { c.Columns = names } }

// WithCoords treats the named arrays as coordinates of the others, such as the
// wavelengths of a flux. Dimensions without names are matched by their lengths;
// where that is ambiguous, "wave=dim_1" says which is meant.
func WithCoords(names ...string) Option { return func(c *config) { c.Coords = names } }

// Times is the form that times take in a table.
type Times uint8

// The forms of time.
const (
	// TimesUTC gives timestamps in UTC, and leaves numbers in a model's calendar. It is the default.
	TimesUTC = Times(value.TimesUTC)
	// TimesNaive gives the same timestamps without a zone.
	TimesNaive = Times(value.TimesNaive)
	// TimesText gives ISO 8601 without a zone, in the file's own calendar: "2001-02-30T12:00:00".
	TimesText = Times(value.TimesText)
)

// WithTimes chooses the form of times. NetCDF and Zarr output keep numbers all the same.
func WithTimes(form Times) Option { return func(c *config) { c.Times = value.TimeForm(form) } }

// WithSlice chooses by index, as [Array.Slice] does.
func WithSlice(text string) Option { return func(c *config) { c.Slice = text } }

// WithSel chooses by coordinate, as [Array.Sel] does, within any slice.
func WithSel(text string) Option { return func(c *config) { c.Sel = text } }

// WithAround chooses a circle on the sky, as [Array.Around] does, within any
// slice and any choice by coordinate.
func WithAround(ra, dec, radius float64) Option {
	return func(c *config) { c.Around = &wcs.Cone{RA: ra, Dec: dec, Radius: radius} }
}

// WithWorld adds a column for each world coordinate of a FITS image, such as ra,
// dec and freq. [Array.Coordinate] gives one of them alone.
func WithWorld() Option { return func(c *config) { c.World = true } }

// WithWhere keeps the rows for which a condition in SQL's syntax is true, such as
// "ENERGY > 1 and CLASS = 'bll'". It may name any column, and any array along the
// table's dimensions. A writer of arrays keeps the grid, and makes the other values missing.
func WithWhere(condition string) Option { return func(c *config) { c.where = condition } }

func withReduction(method reduce.Method, dims []string) Option {
	return func(c *config) { c.reduction.Method, c.reduction.Dims = method, dims }
}

// WithMean takes the mean along the named dimensions, which the table then lacks.
// It skips missing values and NaNs, and is missing where nothing is left. Of this
// and the next three options, the last one that is given counts.
func WithMean(dims ...string) Option { return withReduction(reduce.Mean, dims) }

// WithSum is [WithMean] for the sum, which is exact for integers.
func WithSum(dims ...string) Option { return withReduction(reduce.Sum, dims) }

// WithMin is [WithMean] for the least value.
func WithMin(dims ...string) Option { return withReduction(reduce.Min, dims) }

// WithMax is [WithMean] for the greatest value.
func WithMax(dims ...string) Option { return withReduction(reduce.Max, dims) }

// WithBy reduces the time by period: "year", "month" (from 1 to 12, over all years),
// "year-month" or "day".
func WithBy(period string) Option { return func(c *config) { c.reduction.By = period } }

// WithWeight weighs a mean or a sum by the named array, or with "area" by the
// cosine of the latitude.
func WithWeight(name string) Option { return func(c *config) { c.reduction.Weight = name } }

// WithRaw keeps stored values, as [Array.Raw] does, in the coordinates too.
func WithRaw() Option { return func(c *config) { c.Raw = true } }

// WithoutAttrs sets attributes aside, as [Array.WithoutAttrs] does, in the
// coordinates too.
func WithoutAttrs(names ...string) Option { return func(c *config) { c.IgnoreAttrs = names } }

// Select returns a table of the dataset. Without [WithVars] it takes the
// format's natural choice, or else the group of arrays with equal dimensions
// that has the most values, and names the rest in [Table.Notes].
func (d *Dataset) Select(ctx context.Context, opts ...Option) (*Table, error) {
	tables, err := d.selectTables(ctx, false, opts)
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

// SelectAll is [Dataset.Select] for arrays whose dimensions differ, which NetCDF
// and Zarr can hold together. It returns a table for each set of dimensions, and
// cuts each along those that it has.
func (d *Dataset) SelectAll(ctx context.Context, opts ...Option) ([]*Table, error) {
	return d.selectTables(ctx, true, opts)
}

func (d *Dataset) selectTables(ctx context.Context, gridded bool, opts []Option) ([]*Table, error) {
	var c config
	for _, opt := range opts {
		opt(&c)
	}
	found, err := query.Query{Selection: c.Selection, Where: c.where, Reduce: c.reduction, Gridded: gridded}.Of(ctx, d.model())
	if err != nil {
		return nil, err
	}
	tables := make([]*Table, len(found))
	for i, t := range found {
		tables[i] = (*Table)(t)
	}
	return tables, nil
}

// A Table has a row for each element, in C order, of arrays that share their
// dimensions. Its columns are the dimensions, then any auxiliary coordinates,
// then the arrays. A list of records has only its own columns.
type Table model.Table

func (t *Table) model() *model.Table { return (*model.Table)(t) }

// Rows returns the number of rows, with those that [WithWhere] drops.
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
// its values once, not once for every row. Values in the rows that [WithWhere]
// drops are missing.
func (t *Table) Column(name string) (*Array, error) {
	masked, err := t.model().Masked()
	if err != nil {
		return nil, err
	}
	c, err := masked.Column(name)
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
// Text keeps its stored bytes and width, and strings whose lengths vary are
// padded with NULs to the longest. A null is written as NaN, or in a
// timestamp or duration as the least int64; in any other type it is an
// [ErrValue], as is a column of lists.
func WriteBin(ctx context.Context, w io.Writer, t *Table, rep datatype.Rep) error {
	return records.WriteBin(ctx, w, t.model(), rep)
}
