package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A Visit takes the tables of an input that has a number among so many, while it
// is open. It may return [ErrEnough].
type Visit func(tables []*model.Table, input, inputs int) error

// ErrEnough ends a walk through the inputs, without an error.
var ErrEnough = errors.New("no more inputs are wanted")

// A Walk hands what a query makes of some inputs to a visitor.
type Walk struct {
	Query
	Inputs model.Inputs
	// Note, unless nil, gets what the user should know.
	Note func(text string)
	// Skips, unless nil, says which inputs are not to be opened, where they come in turn.
	Skips func(input int) bool
	// Idle says that the visitor reads no values, so that none are read ahead for it.
	Idle bool
}

// Joins reports whether even rows need the inputs as one dataset.
func (w Walk) Joins() bool { return w.Inputs.AsksForJoin() || w.Reduce.Method != "" }

// Together visits the inputs once, as one dataset.
func (w Walk) Together(ctx context.Context, visit Visit) error {
	if len(w.Inputs.Names) == 1 && !w.Inputs.AsksForJoin() {
		return w.inTurn(ctx, visit)
	}
	tables, err := w.Joined(ctx, w.Inputs)
	if err != nil {
		return err
	}
	return ignoreEnough(w.use(tables[0].Dataset(), tables, func() error { return visit(tables, 0, 1) }))
}

// Rows visits the inputs for output that is rows. Unless the query asks for a join
// or a reduction, that is each input's in turn, even if their grids differ.
func (w Walk) Rows(ctx context.Context, visit Visit) error {
	if w.Joins() {
		return w.Together(ctx, visit)
	}
	err := w.inTurn(ctx, visit)
	if len(w.Inputs.Names) == 1 || !errors.Is(err, errkind.ErrEmpty) {
		return err
	}
	// A single value may lie between two inputs, and a join knows the range of all.
	visited := false
	joinErr := w.Together(ctx, func(tables []*model.Table, input, inputs int) error {
		visited = true
		return visit(tables, input, inputs)
	})
	if visited || errors.Is(joinErr, errkind.ErrEmpty) {
		return joinErr
	}
	return err
}

func ignoreEnough(err error) error {
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return err
}

func (w Walk) note(texts ...string) {
	for _, text := range texts {
		if w.Note != nil {
			w.Note(text)
		}
	}
}

// use runs a task on the tables of a dataset, and closes that.
func (w Walk) use(ds *model.Dataset, tables []*model.Table, task func() error) error {
	for _, t := range tables {
		w.note(t.Notes()...)
	}
	err := ds.Outcome(task())
	ds.Close()
	w.note(ds.ReadNotes()...)
	return err
}

// A fetched input is open, with the query applied.
type fetched struct {
	dataset *model.Dataset // nil after an error
	tables  []*model.Table
	times   *span // or nil
	err     error
}

// InTurn visits those inputs, one after the other, in which the selection is not empty.
func (w Walk) InTurn(ctx context.Context, visit Visit) error {
	if err := w.inTurn(ctx, visit); !errors.Is(err, errkind.ErrEmpty) {
		return err
	}
	return nil
}

// inTurn visits the inputs one after the other, while it opens the next few. It
// passes over those in which the selection is empty, unless it is so in all.
func (w Walk) inTurn(ctx context.Context, visit Visit) error {
	p, err := w.prepare()
	if err != nil {
		return err
	}
	var (
		empty          error
		visited, noted bool
		last           *fetched
	)
	for input, f := range w.ahead(ctx, p) {
		if errors.Is(f.err, errkind.ErrEmpty) {
			empty = cmp.Or(empty, f.err)
			continue
		}
		if f.err != nil {
			return f.err
		}
		if last != nil && !noted && last.times.isFollowedBackwardsBy(f.times) {
			w.note(fmt.Sprintf("%s runs backwards from %s to %s, since inputs are appended in name order; --sort coordinate puts it in order",
				f.times.name, last.dataset.Header().Name, f.dataset.Header().Name))
			noted = true
		}
		if err := w.use(f.dataset, f.tables, func() error { return visit(f.tables, input, len(w.Inputs.Names)) }); err != nil {
			return ignoreEnough(err)
		}
		visited, last = true, f
	}
	if !visited {
		return empty
	}
	return nil
}

// ahead yields the inputs in order, and closes those that are never taken.
func (w Walk) ahead(ctx context.Context, p *prepared) iter.Seq2[int, *fetched] {
	return func(yield func(int, *fetched) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var pending []func() *fetched
		defer func() {
			cancel()
			for _, wait := range pending {
				if f := wait(); f.dataset != nil {
					f.dataset.Close()
				}
			}
		}()
		inputs, reach, farthest := w.unskipped(), 1, 2*w.Inputs.AtOnce()
		for i, input := range inputs {
			for next := i + len(pending); next < min(i+reach, len(inputs)); next++ {
				fetch := sync.OnceValue(func() *fetched { return w.fetch(ctx, p, w.Inputs.Names[inputs[next]]) })
				go fetch()
				pending = append(pending, fetch)
			}
			f := pending[0]()
			pending = pending[1:]
			if !yield(input, f) {
				return
			}
			reach = min(2*reach, farthest) // a reader of a few rows opens few files
		}
	}
}

func (w Walk) unskipped() (inputs []int) {
	for input := range w.Inputs.Names {
		if w.Skips == nil || !w.Skips(input) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// smallTable bytes of values are read as their input is opened.
const smallTable = 256 << 10

func (w Walk) fetch(ctx context.Context, p *prepared, name string) *fetched {
	ds, err := w.Inputs.Open(ctx, name)
	if err != nil {
		return &fetched{err: err}
	}
	f := &fetched{dataset: ds}
	f.tables, f.err = p.of(ctx, ds)
	if f.err == nil && len(w.Inputs.Names) > 1 && !w.Idle {
		if t := f.tables[0]; t.Rows() <= t.BatchRows(smallTable) {
			f.tables[0], f.err = t.Preloaded(ctx)
		}
		if f.err == nil {
			f.times = timesOf(ctx, f.tables[0])
		}
	}
	if f.err != nil {
		f.dataset, f.err = nil, ds.Outcome(f.err)
		ds.Close()
	}
	return f
}

// A span is the first and the last time of an input.
type span struct {
	name        string
	first, last calendar.Instant
}

func (s *span) isFollowedBackwardsBy(next *span) bool {
	return s != nil && next != nil && s.first.Compare(s.last) <= 0 && next.first.Compare(s.last) < 0
}

// timesOf returns the span of a table's time coordinate, or nil. What cannot be read
// is left for the table's reader to report.
func timesOf(ctx context.Context, t *model.Table) *span {
	c := t.Marked(cf.Time)
	if c == nil || c.Role == model.RoleValue || c.Array.Len() == 0 {
		return nil
	}
	a, s := c.Array, &span{name: c.Name}
	if a.Type().TimeAxis() == nil {
		a = a.Decoded()
	}
	var v value.Values
	instant := func(position int64) (calendar.Instant, bool) {
		if a.Type().TimeAxis() == nil || a.Read(ctx, &v, position, 1) != nil {
			return calendar.Instant{}, false
		}
		return a.Type().TimeAxis().Instant(v.Float64s(a.Type(), nil)[0])
	}
	var hasFirst, hasLast bool
	s.first, hasFirst = instant(0)
	s.last, hasLast = instant(a.Len() - 1)
	if !hasFirst || !hasLast {
		return nil
	}
	return s
}
