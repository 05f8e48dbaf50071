package model

import (
	"context"
	"time"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/rawbytes"
)

// ReadStrings fills dst with all the array's strings.
func (a *Array) ReadStrings(ctx context.Context, dst []string) error {
	return a.readEach(ctx, "string", a.Type().Kind == Text, func(v *Values, i int, at int64) bool {
		dst[at] = string(v.Bytes(i))
		return true
	})
}

// ReadTimes fills dst with all the array's times or dates, and the zero time for a null.
func (a *Array) ReadTimes(ctx context.Context, dst []time.Time) error {
	t := a.Type()
	return a.readEach(ctx, "time.Time", t.Kind == Time || t.Kind == Date, func(v *Values, i int, at int64) bool {
		switch {
		case v.IsNull(i):
			dst[at] = time.Time{}
		case t.Kind == Date:
			dst[at] = t.TimeOf(int64(rawbytes.As[int32](v.Data)[i]))
		default:
			dst[at] = t.TimeOf(rawbytes.As[int64](v.Data)[i])
		}
		return true
	})
}

// ReadDurations fills dst with all the array's durations.
func (a *Array) ReadDurations(ctx context.Context, dst []time.Duration) error {
	t := a.Type()
	return a.readEach(ctx, "time.Duration", t.Kind == Duration, func(v *Values, i int, at int64) bool {
		nanos, ok := checked.Mul(rawbytes.As[int64](v.Data)[i], int64(t.Unit))
		dst[at] = time.Duration(nanos)
		return ok && !v.IsNull(i)
	})
}

// readEach hands every value to take, which reports whether it could hold it.
func (a *Array) readEach(ctx context.Context, as string, suits bool, take func(v *Values, i int, at int64) bool) error {
	if err := a.Check(); err != nil {
		return err
	}
	if !suits {
		return a.cannotRead(as)
	}
	bad := int64(-1)
	err := a.Scan(ctx, func(first int64, v *Values) {
		for i := 0; i < v.Len && bad < 0; i++ {
			if !take(v, i, first+int64(i)) {
				bad = first + int64(i)
			}
		}
	})
	if err == nil && bad >= 0 {
		err = a.wrap(Errorf(ErrValue, "value %d is missing, or beyond the range of a %s", bad, as))
	}
	return err
}
