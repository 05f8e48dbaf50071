package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/lazyregexp"
)

// ErrSyntax reports text that is not written as a date.
var ErrSyntax = errors.New("not a date such as 1981-12-31 or 1981-12-31T06:00")

// A stamp is a date and time as written, which no calendar has judged yet.
type stamp struct {
	Date
	zone int   // seconds east of Greenwich
	last Field // the least that was written
}

const (
	dayPattern  = `(?i)^(-?\d{1,8})-(\d{1,2})-(\d{1,2})`
	utcPattern  = `(?:\s*(?:Z|UTC?|GMT|\((?:UTC?|GMT)\)))?`
	zonePattern = utcPattern + `(?:(?:\s*([+-])|\s+)(\d{1,2})(?::?(\d\d))?)?`
)

// These match a zone's name where it adds nothing: before the time of day, which
// would pass for an offset, and after an offset of zero.
var (
	earlyName = lazyregexp.New(`(?i)^(-?\d+-\d+-\d+)\s+(?:UTC|GMT)(\s+\d[\d:.]*)$`)
	lateName  = lazyregexp.New(`(?i)(\+00?(?::?00)?)` + utcPattern + `$`)
)

// UDUNITS allows fields of one digit, and ISO 8601's form without separators.
var stampPatterns = []*lazyregexp.Regexp{
	// This comes first, or its time of day would pass for a zone.
	lazyregexp.New(dayPattern + `(?:T|_|\s+)(\d{1,2})(\d\d)(?:(\d\d)(?:\.(\d*))?)?` + zonePattern + `$`),
	lazyregexp.New(dayPattern + `(?:(?:T|_|\s+)(\d{1,2})(?::(\d{1,2})(?::(\d{1,2})(?:\.(\d*))?)?)?)?` + zonePattern + `$`),
	lazyregexp.New(`(?i)^(\d{4})(\d\d)(\d\d)(?:(?:T|\s+)(\d\d)(?::?(\d\d)(?::?(\d\d)(?:\.(\d*))?)?)?)?` + zonePattern + `$`),
	lazyregexp.New(`^(-?\d{3,8})-(\d{1,2})$`),
	lazyregexp.New(`^(\d{4})$`),
}

// parseStamp reads text such as "1981-12-31", "1900-1-1 0:0:0.0 -6" or
// "2020-02-28T03:00:00Z". Without a zone it is in UTC.
func parseStamp(text string) (stamp, bool) {
	text = lateName.ReplaceAllString(earlyName.ReplaceAllString(strings.TrimSpace(text), "$1$2"), "$1")
	var parts [11]string
	for _, pattern := range stampPatterns {
		if copy(parts[:], pattern.FindStringSubmatch(text)) > 0 {
			break
		}
	}
	s := stamp{Date: Date{Month: 1, Day: 1}}
	for i, field := range []*int{&s.Year, &s.Month, &s.Day, &s.Hour, &s.Minute, &s.Second} {
		if parts[i+1] != "" {
			*field, s.last = digits(parts[i+1]), Field(i+1)
		}
	}
	s.Nanosecond = digits((parts[7] + "000000000")[:9])
	zoneHours, zoneMinutes := digits(parts[9]), digits(parts[10])
	s.zone = zoneHours*3600 + zoneMinutes*60
	if parts[8] == "-" {
		s.zone = -s.zone
	}
	clock := s.Hour < 24 && s.Minute < 60 && s.Second <= 60 || s.Hour == 24 && s.Minute+s.Second+s.Nanosecond == 0
	return s, s.last != 0 && clock && zoneHours < 24 && zoneMinutes < 60 && s.Month >= 1 && s.Month <= 12 && s.Day >= 1
}

// digits returns the value of what a pattern has matched as a few digits.
func digits(text string) int {
	n, _ := strconv.Atoi(cmp.Or(text, "0"))
	return n
}

// inUTC returns the date with its zone taken out of the minutes, which may
// then lie outside the hour.
func (s stamp) inUTC() Date {
	s.Minute -= s.zone / 60
	return s.Date
}

// A Period is the instants from First to Last, both included.
type Period struct{ First, Last Instant }

// Start returns the period that is only p's first instant.
func (p Period) Start() Period { return Period{p.First, p.First} }

// Parse returns the period that a date stands for: "1999-03" is all of March,
// and a time with seconds is one instant. The error is [ErrSyntax], or else says
// that the calendar lacks the date.
func (c Calendar) Parse(text string) (Period, error) {
	s, ok := parseStamp(text)
	if !ok {
		return Period{}, ErrSyntax
	}
	first, ok := c.Instant(s.inUTC())
	if !ok {
		return Period{}, fmt.Errorf("the %v calendar has no %s", c, strings.TrimSuffix(s.Truncate(Day).String(), "T00:00:00"))
	}
	if s.last == Second {
		return Period{first, first}, nil
	}
	return Period{first, c.Next(s.Date, s.last).add(-int64(s.zone), -1)}, nil
}
