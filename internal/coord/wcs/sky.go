package wcs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

// A Sky maps two axes of an image to right ascension and declination.
type Sky struct {
	// Frame is "ICRS", or one with its equinox, as "FK5 J2000".
	Frame string
	// Projection is as the header has it: "TAN", "TAN-SIP".
	Projection string
	// Along has the pixel axes, which ascend. They are x and y in the methods.
	Along [2]int

	size       [2]int64
	origin     [2]float64
	sip, tpv   [2]polynomial
	matrix     [2][2]float64 // from pixels to the plane, in degrees
	projection projection
	rotation   rotation
}

// Position returns where a pixel lies, or NaNs if it is off the sky.
func (s *Sky) Position(x, y float64) (ra, dec float64) {
	longitude, latitude := s.direction(x, y).angles()
	if math.IsNaN(longitude + latitude) {
		return math.NaN(), math.NaN()
	}
	return wrapped(longitude / degree), latitude / degree
}

// Pixel returns the pixel at a position, which may lie beyond the image, or NaNs
// if the projection does not reach there.
func (s *Sky) Pixel(ra, dec float64) (x, y float64) { return s.pixel(toward(ra*degree, dec*degree)) }

func (s *Sky) direction(x, y float64) vector {
	east, north := s.toPlane(x, y)
	return s.rotation.apply(s.projection.toSphere(east*degree, north*degree))
}

func (s *Sky) toPlane(x, y float64) (east, north float64) {
	x, y = x-s.origin[0], y-s.origin[1]
	x, y = x+s.sip[0].at(x, y), y+s.sip[1].at(x, y)
	east, north = s.matrix[0][0]*x+s.matrix[0][1]*y, s.matrix[1][0]*x+s.matrix[1][1]*y
	if s.tpv[0] != nil {
		east, north = s.tpv[0].at(east, north), s.tpv[1].at(north, east)
	}
	return east, north
}

// solve returns the vector that a matrix turns into (u, v).
func solve(m [2][2]float64, u, v float64) (x, y float64) {
	determinant := m[0][0]*m[1][1] - m[0][1]*m[1][0]
	return (m[1][1]*u - m[0][1]*v) / determinant, (m[0][0]*v - m[1][0]*u) / determinant
}

// pixel undoes any distortion by Newton's method, from the pixel without it.
func (s *Sky) pixel(v vector) (x, y float64) {
	east, north := s.projection.toPlane(s.rotation.undo(v))
	east, north = east/degree, north/degree
	x, y = solve(s.matrix, east, north)
	x, y = x+s.origin[0], y+s.origin[1]
	if s.sip[0] == nil && s.sip[1] == nil && s.tpv[0] == nil || math.IsNaN(x) {
		return x, y
	}
	const steps, nudge, tolerance = 30, 1e-2, 1e-7 // the last two in pixels
	for range steps {
		e, n := s.toPlane(x, y)
		ex, nx := s.toPlane(x+nudge, y)
		ey, ny := s.toPlane(x, y+nudge)
		dx, dy := solve([2][2]float64{{ex - e, ey - e}, {nx - n, ny - n}}, (east-e)*nudge, (north-n)*nudge)
		x, y = x+dx, y+dy
		if math.Hypot(dx, dy) < tolerance {
			return x, y
		}
	}
	return math.NaN(), math.NaN()
}

func readSky(r *reader, celestial []*Axis, shape []int64) (*Sky, error) {
	ra, dec, code, err := equatorialPair(celestial)
	if err != nil {
		return nil, err
	}
	s := &Sky{Projection: code}
	s.Frame, err = r.frame()
	if err != nil {
		return nil, err
	}
	if err := s.readMatrix(r, ra, dec, shape); err != nil {
		return nil, err
	}
	if err := s.readDistortion(r, ra, dec); err != nil {
		return nil, err
	}
	if err := s.readProjection(r, ra, dec); err != nil {
		return nil, err
	}
	if r.err != nil {
		return nil, r.err
	}
	return s, nil
}

var projections = []string{"TAN", "TAN-SIP", "TPV", "SIN", "CAR", "ZEA", "AIT"}

// equatorialPair returns the numbers of the two axes, and their projection's code.
func equatorialPair(celestial []*Axis) (ra, dec int, code string, err error) {
	var types []string
	for _, a := range celestial {
		if a.Name != "ra" && a.Name != "dec" {
			return 0, 0, "", unsupported("its axis %q is in a frame that dtio does not convert: it reads right ascension and declination", a.Type)
		}
		types = append(types, a.Type)
	}
	codeOf := func(a *Axis) string {
		_, code, _ := strings.Cut(strings.ToUpper(a.Type), "-")
		return strings.TrimLeft(code, "-")
	}
	first, last := celestial[0], celestial[len(celestial)-1]
	code = codeOf(first)
	switch {
	case len(celestial) != 2 || first.Name == last.Name || code != codeOf(last):
		return 0, 0, "", malformed("its celestial axes %q are no pair of right ascension and declination in one projection", types)
	case code == "":
		return 0, 0, "", unsupported("its celestial axes %q name no projection", types)
	case !slices.Contains(projections, code):
		return 0, 0, "", unsupported("its projection is %q, and dtio works out only %s", code, strings.Join(projections, ", "))
	case first.Name == "dec":
		first, last = last, first
	}
	return first.number, last.number, code, nil
}

