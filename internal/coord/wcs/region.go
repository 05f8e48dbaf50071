package wcs

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// A region is a part of the sky: a [Cone] or a [Patch].
type region interface {
	// test returns a function that reports whether a place lies within.
	test() func(vector) bool
	border() curve
}

// A Cone is the sky within an angle of a position.
type Cone struct{ RA, Dec, Radius float64 }

// UnmarshalText reads "RA,DEC,RADIUS" in degrees. The radius may end in arcmin or arcsec.
func (c *Cone) UnmarshalText(text []byte) error {
	fields := strings.Split(string(text), ",")
	if len(fields) != 3 {
		return errkind.Errorf(errkind.ErrSelection, "%q is not RA,DEC,RADIUS, such as 250.42,36.46,2arcmin", text)
	}
	perDegree := 1.0
	for unit, n := range map[string]float64{"deg": 1, "arcmin": 60, "arcsec": 3600} {
		if number, ok := strings.CutSuffix(strings.TrimSpace(fields[2]), unit); ok {
			fields[2], perDegree = number, n
			break
		}
	}
	for i, x := range []*float64{&c.RA, &c.Dec, &c.Radius} {
		var err error
		*x, err = strconv.ParseFloat(strings.TrimSpace(fields[i]), 64)
		if err != nil {
			return errkind.Errorf(errkind.ErrSelection,
				"%q in %q is not a number: RA, DEC and RADIUS are degrees, and the radius may end in arcmin or arcsec", fields[i], text)
		}
	}
	c.Radius /= perDegree
	return c.Check()
}

// Check refuses numbers that make no cone.
func (c Cone) Check() error {
	if err := (Point{c.RA, c.Dec}).check(); err != nil {
		return err
	}
	if c.Radius > 0 && c.Radius <= 180 {
		return nil
	}
	return errkind.Errorf(errkind.ErrSelection, "a radius is above 0 and at most 180 degrees, not %v", c.Radius)
}

// On implements [Place].
func (c Cone) On(s *Sky) (Box, bool) { return s.bounds(c) }

func (c Cone) String() string {
	return fmt.Sprintf("the circle of %.6g degrees around ra=%v, dec=%v", c.Radius, c.RA, c.Dec)
}

// Holder returns a function that reports whether a position lies within the cone,
// or on its border. A NaN does not, nor a declination beyond a pole.
func (c Cone) Holder() func(ra, dec float64) bool {
	within := c.test()
	return func(ra, dec float64) bool {
		return math.Abs(dec-c.Dec) <= c.Radius+hair && math.Abs(dec) <= 90 && within(toward(ra*degree, dec*degree))
	}
}

// test compares chords, since a cosine has no digits left for a small angle.
func (c Cone) test() func(vector) bool {
	const rounding = 1e-15
	centre, chord := toward(c.RA*degree, c.Dec*degree), 2*math.Sin(c.Radius*degree/2)+rounding
	return func(v vector) bool {
		apart := vector{v.x - centre.x, v.y - centre.y, v.z - centre.z}
		return apart.dot(apart) <= chord*chord
	}
}

func (c Cone) border() curve { return circle(c.RA*degree, c.Dec*degree, c.Radius*degree) }

// A Patch is the sky from one right ascension eastward for Width degrees, and
// between two declinations.
type Patch struct{ West, Width, South, North float64 }

func (p Patch) String() string {
	return fmt.Sprintf("ra=%v:%.10g, dec=%v:%v", p.West, p.West+p.Width, p.South, p.North)
}

// On implements [Place].
func (p Patch) On(s *Sky) (Box, bool) { return s.bounds(p) }

func (p Patch) test() func(vector) bool {
	return func(v vector) bool {
		ra, dec := v.angles()
		return wrapped(ra/degree-p.West) <= p.Width && dec/degree >= p.South && dec/degree <= p.North
	}
}

func (p Patch) border() curve {
	return func(t float64) vector {
		east, north := aroundSquare(t)
		return toward((p.West+east*p.Width)*degree, (p.South+north*(p.North-p.South))*degree)
	}
}
