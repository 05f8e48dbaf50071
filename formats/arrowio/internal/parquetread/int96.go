package parquetread

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"
	"time"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// An INT96 is Impala's time: nanoseconds since midnight, then a Julian day.
const int96Size, unixJulianDay = 12, 2440588

var errFarTime = errors.New("an INT96 time is out of range")

// settleInt96Unit makes the column's times nanoseconds, or microseconds if it
// holds one that nanoseconds cannot reach. No statistics exist for INT96, so that
// takes a scan, which is put off until the type or a value is wanted.
func (r *reader) settleInt96Unit(ctx context.Context) {
	r.int96Unit = sync.OnceValue(func() time.Duration {
		scanner := r.file.plainReader(r.column)
		scanner.int96Unit = func() time.Duration { return time.Nanosecond }
		// Any other error comes again when those rows are read.
		err := parallel.Do(ctx, len(r.file.groups), func(group int) error {
			if err := scanner.scan(ctx, group); errors.Is(err, errFarTime) {
				return err
			}
			return nil
		})
		if err != nil {
			return time.Microsecond
		}
		return time.Nanosecond
	})
	r.column.Leaf().Coding = func(value.Attrs) value.Coding {
		return value.Coding{Clock: &value.Clock{Kind: value.Time, Unit: r.int96Unit(), Step: 1}}
	}
}

// scan decodes a group for the sake of its errors.
func (r *reader) scan(ctx context.Context, group int) error {
	const partBytes = 1 << 20
	var top storage.Block
	rows, step := r.file.groups[group].rows, max(partBytes/(8*max(r.column.Cell, 1)+r.ItemBytes()), 1)
	return columnar.Guarded(func() (err error) {
		for first := int64(0); first < rows && err == nil; first += step {
			top.Data, top.Valid = top.Data[:0], top.Valid[:0]
			part := columnar.Part{Group: group, First: first, N: min(step, rows-first)}
			err = r.Read(ctx, part, columnar.Fetched{}, r.column.Levels(&top))
		}
		return err
	})
}

func convertInt96s(dst, plain []byte, unit time.Duration) error {
	for i := range len(plain) / int96Size {
		nanos := int64(binary.LittleEndian.Uint64(plain[int96Size*i:]))
		day := int64(int32(binary.LittleEndian.Uint32(plain[int96Size*i+8:])))
		x, ok := sinceDay(day-unixJulianDay, nanos, unit)
		if !ok && unit == time.Microsecond {
			// Spark adds the Julian epoch to its microseconds in 64 bits, which wrap
			// round for its very last times. Taking it off again wraps them back.
			x, ok = sinceDay(day, nanos, unit)
			x -= unixJulianDay * int64(24*time.Hour/time.Microsecond)
		}
		if !ok {
			return errkind.Errorf(errkind.ErrValue, "%w: it lies on Julian day %d", errFarTime, day)
		}
		binary.NativeEndian.PutUint64(dst[8*i:], uint64(x))
	}
	return nil
}

// sinceDay returns days and nanoseconds as a count of a unit, if that fits.
func sinceDay(days, nanos int64, unit time.Duration) (int64, bool) {
	perDay, within := int64(24*time.Hour/unit), nanos/int64(unit)
	if days < 0 && within > 0 { // the first day in range starts out of it
		days, within = days+1, within-perDay
	}
	midnight, ok := checked.Mul(days, perDay)
	x, fits := checked.Add(midnight, within)
	return x, ok && fits
}
