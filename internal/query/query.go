// Package query carries out all that a user asks of one file or many, in order:
// the selection in each input, the join, the condition, and the reduction.
package query

import (
	"context"
	"errors"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/query/join"
	"github.com/dtio/dtio/internal/query/reduce"
	"github.com/dtio/dtio/internal/query/where"
)

// A Query says what to make of some inputs. The zero Query takes their natural choice.
type Query struct {
	model.Selection
	Where  string
	Reduce reduce.Options
	// Gridded allows several tables, for an output whose variables may differ in
	// their dimensions. Otherwise the result is one.
	Gridded bool
	// Apart allows several tables too, for a reader that takes each variable on its own.
	Apart bool
}

// A prepared query has its condition parsed.
type prepared struct {
	Query
	request   join.Request
	condition *where.Condition // or nil
	// unparsed is why there is no condition. It is reported with a table's columns.
	unparsed error
}

func (q Query) prepare() (*prepared, error) {
	p := &prepared{Query: q, request: join.Request{Selection: q.Selection, Gridded: q.Gridded, Apart: q.Apart}}
	if strings.TrimSpace(q.Where) != "" {
		p.condition, p.unparsed = where.Parse(q.Where)
	}
	if _, hasPlace := errors.AsType[*where.Error](p.unparsed); p.unparsed != nil && !hasPlace {
		return nil, p.unparsed
	}
	if p.condition != nil {
		p.request.Names = p.condition.Names()
	}
	if q.Reduce.Weight != "" && q.Reduce.Weight != reduce.ByArea {
		p.request.Names = append(p.request.Names, q.Reduce.Weight)
	}
	return p, q.Reduce.Check()
}

// Of returns the tables that the query makes of a dataset, which may be one of
// many files. They are closed with it.
func (q Query) Of(ctx context.Context, ds *model.Dataset) ([]*model.Table, error) {
	if inputs := ds.Header().Inputs; inputs != nil {
		tables, err := q.Joined(ctx, *inputs)
		if err == nil {
			ds.OnClose(tables[0].Dataset())
		}
		return tables, err
	}
	p, err := q.prepare()
	if err != nil {
		return nil, err
	}
	return p.of(ctx, ds)
}

func (p *prepared) of(ctx context.Context, ds *model.Dataset) ([]*model.Table, error) {
	tables, err := p.request.Tables(ctx, ds)
	if err != nil {
		return nil, err
	}
	return p.finish(ctx, tables)
}

// Joined returns the tables that the query makes of all the inputs together. The
// caller must close the dataset of the first.
func (q Query) Joined(ctx context.Context, inputs model.Inputs) ([]*model.Table, error) {
	p, err := q.prepare()
	if err != nil {
		return nil, err
	}
	joined, err := join.Join(ctx, inputs, p.request)
	if err != nil {
		return nil, err
	}
	ds := joined[0].Dataset()
	tables, err := p.finish(ctx, joined)
	if err != nil {
		ds.Close()
	}
	return tables, err
}

func (p *prepared) finish(ctx context.Context, tables []*model.Table) ([]*model.Table, error) {
	if p.unparsed != nil {
		return nil, where.ListColumns(p.unparsed, tables[0])
	}
	if p.condition != nil {
		if err := p.filter(tables); err != nil {
			return nil, err
		}
	}
	return reduce.Apply(ctx, tables, p.Reduce)
}

// filter applies the condition to each table that has its columns, as one must.
func (p *prepared) filter(tables []*model.Table) error {
	var refusals []error
	var untested []string
	for i, t := range tables {
		filtered, err := p.condition.Apply(t)
		switch {
		case err == nil:
			tables[i] = filtered
		case errors.Is(err, errkind.ErrSelection):
			refusals, untested = append(refusals, err), append(untested, t.ValueNames())
		default:
			return err
		}
	}
	if len(refusals) == len(tables) {
		return refusals[0]
	}
	if len(untested) > 0 {
		tables[0] = tables[0].WithNote("the condition does not apply to " + strings.Join(untested, ", ") + ", since its columns lie along other dimensions")
	}
	return nil
}
