package calendar

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/dtio/dtio/internal/lazyregexp"
)

// ErrNotTime reports units that do not claim to count time since an epoch.
var ErrNotTime = errors.New("not a unit of time since an epoch")

// unitsPattern matches a factor, a unit, one of UDUNITS's words for a shift, and an epoch.
var unitsPattern = lazyregexp.New(
	`(?is)^\s*(?:((?:\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:e[+-]?\d{1,2})?)[\s*]*)?([^\s@]+)(?:\s+(since|after|from|ref)\s+|\s*@\s*)(.*)$`)

const day = 24 * time.Hour

// steps has UDUNITS's names for units of fixed length, without a plural's s.
var steps = map[string]time.Duration{
	"week": 7 * day, "day": day, "d": day,
	"hour": time.Hour, "hr": time.Hour, "h": time.Hour, "minute": time.Minute, "min": time.Minute,
	"second": time.Second, "sec": time.Second, "s": time.Second,
	"millisecond": time.Millisecond, "millisec": time.Millisecond, "msec": time.Millisecond, "ms": time.Millisecond,
	"microsecond": time.Microsecond, "microsec": time.Microsecond, "usec": time.Microsecond, "us": time.Microsecond,
	"nanosecond": time.Nanosecond, "nanosec": time.Nanosecond, "nsec": time.Nanosecond, "ns": time.Nanosecond,
}

// IsTimeUnits reports whether units claim to count time since an epoch.
func IsTimeUnits(units string) bool {
	parts := unitsPattern.FindStringSubmatch(units)
	if parts == nil || strings.EqualFold(parts[3], "since") {
		return parts != nil
	}
	// The other words also shift other units, as in "K @ 273.15" and "m from surface".
	_, isDate := parseStamp(parts[4])
	name := strings.TrimSuffix(strings.ToLower(parts[2]), "s")
	return isDate && (Proleptic.step(parts[2]) != 0 || name == "month" || name == "year")
}

// ParseUnits reads units such as "days since 1900-01-01" or "3 hours after
// 2000-1-1 6:00" as UDUNITS does. An error other than [ErrNotTime] says why the
// numbers are no dates.
//
// An epoch in year 0, which marks a climatology in the standard and Julian
// calendars, gives those a year 0.
func ParseUnits(units string, c Calendar) (*Axis, error) {
	if !IsTimeUnits(units) {
		return nil, ErrNotTime
	}
	parts := unitsPattern.FindStringSubmatch(units)
	step := c.step(parts[2])
	if step == 0 {
		return nil, fmt.Errorf("%q is not a fixed length of time", parts[2])
	}
	if factor, ok := new(big.Rat).SetString(parts[1]); ok {
		nanos := factor.Mul(factor, big.NewRat(int64(step), 1))
		if !nanos.IsInt() || !nanos.Num().IsInt64() || nanos.Sign() == 0 {
			return nil, fmt.Errorf("%s %s is not a whole number of nanoseconds from 1 ns to 292 years", parts[1], parts[2])
		}
		step = time.Duration(nanos.Num().Int64())
	}
	s, isDate := parseStamp(parts[4])
	if isDate && s.Year == 0 {
		c.noYearZero = false
	}
	epoch, exists := c.Instant(s.inUTC())
	if !isDate || !exists {
		return nil, fmt.Errorf("the epoch %q is not a date", parts[4])
	}
	return &Axis{c, epoch, step}, nil
}

// step returns the length of a unit, or 0. Months and years have one only in a
// calendar where all are alike.
func (c Calendar) step(unit string) time.Duration {
	unit = strings.ToLower(unit)
	singular := strings.TrimSuffix(unit, "s")
	switch {
	case singular == "month" && c == Days360:
		return 30 * day
	case singular == "common_year" && c == NoLeap:
		return 365 * day
	}
	return max(steps[unit], steps[singular])
}
