package wcs

import "math"

const degree = math.Pi / 180

// A vector points from the centre of the unit sphere to a place on it.
type vector struct{ x, y, z float64 }

// toward returns the vector of a longitude and a latitude in radians.
func toward(longitude, latitude float64) vector {
	sinLon, cosLon := math.Sincos(longitude)
	sinLat, cosLat := math.Sincos(latitude)
	return vector{cosLat * cosLon, cosLat * sinLon, sinLat}
}

// angles returns the longitude and the latitude in radians. The length of v does not matter.
func (v vector) angles() (longitude, latitude float64) {
	return math.Atan2(v.y, v.x), math.Atan2(v.z, math.Hypot(v.x, v.y))
}

func (v vector) dot(w vector) float64 { return v.x*w.x + v.y*w.y + v.z*w.z }

// A rotation has the directions to which it turns the three axes.
type rotation [3]vector

// newRotation turns native coordinates into celestial ones. The native pole
// lies at a celestial longitude and latitude, and the celestial pole at a native
// longitude (Calabretta and Greisen 2002, equation 2).
func newRotation(longitude, latitude, nativeLongitude float64) rotation {
	pole, north, west := toward(longitude, latitude), toward(longitude, latitude+math.Pi/2), toward(longitude-math.Pi/2, 0)
	sin, cos := math.Sincos(nativeLongitude)
	frame := rotation{north, west, pole}
	return rotation{frame.apply(vector{cos, -sin, 0}), frame.apply(vector{sin, cos, 0}), pole}
}

func (r *rotation) apply(v vector) vector {
	return vector{
		r[0].x*v.x + r[1].x*v.y + r[2].x*v.z,
		r[0].y*v.x + r[1].y*v.y + r[2].y*v.z,
		r[0].z*v.x + r[1].z*v.y + r[2].z*v.z,
	}
}

func (r *rotation) undo(v vector) vector { return vector{r[0].dot(v), r[1].dot(v), r[2].dot(v)} }

// A curve gives a place on the sphere for each number from 0 to 1.
type curve func(t float64) vector

// circle returns the curve at an angle from a centre, in radians.
func circle(longitude, latitude, radius float64) curve {
	turn := newRotation(longitude, latitude, 0)
	return func(t float64) vector { return turn.apply(toward(2*math.Pi*t, math.Pi/2-radius)) }
}

// wrapped returns the angle from 0 up to 360 that is the same as one in degrees.
func wrapped(angle float64) float64 {
	angle = math.Mod(angle, 360)
	if angle < 0 {
		angle += 360
	}
	if angle == 360 || angle == 0 { // a tiny negative angle, or a negative zero
		return 0
	}
	return angle
}