// frame applies the defaults of FITS 4.0, section 8.3, and knows the older keywords.
func (r *reader) frame() (string, error) {
	name := strings.ToUpper(cmp.Or(r.Header["RADESYS"], r.Header["RADECSYS"]))
	equinox, err := strconv.ParseFloat(strings.TrimLeft(cmp.Or(r.Header["EQUINOX"], r.Header["EPOCH"]), "JB"), 64)
	hasEquinox := err == nil && equinox > 0
	switch {
	case name == "ICRS", name == "" && !hasEquinox:
		return "ICRS", nil
	case name == "FK4" && !hasEquinox:
		return "FK4 B1950", nil
	case name == "FK5" && !hasEquinox:
		return "FK5 J2000", nil
	case name == "FK4", name == "" && equinox < 1984:
		return fmt.Sprint("FK4 B", equinox), nil
	case name == "FK5", name == "":
		return fmt.Sprint("FK5 J", equinox), nil
	}
	return "", unsupported("its frame is %q, and dtio reads only ICRS, FK5 and FK4", name)
}

// degreesIn has the units of angle, in lower case and in the singular.
var degreesIn = map[string]float64{
	"": 1, "deg": 1, "degree": 1, "degrees_east": 1, "degrees_north": 1, "arcmin": 1.0 / 60, "arcsec": 1.0 / 3600, "ma": 1.0 / 3600e3,
	"rad": 1 / degree, "radian": 1 / degree, "h": 15, "hr": 15, "hour": 15, "hourangle": 15,
}

// DegreesIn returns the degrees in a unit of angle, if it is one. No unit means degrees.
func DegreesIn(unit string) (factor float64, ok bool) {
	unit = strings.ToLower(strings.Trim(unit, " []"))
	if len(unit) > 1 {
		unit = strings.TrimSuffix(unit, "s")
	}
	factor, ok = degreesIn[unit]
	return factor, ok
}

// degrees returns the degrees in an axis's unit.
func (r *reader) degrees(axis int) float64 {
	unit := r.Header[key("CUNIT", axis)]
	factor, ok := DegreesIn(unit)
	if !ok {
		r.err = cmp.Or(r.err, unsupported("%s is %q, which is no unit of angle that dtio knows", key("CUNIT", axis), unit))
		return 1
	}
	return factor
}

func (s *Sky) readMatrix(r *reader, ra, dec int, shape []int64) error {
	rows := [2][]float64{r.row(ra), r.row(dec)}
	for i, axis := range [2]int{ra, dec} {
		for j := range rows[i] {
			rows[i][j] *= r.degrees(axis)
		}
	}
	if !r.hasMatrix("PC") && !r.hasMatrix("CD") {
		sin, cos := math.Sincos(r.number(key("CROTA", dec), 0) * degree)
		east, north := rows[0][ra], rows[1][dec]
		rows[0][ra], rows[0][dec], rows[1][ra], rows[1][dec] = east*cos, -north*sin, east*sin, north*cos
	}
	var along []int
	for j := range r.axes {
		if rows[0][j] != 0 || rows[1][j] != 0 {
			along = append(along, j)
		}
	}
	if len(along) > 2 {
		return unsupported("its position on the sky varies along %d axes, and dtio works out only two", len(along))
	}
	for i, j := range along {
		s.Along[i], s.origin[i], s.size[i] = j, r.origin(j), 1
		s.matrix[0][i], s.matrix[1][i] = rows[0][j], rows[1][j]
		if j < len(shape) {
			s.size[i] = shape[j]
		}
	}
	if x, y := solve(s.matrix, 1, 1); math.IsNaN(x+y) || math.IsInf(x+y, 0) {
		return malformed("the matrix from its pixels to the sky is singular")
	}
	return nil
}

