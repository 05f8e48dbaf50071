package stats

import (
	"math/big"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cell"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A Summary describes one column. It counts single values, also in vectors
// and lists.
type Summary struct {
	Name string `json:"name"`
	// Count is the number of values that are not null, NaNs among them.
	Count int64 `json:"count"`
	Nulls int64 `json:"nulls"`
	NaNs  int64 `json:"nans"`
	// These are of the values that are neither null nor NaN. Each is a *big.Int,
	// a float32, a float64, a string for a time or a float that is not finite,
	// or nil where there is none.
	Min  any `json:"min"`
	Max  any `json:"max"`
	Mean any `json:"mean"`
	Sum  any `json:"sum"`
}

func summarise(l leaf, t *tally) Summary {
	s := Summary{Name: l.name, Count: t.count, Nulls: t.nulls, NaNs: t.nans}
	if t.sum == nil {
		return s
	}
	s.Mean = display.JSONFloat(t.rounded(t.mean()))
	switch number := l.typ.Number; {
	case l.dates != nil:
		s.Min, s.Max, s.Mean = dateText(l.dates, t.least), dateText(l.dates, t.most), dateText(l.dates, t.mean())
	case l.typ.Kind == value.Time || l.typ.Kind == value.Date:
		s.Min, s.Max, s.Mean = moment(l.typ, t.least), moment(l.typ, t.most), moment(l.typ, t.mean())
	case l.typ.Kind == value.Duration:
		s.Min, s.Max, s.Mean, s.Sum = seconds(l.typ, t.least), seconds(l.typ, t.most), seconds(l.typ, t.mean()), seconds(l.typ, t.sum)
	case number == datatype.Float16 || number == datatype.Float32:
		s.Min, s.Max, s.Sum = single(t.least), single(t.most), display.JSONFloat(t.rounded(t.sum))
	case number == datatype.Float64:
		s.Min, s.Max, s.Sum = double(t.least), double(t.most), display.JSONFloat(t.rounded(t.sum))
	default:
		s.Min, s.Max, s.Sum = whole(t.least), whole(t.most), whole(t.sum)
	}
	return s
}

func single(x *big.Float) any {
	f, _ := x.Float32()
	return display.JSONFloat(f)
}

func double(x *big.Float) any {
	f, _ := x.Float64()
	return display.JSONFloat(f)
}

// seconds gives a count of a duration's units in seconds, as a table's cell does.
func seconds(t *value.Type, x *big.Float) any {
	nanos := exact().Mul(x, exact().SetInt64(int64(t.Unit)))
	return double(nanos.Quo(nanos, big.NewFloat(1e9)))
}

// whole rounds x down to an integer.
func whole(x *big.Float) *big.Int {
	n, accuracy := x.Int(nil)
	if accuracy == big.Above {
		n.Sub(n, big.NewInt(1))
	}
	return n
}

// dateText gives a time in its own calendar, or nil if it is too far off to have a date.
func dateText(axis *calendar.Axis, x *big.Float) any {
	number, _ := x.Float64()
	date, ok := axis.Date(number)
	if count, accuracy := x.Int64(); accuracy == big.Exact {
		date, ok = axis.DateOfInt(count)
	}
	if !ok {
		return nil
	}
	return date.String()
}

// moment prints a count of a time type's units, as a table's cell would.
func moment(t *value.Type, x *big.Float) string {
	count := whole(x).Int64()
	data := rawbytes.Of([]int64{count})
	if t.Kind == value.Date {
		data = rawbytes.Of([]int32{int32(count)})
	}
	scalar := *t
	scalar.Shape = nil
	return string(cell.Append(nil, &scalar, &value.Values{Len: 1, Data: data}, 0, 0))
}
