package value

import (
	"math"
	"slices"
	"time"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

// A TimeForm is what times are decoded to.
type TimeForm uint8

// The forms of time.
const (
	TimesUTC   TimeForm = iota // timestamps in UTC, and numbers in a model's calendar
	TimesNaive                 // the same, but the timestamps have no zone
	TimesText                  // ISO 8601 without a zone, in the file's own calendar
)

// TimeAxis returns what turns values of the type into dates, and dates into
// values. It is nil unless they are timestamps, dates or the numbers of a calendar.
func (t *Type) TimeAxis() *calendar.Axis {
	switch t.Kind {
	case Time:
		return &calendar.Axis{Step: t.Unit}
	case Date:
		return &calendar.Axis{Step: SecondsPerDay * time.Second}
	}
	return t.Calendar
}

// OwnDates is TimeAxis in the calendar of the coding that gave the values. The
// standard one counts as timestamps do, but its dates before 1582 are Julian.
func (t *Type) OwnDates(coding *Coding) *calendar.Axis {
	axis := t.TimeAxis()
	if t.Kind == Time && coding.Calendar != nil {
		axis.Calendar = coding.Calendar.Calendar
	}
	return axis
}

// planTimes gives the decoded times their form.
func (d *Decoder) planTimes() {
	coding := &d.coding
	if d.typ.Kind == Number && IsReal(d.typ.Number) {
		d.typ.Calendar = coding.Calendar
	}
	d.typ.Naive = d.typ.Kind == Time && coding.Times == TimesNaive
	d.dates = d.typ.OwnDates(coding)
	if coding.Times != TimesText || d.dates == nil {
		if coding.StaysNumber != "" {
			d.notes = append(slices.Clip(d.notes), coding.StaysNumber)
		}
		return
	}
	asNumbers := *coding
	asNumbers.Times = TimesUTC
	d.times = NewDecoder(d.of, asNumbers)
	d.times.inPlace, d.inPlace = false, false
	d.typ = Type{Kind: Text, Nullable: d.times.typ.Nullable || !IsInteger(d.times.typ.Number)}
}

// decodeTimeTexts decodes times, and writes each as a date.
func (d *Decoder) decodeTimeTexts(dst *Values, block *storage.Block) error {
	times, t := dst.Spare(), &d.times.typ
	times.Reset(int64(dst.Len))
	if err := d.times.decode(times, block); err != nil {
		return err
	}
	numbers := times.Float64s(t, rawbytes.As[float64](dst.Scratch(8*int64(dst.Len))))
	dst.Offsets = append(slices.Grow(dst.Offsets, dst.Len+1), 0)
	for i, x := range numbers {
		if math.IsNaN(x) {
			dst.SetNull(i)
		} else {
			date, ok := d.dateOf(times, i, x)
			if !ok {
				return errkind.WithHint(errkind.Errorf(errkind.ErrValue, "the time %v is too far off to have a date", x), "raw", "keeps the numbers")
			}
			dst.Data = date.Append(dst.Data)
			if t.Kind == Date {
				dst.Data = dst.Data[:len(dst.Data)-len("T00:00:00")]
			}
		}
		dst.Offsets = append(dst.Offsets, int32(len(dst.Data)))
	}
	return CheckOffsets(int64(len(dst.Data)))
}

// dateOf returns the date of time i, of which x may have lost digits.
func (d *Decoder) dateOf(times *Values, i int, x float64) (calendar.Date, bool) {
	if d.times.typ.Number == datatype.Int64 {
		return d.dates.DateOfInt(rawbytes.As[int64](times.Data)[i])
	}
	return d.dates.Date(x)
}
