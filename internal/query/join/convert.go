package join

import (
	"fmt"
	"math"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// widen makes a type hold the values of another too, or says why it cannot.
func widen(joined, t *value.Type) (difference string) {
	nullable := joined.Nullable || t.Nullable
	defer func() { joined.Nullable = nullable }()
	switch {
	case t.Untyped:
		return ""
	case joined.Untyped:
		*joined = *t
		return ""
	case joined.Kind != t.Kind || !slices.Equal(joined.Shape, t.Shape) || t.Kind == value.List && joined.Item.String() != t.Item.String():
		return fmt.Sprintf("is %v, not %v", t, joined)
	case t.Kind == value.List:
		item := *joined.Item
		item.Nullable, joined.Item = item.Nullable || t.Item.Nullable, &item
	case (joined.Calendar == nil) != (t.Calendar == nil):
		return "has dates in only one of them"
	case t.Calendar != nil && joined.Calendar.Calendar != t.Calendar.Calendar:
		return fmt.Sprintf("has the calendar %v, not %v", t.Calendar.Calendar, joined.Calendar.Calendar)
	case t.Calendar != nil && *joined.Calendar != *t.Calendar:
		joined.Number = datatype.Float64
	case joined.Number != t.Number:
		number := widerNumber(joined.Number, t.Number)
		if number == nil {
			return fmt.Sprintf("is %v, not %v", t, joined)
		}
		joined.Number = number
	}
	joined.Unit, joined.Chars = min(joined.Unit, t.Unit), max(joined.Chars, t.Chars)
	return ""
}

// widerNumber returns a type for the numbers of two others, or nil. A wide integer
// that it cannot hold is an error once it is read.
func widerNumber(a, b *datatype.Type) *datatype.Type {
	switch {
	case a == datatype.Bool || b == datatype.Bool:
		return nil
	case value.IsComplex(a) || value.IsComplex(b):
		return datatype.Complex128
	case value.IsInteger(a) && value.IsInteger(b):
		return datatype.Int64
	}
	return datatype.Float64
}

// convert gives values the type that widen has made of theirs.
func convert(v *value.Values, from, to *value.Type) error {
	switch {
	case from.Untyped && !to.Untyped:
		allNull(v, to)
	case from.Unit != to.Unit:
		return refine(v, to, int64(from.Unit/to.Unit))
	case from.Calendar != nil && *from.Calendar != *to.Calendar:
		return recount(v, from, to)
	case from.Number != to.Number:
		wide := storage.Sized(nil, int64(v.Len)*to.Number.Size())
		if number, at := v.Convert(wide, to.Number, from.Number); at >= 0 {
			return errkind.Errorf(errkind.ErrValue, "the value %v does not fit %v, the type that the inputs share", number, to)
		}
		v.Data = wide
	}
	return nil
}

func allNull(v *value.Values, t *value.Type) {
	n := int64(v.Len)
	v.Reset(n)
	if t.Number != nil {
		v.Data = storage.Sized(v.Data, n*t.Number.Size())
		clear(v.Data)
	} else {
		v.Offsets = append(v.Offsets, make([]int32, n+1)...)
	}
	if t.Kind == value.List {
		items := &v.SetChildren(1)[0]
		items.Len = 0
		allNull(items, t.Item)
	}
	v.NullUnless(make([]byte, n))
}

// refine counts times in a unit that is so many times finer.
func refine(v *value.Values, to *value.Type, factor int64) error {
	ticks := rawbytes.As[int64](v.Data)
	for i, x := range ticks {
		fine, fits := checked.Mul(x, factor)
		if v.IsNull(i) {
			continue
		}
		if !fits {
			return errkind.Errorf(errkind.ErrValue, "a time is beyond the range of %v, the type that the inputs share", to)
		}
		ticks[i] = fine
	}
	return nil
}

// recount counts the times of a model's calendar from another epoch, or in other units.
func recount(v *value.Values, from, to *value.Type) error {
	numbers := v.Float64s(from, nil)
	for i, x := range numbers {
		instant, ok := from.Calendar.Instant(x)
		switch {
		case ok:
			numbers[i] = to.Calendar.Number(instant)
		case !math.IsNaN(x):
			return errkind.Errorf(errkind.ErrValue, "the time %v is too far off to have a date", x)
		}
	}
	v.Data = rawbytes.Of(numbers)
	return nil
}
