// Package wcs ties the pixels of a FITS image to world coordinates: positions on
// the sky, and linear axes such as frequency (FITS 4.0, section 8).
//
// Pixels count from 0 at the centre of the first, and axes from 0 for NAXIS1.
// Angles are degrees, in the header's own frame. Whatever the package cannot work
// out exactly it refuses by name. It does no I/O.
package wcs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxAxes is the most axes that the keywords can number.
const maxAxes = 99

// A System is the world coordinates of one image.
type System struct {
	// Axes has those that have a CTYPE, in the header's order.
	Axes []*Axis
	// Sky is nil if there are no celestial axes, or if they are refused.
	Sky *Sky
	// Columns, in a list of events, has the index of the column that holds each
	// pixel axis. Such columns count pixels from 1.
	Columns []int
}

// An Axis is one world coordinate.
type Axis struct {
	// Name is "ra", "dec", or else the CTYPE in lower case, up to any hyphen.
	// Linear axes that would share one have their number after it: "linear2".
	Name string
	Type string // the CTYPE
	Unit string
	// Celestial says that it is a longitude or a latitude.
	Celestial bool
	// Along lists the pixel axes that it varies along, which ascend. A header may
	// describe more axes than the image has: the only pixel of those is 0.
	Along []int
	// At returns its value at a pixel, which has an entry for each of Along. That
	// is NaN for a pixel off the sky.
	At func(pixel []float64) float64
	// Refusal, if not nil, is why there are no Along and At.
	Refusal error
	// Notes say where the header is in doubt, and how it was read.
	Notes []string

	number int // from 0
}

// Read returns the system that a header describes, or nil if it has none. The
// shape starts with NAXIS1.
func Read(h Header, shape []int64) *System {
	n := min(max(len(shape), h.axisCount()), maxAxes)
	s := new(System)
	var celestial []*Axis
	for i := range n {
		a := &Axis{Type: h[key("CTYPE", i)], Unit: h[key("CUNIT", i)], number: i}
		if a.Type == "" {
			continue
		}
		a.Name = nameOf(a.Type)
		a.Celestial = IsCelestial(a.Type)
		if a.Celestial {
			celestial = append(celestial, a)
		} else {
			a.Refusal = a.readLinear(&reader{Header: h, axes: n})
		}
		s.Axes = append(s.Axes, a)
	}
	if len(s.Axes) == 0 {
		return nil
	}
	if len(celestial) > 0 {
		s.readSky(&reader{Header: h, axes: n}, celestial, shape)
	}
	s.numberNamesakes()
	return s
}

func nameOf(kind string) string {
	name, _, _ := strings.Cut(strings.ToLower(kind), "-")
	return strings.TrimSpace(name)
}

// numberNamesakes gives each linear axis a name of its own.
func (s *System) numberNamesakes() {
	uses := map[string]int{"": 1}
	for _, a := range s.Axes {
		uses[a.Name]++
	}
	for _, a := range s.Axes {
		if uses[a.Name] > 1 && !a.Celestial {
			a.Name = key(cmp.Or(a.Name, "axis"), a.number)
		}
	}
}

func (s *System) readSky(r *reader, celestial []*Axis, shape []int64) {
	sky, err := readSky(r, celestial, shape)
	for _, a := range celestial {
		a.Refusal = err
		if err != nil {
			continue
		}
		a.Unit, a.Along, a.Notes = "deg", sky.Along[:], r.notes
		a.At = func(pixel []float64) float64 {
			ra, dec := sky.Position(pixel[0], pixel[1])
			if a.Name == "ra" {
				return ra
			}
			return dec
		}
	}
	s.Sky = sky
}

// Axis returns the axis with a name, or the only one with a CTYPE, in any case, or nil.
func (s *System) Axis(name string) *Axis {
	for _, a := range s.Axes {
		if strings.EqualFold(name, a.Name) || strings.EqualFold(name, a.Type) && a.Name == nameOf(a.Type) {
			return a
		}
	}
	return nil
}

// SkyRefusal returns why the celestial axes are refused, or nil.
func (s *System) SkyRefusal() error {
	if i := slices.IndexFunc(s.Axes, func(a *Axis) bool { return a.Celestial }); i >= 0 {
		return s.Axes[i].Refusal
	}
	return nil
}

// String describes the system in a line, as "ra, dec (ICRS, TAN); freq (Hz)".
func (s *System) String() string {
	var parts, refused []string
	if s.Sky != nil {
		parts = append(parts, fmt.Sprintf("ra, dec (%s, %s)", s.Sky.Frame, s.Sky.Projection))
	}
	for _, a := range s.Axes {
		switch {
		case a.Refusal != nil:
			refused = append(refused, a.Type)
		case a.Celestial:
		case a.Unit != "":
			parts = append(parts, a.Name+" ("+a.Unit+")")
		default:
			parts = append(parts, a.Name)
		}
	}
	if refused != nil {
		parts = append(parts, strings.Join(refused, ", ")+" (not supported)")
	}
	return strings.Join(parts, "; ")
}

// IsCelestial reports whether a CTYPE is that of a longitude or a latitude.
func IsCelestial(kind string) bool { return isLongitude(nameOf(kind)) || isLatitude(nameOf(kind)) }

// IsEquatorial reports whether a name is "ra" or "dec", in any case.
func IsEquatorial(name string) bool {
	return strings.EqualFold(name, "ra") || strings.EqualFold(name, "dec")
}

// isLongitude and isLatitude know the pairs RA and DEC, xLON and xLAT, and xyLN
// and xyLT (FITS 4.0, section 8.3).
func isLongitude(name string) bool {
	return name == "ra" || len(name) == 4 && (name[1:] == "lon" || name[2:] == "ln")
}

func isLatitude(name string) bool {
	return name == "dec" || len(name) == 4 && (name[1:] == "lat" || name[2:] == "lt")
}