func (s *Sky) readDistortion(r *reader, ra, dec int) (err error) {
	if r.has("AMDX1") && r.has("PLTRAH") {
		err := unsupported("its world coordinates are a DSS plate solution, which dtio does not apply")
		return errkind.WithHint(err, "ignore-attr AMDX1", "takes the header's approximation by "+s.Projection)
	}
	if err := cmp.Or(r.refuseDistortions(ra, s.Along[:]), r.refuseDistortions(dec, nil)); err != nil {
		return err
	}
	for i, name := range []string{"A", "B"} {
		s.sip[i], err = r.sip(name)
		if err != nil {
			return err
		}
	}
	hasSIP := s.sip[0] != nil || s.sip[1] != nil
	switch {
	case hasSIP && s.Projection == "TPV":
		s.sip = [2]polynomial{} // the same distortion, for readers that do not know TPV
	case hasSIP && s.Along != [2]int{0, 1}:
		return unsupported("it has a SIP distortion, but the sky does not lie along its first two axes")
	case hasSIP && s.Projection == "TAN":
		r.notes = append(r.notes, "the header has a SIP distortion (A_ORDER, B_ORDER) that its CTYPEs do not name: it is applied, as astropy does")
		s.Projection = "TAN-SIP"
	case hasSIP && s.Projection != "TAN-SIP":
		return unsupported("it has a SIP distortion (A_ORDER, B_ORDER) beside the projection %s, and dtio applies one only to TAN", s.Projection)
	case s.Projection == "TAN" && (r.hasParameters(dec, 0) || r.hasParameters(ra, 5)):
		s.Projection = "TPV" // as SCAMP wrote it before it had a name
	}
	if s.Projection == "TPV" {
		s.tpv = [2]polynomial{r.tpv(ra), r.tpv(dec)}
		if s.tpv[0] == nil || s.tpv[1] == nil {
			return malformed("its TPV distortion has no term that is not zero")
		}
		usesCD := r.hasMatrix("CD") && !r.hasMatrix("PC")
		if !usesCD && (r.number(key("CDELT", ra), 1) != 1 || r.number(key("CDELT", dec), 1) != 1) {
			r.notes = append(r.notes, "its TPV distortion is applied to degrees, after CDELT, as the convention says; astropy applies it before, and finds other positions")
		}
	}
	return nil
}

func (s *Sky) readProjection(r *reader, ra, dec int) error {
	// The reference point lies at the native pole, or else on the native equator.
	nativeLatitude := 90.0
	switch s.Projection {
	case "SIN":
		s.projection = orthographic{r.number(parameter(dec, 1), 0), r.number(parameter(dec, 2), 0)}
	case "ZEA":
		s.projection = equalArea{}
	case "CAR":
		middle, _ := s.toPlane(float64(s.size[0]-1)/2, float64(s.size[1]-1)/2)
		s.projection, nativeLatitude = plateCarree{middle * degree}, 0
	case "AIT":
		s.projection, nativeLatitude = hammerAitoff{}, 0
	default:
		s.projection = gnomonic{}
	}
	longitude, latitude := r.number(key("CRVAL", ra), 0)*r.degrees(ra), r.number(key("CRVAL", dec), 0)*r.degrees(dec)
	if math.Abs(latitude) > 90 {
		return malformed("%s is %v degrees, which is no declination", key("CRVAL", dec), latitude)
	}
	lonPole, latPole := 180.0, r.number("LATPOLE", 90)
	if latitude >= nativeLatitude {
		lonPole = 0
	}
	lonPole = r.number("LONPOLE", lonPole)
	// Without a polynomial among them, the longitude's parameters move the reference point and the poles.
	if s.projection != (gnomonic{}) || !r.hasParameters(dec, 0) && !r.hasParameters(ra, 5) && s.tpv[0] == nil {
		if r.number(parameter(ra, 1), 0) != 0 || r.number(parameter(ra, 2), nativeLatitude) != nativeLatitude {
			return unsupported("%s and %s move its projection's reference point, which dtio does not work out", parameter(ra, 1), parameter(ra, 2))
		}
		lonPole, latPole = r.number(parameter(ra, 3), lonPole), r.number(parameter(ra, 4), latPole)
	}
	if nativeLatitude == 90 {
		s.rotation = newRotation(longitude*degree, latitude*degree, lonPole*degree)
		return nil
	}
	return s.turnEquator(longitude*degree, latitude*degree, lonPole*degree, latPole*degree)
}

// turnEquator finds the rotation that takes the origin of native coordinates to
// the reference point. Of two places for the native pole, it takes the one nearer
// to latPole (Calabretta and Greisen 2002, section 2.4).
func (s *Sky) turnEquator(longitude, latitude, lonPole, latPole float64) error {
	poleLatitude := min(max(latPole, -math.Pi/2), math.Pi/2)
	if cos := math.Cos(lonPole); math.Abs(cos) > hair || latitude != 0 {
		ratio := math.Sin(latitude) / cos
		if ratio < -hair || ratio > 1+hair {
			return malformed("no rotation has both its reference point and its LONPOLE")
		}
		poleLatitude = math.Copysign(math.Acos(min(max(ratio, 0), 1)), latPole)
	}
	poleLongitude := longitude
	if math.Cos(latitude) > hair {
		unturned := newRotation(0, poleLatitude, lonPole)
		reached, _ := unturned[0].angles()
		poleLongitude -= reached
	}
	s.rotation = newRotation(poleLongitude, poleLatitude, lonPole)
	return nil
}
