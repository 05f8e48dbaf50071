// Package cftime reads dates, and the units of time of the CF conventions.
package cftime

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Stamp is a date and time as written, which no calendar has judged yet.
type Stamp struct {
	year, month, day     int
	hour, minute, second int
	nanos                int
	zone                 int // seconds east of Greenwich
	given                int // how many of the six fields from year on were written
}

const (
	utcPattern  = `(?:\s*(?:Z|UTC?|GMT|\((?:UTC?|GMT)\)))?`
	zonePattern = utcPattern + `(?:(?:\s*([+-])|\s+)(\d{1,2})(?::?(\d\d))?)?`
)

// These match a zone's name where it adds nothing: before the time of day, which
// would pass for an offset, and after an offset of zero.
var (
	earlyName = regexp.MustCompile(`(?i)^(\d+-\d+-\d+)\s+(?:UTC|GMT)(\s+\d[\d:.]*)$`)
	lateName  = regexp.MustCompile(`(?i)(\+00?(?::?00)?)` + utcPattern + `$`)
)

// UDUNITS allows fields of one digit, and ISO 8601's form without separators.
var stampPatterns = []*regexp.Regexp{
	// This comes first, or its time of day would pass for a zone.
	regexp.MustCompile(`(?i)^(\d{1,4})-(\d{1,2})-(\d{1,2})(?:T|_|\s+)(\d{1,2})(\d\d)(?:(\d\d)(?:\.(\d*))?)?` + zonePattern + `$`),
	regexp.MustCompile(`(?i)^(\d{1,4})-(\d{1,2})-(\d{1,2})(?:(?:T|_|\s+)(\d{1,2})(?::(\d{1,2})(?::(\d{1,2})(?:\.(\d*))?)?)?)?` + zonePattern + `$`),
	regexp.MustCompile(`(?i)^(\d{4})(\d\d)(\d\d)(?:(?:T|\s+)(\d\d)(?::?(\d\d)(?::?(\d\d)(?:\.(\d*))?)?)?)?` + zonePattern + `$`),
	regexp.MustCompile(`^(\d{4})(?:-(\d{1,2}))?$`),
}

// Parse reads a stamp such as "1981-12-31", "1900-1-1 0:0:0.0 -6" or
// "2020-02-28T03:00:00Z". Without a zone it is in UTC.
func Parse(text string) (s Stamp, ok bool) {
	text = lateName.ReplaceAllString(earlyName.ReplaceAllString(strings.TrimSpace(text), "$1$2"), "$1")
	var parts [11]string
	for _, pattern := range stampPatterns {
		if ok = copy(parts[:], pattern.FindStringSubmatch(text)) > 0; ok {
			break
		}
	}
	s.month, s.day = 1, 1
	for i, field := range []*int{&s.year, &s.month, &s.day, &s.hour, &s.minute, &s.second} {
		if parts[i+1] != "" {
			*field, s.given = digits(parts[i+1]), i+1
		}
	}
	s.nanos = digits((parts[7] + "000000000")[:9])
	zoneHours, zoneMinutes := digits(parts[9]), digits(parts[10])
	if s.zone = zoneHours*3600 + zoneMinutes*60; parts[8] == "-" {
		s.zone = -s.zone
	}
	clock := s.hour < 24 && s.minute < 60 && s.second <= 60 || s.hour == 24 && s.minute+s.second+s.nanos == 0
	return s, ok && clock && zoneHours < 24 && zoneMinutes < 60 && s.month >= 1 && s.month <= 12 && s.day >= 1
}

// digits returns the value of what a pattern has matched as a few digits.
func digits(text string) int {
	n, _ := strconv.Atoi(cmp.Or(text, "0"))
	return n
}

// Gregorian returns the stamp's instant in the proleptic Gregorian calendar,
// and whether its day exists there.
func (s Stamp) Gregorian() (time.Time, bool) {
	day := time.Date(s.year, time.Month(s.month), s.day, 0, 0, 0, 0, time.UTC)
	return s.on(day), day.Day() == s.day
}

// julian is Gregorian for the calendar in which every fourth year is a leap year.
func (s Stamp) julian() (time.Time, bool) {
	// Four Julian years always have 1,461 days, as do those from 2000 on.
	alike := time.Date(2000+s.year%4, time.Month(s.month), s.day, 0, 0, 0, 0, time.UTC)
	const lag = 13 // days by which Julian dates trail from 1900 to 2099
	return s.on(alike.AddDate(0, 0, (s.year/4-500)*1461+lag)), alike.Day() == s.day
}

func (s Stamp) on(day time.Time) time.Time {
	return day.Add(time.Duration(s.hour*3600+s.minute*60+s.second-s.zone)*time.Second + time.Duration(s.nanos))
}

// Period returns the first and last instants that the stamp stands for in the
// Gregorian calendar: "1999-03" is all of March. Seconds make a single instant.
func (s Stamp) Period() (first, last time.Time, ok bool) {
	first, ok = s.Gregorian()
	var next time.Time
	switch s.given {
	case 1:
		next = first.AddDate(1, 0, 0)
	case 2:
		next = first.AddDate(0, 1, 0)
	case 3:
		next = first.AddDate(0, 0, 1)
	case 4:
		next = first.Add(time.Hour)
	case 5:
		next = first.Add(time.Minute)
	default:
		return first, first, ok
	}
	return first, next.Add(-time.Nanosecond), ok
}
