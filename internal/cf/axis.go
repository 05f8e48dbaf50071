package cf

import (
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/cf/calendar"
	"github.com/dtio/dtio/internal/value"
)

// An Axis is what a coordinate measures (CF 1.11, chapter 4).
type Axis uint8

// The axes that CF marks.
const (
	NoAxis Axis = iota
	Longitude
	Latitude
	Vertical
	Time
)

// AxisOf returns what a variable measures, by its units and attributes, or else
// by its name. The longitudes and latitudes of a rotated grid count too: see
// [IsRotated].
func AxisOf(name, units string, attrs value.Attrs) Axis {
	name, units = strings.ToLower(name), strings.ToLower(strings.TrimSpace(units))
	standard, letter := Text(attrs, "standard_name"), strings.ToUpper(Text(attrs, "axis"))
	direction, isAngle := strings.CutPrefix(units, "degree")
	direction = strings.TrimLeft(strings.TrimPrefix(direction, "s"), "_ ")
	mayBeAngle := units == "" || strings.HasPrefix(units, "deg")
	switch {
	case isAngle && (direction == "east" || direction == "e"):
		return Longitude
	case isAngle && (direction == "north" || direction == "n"):
		return Latitude
	case calendar.IsTimeUnits(units) || letter == "T" || standard == "time":
		return Time
	case mayBeAngle && (strings.HasSuffix(standard, "longitude") || slices.Contains([]string{"lon", "long", "longitude"}, name)):
		return Longitude
	case mayBeAngle && (strings.HasSuffix(standard, "latitude") || name == "lat" || name == "latitude"):
		return Latitude
	case letter == "Z" || Text(attrs, "positive") != "" || isPressure(units) || slices.Contains(verticalNames, standard):
		return Vertical
	}
	return NoAxis
}

var verticalNames = []string{"depth", "height", "altitude", "air_pressure", "model_level_number"}

// IsRotated reports whether a longitude or latitude is that of a grid with a
// displaced pole, and so gives no place on Earth.
func IsRotated(attrs value.Attrs) bool {
	return strings.HasPrefix(Text(attrs, "standard_name"), "grid_")
}

// IsDownward reports whether a vertical coordinate grows downwards, as a depth
// or a pressure does (CF 1.11, section 4.3).
func IsDownward(units string, attrs value.Attrs) bool {
	if positive := Text(attrs, "positive"); positive != "" {
		return strings.EqualFold(positive, "down")
	}
	return isPressure(units) || Text(attrs, "standard_name") == "depth"
}

func isPressure(units string) bool {
	return slices.Contains([]string{"pa", "hpa", "kpa", "mb", "mbar", "millibar", "millibars", "bar", "dbar", "decibar"}, strings.ToLower(units))
}
