package model

import (
	"context"
	"time"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// Objects is a Go slice of values that are no numbers. One of its fields is set.
type Objects struct {
	Strings   []string
	Times     []time.Time
	Durations []time.Duration
}

// CheckObjects returns an error unless the array's values can be such objects.
func (a *Array) CheckObjects(dst Objects) error {
	if err := a.Check(); err != nil {
		return err
	}
	switch kind := a.typ.Kind; {
	case dst.Strings != nil && kind != value.Text:
		return a.cannotRead("string")
	case dst.Times != nil && kind != value.Time && kind != value.Date:
		return a.cannotRead("time.Time")
	case dst.Durations != nil && kind != value.Duration:
		return a.cannotRead("time.Duration")
	}
	return nil
}

// ReadObjects fills dst with all the array's values. A null becomes the zero
// value. Among durations it is an error, unless missing is not nil: that gets 1
// for each null, and 0 for the others.
func (a *Array) ReadObjects(ctx context.Context, dst Objects, missing []byte) error {
	if err := a.CheckObjects(dst); err != nil {
		return err
	}
	var misfit error
	err := a.Scan(ctx, func(first int64, v *value.Values) {
		if missing != nil {
			v.MarkNulls(missing[first:][:v.Len])
		}
		if misfit == nil {
			misfit = a.PutObjects(dst, first, v, first, missing != nil)
		}
	})
	if err != nil {
		return err
	}
	return misfit
}

// PutObjects stores v, which holds the array's values from first on, at a position
// of dst. With masked, the caller marks the nulls.
func (a *Array) PutObjects(dst Objects, at int64, v *value.Values, first int64, masked bool) error {
	t := a.Type()
	for i := range v.Len {
		place := at + int64(i)
		switch {
		case t.Kind == value.Text:
			dst.Strings[place] = string(v.Bytes(i))
		case t.Kind != value.Duration && v.IsNull(i):
			dst.Times[place] = time.Time{}
		case t.Kind == value.Date:
			dst.Times[place] = t.TimeOf(int64(rawbytes.As[int32](v.Data)[i]))
		case t.Kind == value.Time:
			dst.Times[place] = t.TimeOf(rawbytes.As[int64](v.Data)[i])
		case masked && v.IsNull(i):
			dst.Durations[place] = 0
		default:
			nanos, fits := checked.Mul(rawbytes.As[int64](v.Data)[i], int64(t.Unit))
			if !fits || v.IsNull(i) {
				return a.Fail(errkind.ErrValue, "value %d is missing, or beyond the range of a time.Duration", first+int64(i))
			}
			dst.Durations[place] = time.Duration(nanos)
		}
	}
	return nil
}
