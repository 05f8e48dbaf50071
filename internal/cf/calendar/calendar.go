// Package calendar converts between numbers, dates and text in every calendar
// of the CF conventions (CF 1.12, section 4.4).
//
// An [Axis] is a unit, an epoch and a [Calendar]. It turns a variable's numbers
// into dates, and the dates that a user writes into ranges of those numbers.
package calendar

import (
	"fmt"
	"strings"
)

// A Calendar gives each day a date. The zero Calendar is the proleptic
// Gregorian one. Calendars can be compared with ==.
type Calendar struct {
	rule rule
	// The months of a cyclic calendar, and its leap years: those that leave
	// leapYear when divided by four have one more day in leapMonth, unless that is 0.
	months              [12]int16
	leapYear, leapMonth int8
	noYearZero          bool // the year before 1 is -1
	name                string
}

type rule uint8

const (
	gregorian   rule = iota
	cyclic           // repeats every four years
	mixed            // Julian up to 1582-10-04, and Gregorian from the next day, 1582-10-15
	leapSeconds      // Gregorian, with the leap seconds of UTC
)

var (
	commonYear = [12]int16{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	leapYear   = [12]int16{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
)

// The calendars that CF names.
var (
	Proleptic = Calendar{}
	Standard  = Calendar{rule: mixed, noYearZero: true, name: "standard"}
	Julian    = Calendar{rule: cyclic, months: commonYear, leapMonth: 2, noYearZero: true, name: "julian"}
	NoLeap    = Calendar{rule: cyclic, months: commonYear, name: "noleap"}
	AllLeap   = Calendar{rule: cyclic, months: leapYear, name: "all_leap"}
	Days360   = Calendar{rule: cyclic, months: [12]int16{30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30}, name: "360_day"}
	UTC       = Calendar{rule: leapSeconds, name: "utc"}
	TAI       = Calendar{name: "tai"}
)

// byName has CF's names, and the spellings of ROMS, FMS and the IRI library.
var byName = map[string]Calendar{
	"": Standard, "standard": Standard, "gregorian": Standard,
	"proleptic_gregorian": Proleptic, "gregorian_proleptic": Proleptic,
	"julian": Julian, "utc": UTC, "tai": TAI,
	"noleap": NoLeap, "no_leap": NoLeap, "365_day": NoLeap, "365_days": NoLeap, "365": NoLeap,
	"all_leap": AllLeap, "366_day": AllLeap, "366_days": AllLeap, "366": AllLeap,
	"360_day": Days360, "360_days": Days360, "360": Days360, "thirty_day_months": Days360,
}

// Named returns the calendar that an attribute names; "" is the standard one.
func Named(name string) (Calendar, bool) {
	c, ok := byName[strings.ToLower(strings.TrimSpace(name))]
	return c, ok
}

// maxMonth is the most days in a month, which a date writes with two digits.
const maxMonth = 98

// Explicit returns the calendar with the given lengths of months. Unless
// leapMonth is 0, that month has another day in leapYear and every fourth year
// from it.
func Explicit(months []int, leapYear, leapMonth int) (Calendar, error) {
	c := Calendar{rule: cyclic, leapYear: int8(leapYear & 3), leapMonth: int8(leapMonth), name: "month_lengths"}
	if len(months) != len(c.months) {
		return c, fmt.Errorf("month_lengths has %d numbers, not 12", len(months))
	}
	if leapMonth < 0 || leapMonth > len(c.months) {
		return c, fmt.Errorf("leap_month is %d, which is no month", leapMonth)
	}
	for i, days := range months {
		if days < 1 || days > maxMonth {
			return c, fmt.Errorf("month_lengths gives a month %d days", days)
		}
		c.months[i] = int16(days)
	}
	return c, nil
}

// String returns the calendar's name in CF.
func (c Calendar) String() string {
	if c.name == "" {
		return "proleptic_gregorian"
	}
	return c.name
}

// IsUnix reports whether the calendar's instants count as Unix time does, so
// that a timestamp can hold them.
func (c Calendar) IsUnix() bool { return c == Proleptic || c == Standard }

// Days in a cycle of the Gregorian calendar, and from 0000-03-01 to 1970-01-01.
const (
	daysIn400Years = 146097
	marchOfYear0   = 719468
)

const (
	// reformDay is 1582-10-15, in days since 1970.
	reformDay = -141427
	// julianLag is the days by which the Julian 1970-01-01 follows the Gregorian.
	julianLag = 13
)

// day returns the days from 1970-01-01 to a date whose year is astronomical:
// year 0 comes before year 1. A day past its month's end runs on into the next.
func (c Calendar) day(year int64, month, day int) int64 {
	switch {
	case c.rule == cyclic:
		return c.cyclicDay(year, month, day) - c.cyclicDay(1970, 1, 1)
	case c.rule == mixed && year*10000+int64(month*100+day) < 1582_10_15:
		return Julian.day(year, month, day) + julianLag
	}
	// Years that begin in March have their leap day last.
	fromMarch := int64(month+9) % 12
	year -= fromMarch / 10
	era, inEra := floorDiv(year, 400)
	return era*daysIn400Years + inEra*365 + inEra/4 - inEra/100 + (153*fromMarch+2)/5 + int64(day-1) - marchOfYear0
}

// civil is the inverse of day.
func (c Calendar) civil(days int64) (year int64, month, day int) {
	switch {
	case c.rule == cyclic:
		return c.cyclicCivil(days + c.cyclicDay(1970, 1, 1))
	case c.rule == mixed && days < reformDay:
		return Julian.civil(days - julianLag)
	}
	era, inEra := floorDiv(days+marchOfYear0, daysIn400Years)
	year = (inEra - inEra/1460 + inEra/36524 - inEra/(daysIn400Years-1)) / 365
	inYear := inEra - (365*year + year/4 - year/100)
	fromMarch := (5*inYear + 2) / 153
	return era*400 + year + fromMarch/10, int(fromMarch+2)%12 + 1, int(inYear-(153*fromMarch+2)/5) + 1
}

// cyclicDay counts from the first day of the leap year that is nearest after year 0.
func (c Calendar) cyclicDay(year int64, month, day int) int64 {
	cycle, inCycle := floorDiv(year-int64(c.leapYear), 4)
	yearDays, leapDays := c.yearDays()
	days := cycle*(4*yearDays+leapDays) + inCycle*yearDays + int64(day-1)
	for _, length := range c.months[:month-1] {
		days += int64(length)
	}
	if inCycle > 0 || month > int(c.leapMonth) {
		days += leapDays
	}
	return days
}

func (c Calendar) cyclicCivil(days int64) (year int64, month, day int) {
	yearDays, leapDays := c.yearDays()
	cycle, days := floorDiv(days, 4*yearDays+leapDays)
	inCycle := max(days-leapDays, 0) / yearDays
	if inCycle > 0 {
		days -= inCycle*yearDays + leapDays
	}
	for month = 1; ; month++ {
		length := int64(c.months[month-1])
		if inCycle == 0 && month == int(c.leapMonth) {
			length++
		}
		if days < length {
			return 4*cycle + inCycle + int64(c.leapYear), month, int(days) + 1
		}
		days -= length
	}
}

// yearDays returns the days in a common year, and how many more a leap year has.
func (c Calendar) yearDays() (common, leap int64) {
	for _, length := range c.months {
		common += int64(length)
	}
	return common, int64(min(c.leapMonth, 1))
}

// floorDiv rounds the quotient down, so that the remainder is never negative.
func floorDiv(x, by int64) (quotient, remainder int64) {
	quotient, remainder = x/by, x%by
	if remainder < 0 {
		return quotient - 1, remainder + by
	}
	return quotient, remainder
}
