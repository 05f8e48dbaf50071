package reduce

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A period is a way to sort dates into groups.
type period struct {
	// key is the same for the dates of one group, and orders the groups.
	key func(calendar.Date) int64
	// start, unless 0, is the field whose first instant labels a group. Otherwise its key does.
	start calendar.Field
}

var periods = map[string]period{
	"year":       {key: func(d calendar.Date) int64 { return int64(d.Year) }},
	"month":      {key: func(d calendar.Date) int64 { return int64(d.Month) }},
	"year-month": {key: func(d calendar.Date) int64 { return int64(d.Year)<<8 + int64(d.Month) }, start: calendar.Month},
	"day":        {key: func(d calendar.Date) int64 { return int64(d.Year)<<24 + int64(d.Month)<<16 + int64(d.Day) }, start: calendar.Day},
}

// A grouping sorts the positions along one axis into periods.
type grouping struct {
	axis   int
	times  *model.Variable
	of     []int32 // the group of each position, or -1 for a missing time
	spans  []span  // of each group
	labels *model.Variable
}

// A span is the positions from first up to end.
type span struct{ first, end int64 }

// with returns the least span that also holds another, which is not empty.
func (s span) with(other span) span {
	if s.end == 0 {
		return other
	}
	return span{min(s.first, other.first), max(s.end, other.end)}
}

func (g *grouping) count() int64 { return g.labels.Dims[0].Len }

// group reads the times, and finds the periods that have any.
func (r *reduction) group(ctx context.Context, t *model.Table, required bool) (*grouping, error) {
	if r.By == "" {
		return nil, nil
	}
	column := t.Marked(cf.Time)
	switch {
	case column != nil && column.SoleAxis() >= 0 && r.reduced[column.SoleAxis()]:
	case !required:
		return nil, nil
	case column == nil || column.SoleAxis() < 0:
		return nil, inTable(t, invalid("grouping by %s needs times along one dimension, and the dimensions %s have none", r.By, dimNames(t)))
	default:
		return nil, inTable(t, invalid("grouping by %s needs the dimension %q among those that are reduced", r.By, r.axes[column.SoleAxis()].Dim.Name))
	}
	times := column.Array.Decoded()
	axis := times.Dates()
	if axis == nil || times.Type().Cell() != 1 {
		return nil, times.Fail(errkind.ErrSelection, "its values are no dates, so they cannot be grouped by %s", r.By)
	}
	g := &grouping{axis: column.SoleAxis(), times: times.Variable()}
	dates, err := g.sort(ctx, times, axis, periods[r.By])
	if err != nil {
		return nil, err
	}
	g.labels = label(r.By, dates, times, r.axes[g.axis].Dim)
	return g, nil
}

// sort gives each position its group, and returns a date of each group in order.
func (g *grouping) sort(ctx context.Context, times *model.Array, axis *calendar.Axis, p period) ([]calendar.Date, error) {
	var dates []calendar.Date // in the order in which they are met
	found := map[int64]int32{}
	var numbers []float64
	err := times.Scan(ctx, func(_ int64, v *value.Values) {
		numbers = v.Float64s(times.Type(), numbers)
		for i, x := range numbers {
			date, ok := axis.Date(x)
			if times.Type().Number == datatype.Int64 { // of which x may have lost digits
				date, ok = axis.DateOfInt(rawbytes.As[int64](v.Data)[i])
			}
			if !ok || math.IsNaN(x) {
				g.of = append(g.of, -1)
				continue
			}
			if _, seen := found[p.key(date)]; !seen {
				found[p.key(date)], dates = int32(len(dates)), append(dates, date)
			}
			g.of = append(g.of, found[p.key(date)])
		}
	})
	slices.SortFunc(dates, func(a, b calendar.Date) int { return cmp.Compare(p.key(a), p.key(b)) })
	ranks := make([]int32, len(dates))
	for rank, date := range dates {
		ranks[found[p.key(date)]] = int32(rank)
	}
	g.spans = make([]span, len(dates))
	for i, met := range g.of {
		if met >= 0 {
			group := ranks[met]
			g.of[i], g.spans[group] = group, g.spans[group].with(span{int64(i), int64(i) + 1})
		}
	}
	return dates, err
}

// label returns the coordinates of the groups.
func label(by string, dates []calendar.Date, times *model.Array, along model.Dim) *model.Variable {
	p, n := periods[by], int64(len(dates))
	if p.start == 0 {
		keys := make([]int32, n)
		for i, date := range dates {
			keys[i] = int32(p.key(date))
		}
		return inMemory(model.Dim{Name: by, Len: n}, datatype.Int32, rawbytes.Of(keys))
	}
	starts := make([]calendar.Instant, n)
	for i, date := range dates {
		starts[i], _ = times.Dates().Calendar.Instant(date.Truncate(p.start))
	}
	v := startsLike(times, starts, model.Dim{Name: times.Name(), Len: n, Unlimited: along.Unlimited})
	v.Attrs = times.Attrs().Without(model.CodingAttrs...).Without("bounds", "climatology", "actual_range")
	return v
}

// startsLike counts instants in the file's own units, where those give them exactly.
func startsLike(times *model.Array, starts []calendar.Instant, along model.Dim) *model.Variable {
	if times.Coding().Calendar != nil {
		if v, exact := times.Counting(starts, along); exact || times.Type().Kind == value.Number {
			return v
		}
	}
	stamps := make([]int64, len(starts))
	for i, start := range starts {
		stamps[i], _ = times.Dates().Ints(calendar.Period{First: start, Last: start})
	}
	v := inMemory(along, datatype.Int64, rawbytes.Of(stamps))
	v.Group, v.Coding = times.Variable().Group, func(value.Attrs) value.Coding { return times.Type().Identity() }
	return v
}

// inMemory returns the coordinates of a dimension.
func inMemory(along model.Dim, number *datatype.Type, data []byte) *model.Variable {
	memory := &storage.Memory{Block: storage.Block{Data: data}, Shape: []int64{along.Len}, Size: number.Size()}
	return &model.Variable{Name: along.Name, Dims: []model.Dim{along}, Type: number, Storage: memory}
}
