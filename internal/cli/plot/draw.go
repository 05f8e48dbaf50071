// Package plot draws a selection as a heat map, lines, points or a histogram.
//
// [Draw] works in two steps. A plan reads the table and chooses a figure:
// a [HeatMap], [Lines] or a [Histogram]. A figure knows no table, and only renders.
// Maps and lines are sampled, while densities and histograms count every row.
package plot

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// Options are the user's wishes for a picture.
type Options struct {
	Title string
	// Range and Log apply to the values: the colours of a map, the vertical axis of
	// lines and points, or the bins of a histogram.
	Range Range
	Log   bool
	// ColourMap, unless it is zero, is that of a map or a density.
	ColourMap ColourMap
	Histogram bool
	// Named says that the user chose the columns of a table, which are then all drawn.
	Named bool
	// Paired draws the second of two one-dimensional columns against the first.
	Paired bool
	// Note receives remarks for the user.
	Note func(text string)
}

// Draw returns the picture of a table. Rows that its filter drops are left out of
// records, and are missing in a grid.
func Draw(ctx context.Context, t *model.Table, o Options) (*image.RGBA, error) {
	f, err := choose(ctx, t, o)
	if err != nil {
		return nil, err
	}
	return f.Draw()
}

// A figure is a picture that is ready to be rendered.
type figure interface {
	Draw() (*image.RGBA, error)
}

// A plan is a table on its way to a figure.
type plan struct {
	table *model.Table
	Options
}

func choose(ctx context.Context, t *model.Table, o Options) (figure, error) {
	p := &plan{t.WithTimes(value.TimesUTC), o}
	if err := p.table.Check(); err != nil { // a sample could step over the end of a cut file
		return nil, err
	}
	values := p.table.Values()
	if x := p.horizontal(); x != nil && !o.Histogram {
		others := slices.DeleteFunc(slices.Clone(values), func(c *model.Column) bool { return c == x || !isSeries(c) })
		if len(others) > 0 {
			return p.against(ctx, x, p.subjects(others))
		}
	}
	columns := p.subjects(values)
	if len(columns) == 0 {
		return nil, p.refuse("%q holds %s values, and only real numbers and times can be drawn", values[0].Name, values[0].Type)
	}
	if o.Histogram {
		return p.histogram(ctx, columns)
	}
	long, err := p.longDims(columns[0])
	if err != nil {
		return nil, err
	}
	if len(long) == 2 {
		return p.heatMap(ctx, columns[0])
	}
	return p.lines(ctx, columns)
}

// horizontal returns the column that the user wants the others drawn against, or nil.
func (p *plan) horizontal() *model.Column {
	if len(longAmong(p.table.Dims())) > 1 {
		return nil
	}
	for _, c := range p.table.Given() {
		if isSeries(c) && c.Array.Len() == p.table.Rows() {
			return c
		}
	}
	if values := p.table.Values(); p.Paired && len(values) == 2 && isSeries(values[0]) {
		return values[0]
	}
	return nil
}

// subjects returns those of some columns that a picture is about. Coordinates
// seldom are, so they count only if there is nothing else.
func (p *plan) subjects(columns []*model.Column) []*model.Column {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *model.Column) bool { return !isReal(c) })
	drop := func(unwanted func(*model.Column) bool) {
		if rest := slices.DeleteFunc(slices.Clone(columns), unwanted); len(rest) > 0 {
			columns = rest
		}
	}
	drop(func(c *model.Column) bool { return c.Array.Dates() != nil })
	given := p.table.Given()
	drop(func(c *model.Column) bool { return slices.Contains(given, c) })
	if p.table.IsRecords() && !p.Named {
		return columns[:min(len(columns), 1)]
	}
	if p.table.IsRecords() {
		drop(func(c *model.Column) bool {
			return c.Array.Measures() == cf.Latitude || c.Array.Measures() == cf.Longitude
		})
	}
	return columns[:min(len(columns), len(seriesColours))]
}

// noteLeftOut says which columns are drawn, unless the picture uses all the values.
func (p *plan) noteLeftOut(drawn []*model.Column, used int) {
	all := len(p.table.Values())
	switch {
	case used >= all:
	case len(drawn) == 1:
		p.Note(fmt.Sprintf("drew %s, one of %d; --var or --columns chooses another", drawn[0].Name, all))
	default:
		p.Note(fmt.Sprintf("drew %s, which are %d of %d; --var or --columns chooses others", display.Names(namesOf(drawn)), len(drawn), all))
	}
}

// valueAxis returns what some columns measure, and the range that the user wants or
// else zero, both for values that are [plan.scaled].
func (p *plan) valueAxis(columns []*model.Column) (Quantity, Range, error) {
	q, wanted := quantityOf(columns[0].Array), p.Range
	if len(columns) > 1 {
		q.Label = withUnit("value", unitOf(columns[0].Array))
		if q.Scale == Index && slices.ContainsFunc(columns, func(c *model.Column) bool { return quantityOf(c.Array).Scale != Index }) {
			q.Scale = Number
		}
	}
	if dates := columns[0].Type.Calendar; dates != nil && wanted != (Range{}) {
		wanted = Range{secondsOf(dates, wanted.Low), secondsOf(dates, wanted.High)}
	}
	if !p.Log {
		return q, wanted, nil
	}
	if q.Scale == Time {
		return q, wanted, p.refuse("%q holds times, which have no logarithm", columns[0].Name)
	}
	q.Label, q.Scale = q.Label+", log scale", Logarithm
	if wanted != (Range{}) {
		if wanted.Low <= 0 {
			return q, wanted, p.refuse("a log scale cannot start at %v: its range must be above zero", wanted.Low)
		}
		wanted = Range{math.Log10(wanted.Low), math.Log10(wanted.High)}.widened()
	}
	return q, wanted, nil
}

// scaled puts values on the scale that the user wants, in place. On a log scale,
// zero and less lie below every range.
func (p *plan) scaled(values []float64) []float64 {
	if p.Log {
		for i, v := range values {
			values[i] = math.Log10(max(v, 0))
		}
	}
	return values
}

// checkValues tells the user of values that the picture cannot show.
func (p *plan) checkValues(t tally) error {
	hasFinite := t.shown+t.outside > 0
	switch {
	case p.Log && t.below > 0 && !hasFinite:
		return p.refuse("no value is above zero, so a log scale can show none")
	case p.Log && t.below > 0:
		p.Note("zero or less, and so below the log scale: " + display.Count(t.below, "value"))
	case !hasFinite && t.missing+t.below+t.above == 0:
		p.Note("there are no values to draw")
	case !hasFinite:
		p.Note("every value in the picture is missing or infinite")
	}
	return nil
}

func (p *plan) refuse(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrSelection, "%s: %s", p.table.Dataset().Header().Name, fmt.Sprintf(format, args...))
}

func isReal(c *model.Column) bool { return c.Type.Number != nil && !value.IsComplex(c.Type.Number) }

// isSeries reports whether a column has one real number in each row.
func isSeries(c *model.Column) bool { return isReal(c) && len(c.Type.Shape) == 0 }

// shareAxis reports whether two columns can be read off one axis.
func shareAxis(a, b *model.Column) bool { return unitOf(a.Array) == unitOf(b.Array) }
