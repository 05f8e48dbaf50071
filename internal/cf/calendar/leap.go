package calendar

import "slices"

// leaps has, in Unix time, the midnight after each leap second (IERS Bulletin C).
var leaps = func() []int64 {
	var midnights []int64
	for _, yearMonth := range []int{
		1972_07, 1973_01, 1974_01, 1975_01, 1976_01, 1977_01, 1978_01, 1979_01, 1980_01,
		1981_07, 1982_07, 1983_07, 1985_07, 1988_01, 1990_01, 1991_01, 1992_07, 1993_07,
		1994_07, 1996_01, 1997_07, 1999_01, 2006_01, 2009_01, 2012_07, 2015_07, 2017_01,
	} {
		midnights = append(midnights, Proleptic.day(int64(yearMonth/100), yearMonth%100, 1)*secondsPerDay)
	}
	return midnights
}()

// leapsBefore counts the leap seconds before a Unix time.
func leapsBefore(unix int64) int64 {
	n, _ := slices.BinarySearch(leaps, unix+1)
	return int64(n)
}

// withoutLeaps returns the Unix time of a count of seconds that includes leap
// seconds. During one of those it returns the second before, and 1.
func withoutLeaps(elapsed int64) (unix int64, leaping int) {
	unix = elapsed
	for _, midnight := range leaps {
		if unix < midnight {
			break
		}
		unix--
		if unix < midnight {
			return unix, 1
		}
	}
	return unix, 0
}
