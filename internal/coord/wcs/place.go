package wcs

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// A Place is a [Point], a [Cone] or a [Patch].
type Place interface {
	fmt.Stringer
	// On returns the smallest box of an image's pixels that holds the place, cut at
	// the image's edge. It reports whether the two meet at all.
	On(s *Sky) (Box, bool)
}

// A Point is a position on the sky.
type Point struct{ RA, Dec float64 }

func (p Point) String() string { return fmt.Sprintf("ra=%v, dec=%v", p.RA, p.Dec) }

// On implements [Place].
func (p Point) On(s *Sky) (Box, bool) {
	x, y := s.Pixel(p.RA, p.Dec)
	if !s.covers(x, y) {
		return Box{}, false
	}
	return Box{First: s.nearest(x, y), Last: s.nearest(x, y)}, true
}

func (p Point) check() error {
	switch {
	case math.IsNaN(p.RA) || math.Abs(p.RA) > 360:
		return errkind.Errorf(errkind.ErrSelection, "a right ascension is between -360 and 360 degrees, not %v", p.RA)
	case math.IsNaN(p.Dec) || math.Abs(p.Dec) > 90:
		return errkind.Errorf(errkind.ErrSelection, "a declination is between -90 and 90 degrees, not %v", p.Dec)
	}
	return nil
}

// ParsePlace reads two values in degrees as a [Point], or two ranges LOW:HIGH as a [Patch].
func ParsePlace(ra, dec string) (Place, error) {
	if ra == "" || dec == "" || strings.Contains(ra, ":") != strings.Contains(dec, ":") {
		return nil, errkind.Errorf(errkind.ErrSelection,
			"a place on the sky needs both ra and dec, as two values (ra=250.42,dec=36.46) or two ranges (ra=250:251,dec=36:37)")
	}
	west, east, raErr := parseRange("ra", ra, 0, 360)
	south, north, decErr := parseRange("dec", dec, -90, 90)
	if err := cmp.Or(raErr, decErr, Point{west, south}.check(), Point{east, north}.check()); err != nil {
		return nil, err
	}
	if !strings.Contains(ra, ":") {
		return Point{west, south}, nil
	}
	// 350:10 crosses zero, but 251:250 only follows the sky from left to right.
	width := min(east-west, 360)
	switch {
	case width < -180:
		width = wrapped(width)
	case width < 0:
		west, width = east, -width
	}
	return Patch{West: west, Width: width, South: min(south, north), North: max(south, north)}, nil
}

// parseRange reads one number as both ends, or a range whose ends may be open.
func parseRange(name, text string, least, greatest float64) (from, to float64, err error) {
	parse := func(text string, open float64) (float64, error) {
		if strings.TrimSpace(text) == "" {
			return open, nil
		}
		return strconv.ParseFloat(strings.TrimSpace(text), 64)
	}
	first, last, isRange := strings.Cut(text, ":")
	if !isRange {
		last = first
	}
	from, fromErr := parse(first, least)
	to, toErr := parse(last, greatest)
	if fromErr != nil || toErr != nil {
		return 0, 0, errkind.Errorf(errkind.ErrSelection, "%s=%s is neither a number of degrees nor a range LOW:HIGH", name, text)
	}
	return from, to, nil
}

// Whereabouts says roughly where the image lies, for a message.
func (s *Sky) Whereabouts() string {
	ra, dec := s.Position(float64(s.size[0]-1)/2, float64(s.size[1]-1)/2)
	return fmt.Sprintf("whose centre is at ra=%.7g, dec=%.7g (%s)", ra, dec, s.Frame)
}
