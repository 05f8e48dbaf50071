package dtio

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
)

// OpenMany opens files as one dataset, such as a year of daily files:
//
//	names, err := filepath.Glob("sst_*.nc")
//	ds, err := dtio.OpenMany(ctx, names)
//	table, err := ds.Select(ctx, formats.WithVars("sst"), formats.WithSel("lat=10,lon=200"))
//
// The dataset's names and attributes are those of the first file. Its Select and
// Array survey all the files, and join what they choose: along the unlimited
// dimension, else the time, else a table's rows, and in the order of that
// dimension's coordinates. A file in which the selection is empty is passed over.
// Only a few files are open at any time, and one or two more for each selection until
// the dataset is closed.
func OpenMany(ctx context.Context, names []string, opts ...Option) (*Dataset, error) {
	if len(names) == 0 {
		return nil, errkind.Errorf(errkind.ErrNotFound, "there are no files to open")
	}
	inputs := newConfig(opts).many
	inputs.Names = slices.Clone(names)
	if inputs.Sort != model.SortGiven {
		slices.Sort(inputs.Names)
	}
	if inputs.Open == nil {
		inputs.Open = opener(func(ctx context.Context, name string) (*Dataset, error) { return OpenContext(ctx, name, opts...) })
	}
	first, err := inputs.Open(ctx, inputs.Names[0])
	if err != nil {
		return nil, err
	}
	return (*Dataset)(first.StandingFor(inputs)), nil
}

// WithJoin names the dimension along which [OpenMany] joins the files. A name that
// they lack makes a new first dimension, with one index for each.
func WithJoin(dim string) Option { return func(c *config) { c.many.Dim = dim } }

// A Sort is an order in which [OpenMany] joins files.
type Sort uint8

// The orders. Without one it is SortCoordinate if there are coordinates, and else SortName.
const (
	SortCoordinate Sort = iota + 1 // by the coordinates along the joined dimension
	SortName                       // by the files' names
	SortGiven                      // as the names are given
)

var sorts = map[Sort]model.Sort{SortCoordinate: model.SortCoordinate, SortName: model.SortName, SortGiven: model.SortGiven}

// WithSort chooses the order in which [OpenMany] joins the files.
func WithSort(order Sort) Option { return func(c *config) { c.many.Sort = sorts[order] } }

// WithOpener has [OpenMany] open each file by another function than [OpenContext],
// as Parquet files need. It is called from several goroutines at once, and again
// for a file that has been closed.
func WithOpener(open func(ctx context.Context, name string) (*Dataset, error)) Option {
	return func(c *config) { c.many.Open = opener(open) }
}

func opener(open func(context.Context, string) (*Dataset, error)) func(context.Context, string) (*model.Dataset, error) {
	if open == nil {
		return nil
	}
	return func(ctx context.Context, name string) (*model.Dataset, error) {
		ds, err := open(ctx, name)
		return (*model.Dataset)(ds), err
	}
}
