package plot

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/coord/wcs"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/model"
)

// lines shows columns along their one long dimension.
func (p *plan) lines(ctx context.Context, columns []*model.Column) (figure, error) {
	dims := columns[0].Array.Dims()
	columns = slices.DeleteFunc(columns, func(c *model.Column) bool { return !slices.Equal(c.Array.Dims(), dims) })
	s, err := p.sample(ctx, columns[0])
	if err != nil {
		return nil, err
	}
	// The first of several columns of a table is often what the others depend on.
	if first := p.table.Values()[0]; p.table.IsRecords() && len(columns) > 1 && isSeries(first) && isSeries(columns[0]) {
		xs, err := s.read(ctx, first)
		if err != nil {
			return nil, err
		}
		if monotonic(xs) && !shareAxis(first, columns[1]) || first.Array.Dates() != nil {
			return p.against(ctx, first, slices.DeleteFunc(columns, func(c *model.Column) bool { return c == first }))
		}
	}
	p.noteLeftOut(columns, len(columns))
	axes, err := s.axes(ctx)
	if err != nil {
		return nil, err
	}
	p.noteRefusedWorld(s, axes)
	return p.sampledLines(ctx, s, axes[0].Axis, columns, titleOf(columns))
}

// against shows columns against another: as lines if that runs one way, and else as
// dots or, where those would crowd, as their density.
func (p *plan) against(ctx context.Context, xColumn *model.Column, columns []*model.Column) (figure, error) {
	if _, err := p.longDims(columns[0]); err != nil {
		return nil, err
	}
	used := len(columns)
	if xColumn.Role == model.RoleValue {
		used++
	}
	p.noteLeftOut(columns, used)
	rows, err := readRows(ctx, p.table.Scan(append([]*model.Column{xColumn}, columns...), model.ScanOptions{}), p.table.Rows(), lineSamples+1)
	if err != nil {
		return nil, err
	}
	x := Axis{Quantity: quantityOf(xColumn.Array), Values: rows[0], Reversed: isRightAscension(xColumn, columns[0])}
	title, isAll := p.titleAgainst(xColumn, columns), len(x.Values) <= lineSamples
	if len(x.Values) > 1 && monotonic(x.Values) || !isAll && len(columns) > 1 {
		s, err := p.sample(ctx, xColumn)
		if err != nil {
			return nil, err
		}
		x.Values, err = readReals(ctx, s.array)
		if err != nil {
			return nil, err
		}
		if isAll || monotonic(x.Values) || len(columns) > 1 {
			return p.sampledLines(ctx, s, x, columns, title)
		}
	}
	if len(columns) > 1 {
		return p.figureOfLines(ctx, x, columns, rows[1:], title)
	}
	_, wanted, err := p.valueAxis(columns)
	if err != nil {
		return nil, err
	}
	if !isAll || isCrowded(x.Values, p.scaled(slices.Clone(rows[1])), wanted) {
		return p.density(ctx, x, xColumn, columns[0])
	}
	return p.figureOfLines(ctx, x, columns, rows[1:], title)
}

func (p *plan) titleAgainst(x *model.Column, columns []*model.Column) string {
	switch {
	case x.Role != model.RoleValue:
		return titleOf(columns)
	case len(columns) == 1:
		return columns[0].Array.Name() + " against " + x.Array.Name()
	}
	return titleOf(columns) + " against " + x.Array.Name()
}

// isRightAscension reports whether two columns are positions in the sky, in that order.
func isRightAscension(x, y *model.Column) bool {
	pair, _, err := wcs.FindPositions([]wcs.Column{{Name: x.Name, IsNumber: true}, {Name: y.Name, IsNumber: true}}, nil)
	return err == nil && pair[0] == 0
}

func (p *plan) sampledLines(ctx context.Context, s *sample, x Axis, columns []*model.Column, title string) (figure, error) {
	var series [][]float64
	for _, c := range columns {
		values, err := s.read(ctx, c)
		if err != nil {
			return nil, err
		}
		series = append(series, values)
	}
	return p.figureOfLines(ctx, x, columns, series, title, s.remarks()...)
}

// figureOfLines puts the values of each column in the panel for its unit.
func (p *plan) figureOfLines(ctx context.Context, x Axis, columns []*model.Column, values [][]float64, title string, remarks ...string) (figure, error) {
	l := Lines{X: x, Scatter: !monotonic(x.Values)}
	var (
		members [][]*model.Column // of each panel
		found   tally
	)
	for i, c := range columns {
		at := slices.IndexFunc(members, func(others []*model.Column) bool { return shareAxis(others[0], c) })
		if at < 0 {
			at, members, l.Panels = len(members), append(members, nil), append(l.Panels, Panel{})
		}
		members[at] = append(members[at], c)
		series := Series{display.Escape(c.Name), seriesColours[i], p.scaled(values[i])}
		l.Panels[at].Series = append(l.Panels[at].Series, series)
		found.add(tallyOf(series.Values, Range{}))
	}
	var err error
	for i := range l.Panels {
		l.Panels[i].Quantity, l.Panels[i].Range, err = p.valueAxis(members[i])
		if err != nil {
			return nil, err
		}
	}
	if err := p.checkValues(found); err != nil {
		return nil, err
	}
	l.Titles, err = p.titles(ctx, title, remarks...)
	return l, err
}

// readRows returns the [reals] of each column in the first rows that a scan keeps,
// up to a limit, and closes the scan.
func readRows(ctx context.Context, scan *model.Scan, rows, limit int64) ([][]float64, error) {
	defer scan.Close()
	var (
		batch model.Batch
		part  []float64
	)
	columns := scan.Columns()
	values, step := make([][]float64, len(columns)), model.BatchRows(columns, pieceBytes)
	for first := int64(0); first < rows && int64(len(values[0])) < limit; first += step {
		if err := scan.ReadBatch(ctx, &batch, first, min(step, rows-first)); err != nil {
			return nil, err
		}
		for i, c := range columns {
			part = reals(c.Array, &batch.Values[i], part)
			values[i] = append(values[i], part[:min(int64(len(part)), limit-int64(len(values[i])))]...)
		}
	}
	return values, nil
}
