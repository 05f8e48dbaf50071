package wcs

import "math"

// A projection maps the sphere, in its native coordinates, to a plane whose unit
// is the radian (Calabretta and Greisen 2002, section 5). Both directions give
// NaNs for a point that has no image.
type projection interface {
	toPlane(v vector) (x, y float64)
	// toSphere returns a vector of unit length.
	toSphere(x, y float64) vector
	// rim returns the curve along which the sphere is cut or ends, just within the map, or nil.
	rim() curve
}

var nowhere = vector{math.NaN(), math.NaN(), math.NaN()}

// hair is the angle by which a rim lies within the map, and a point may lie without.
const hair = 1e-9

// gnomonic is TAN.
type gnomonic struct{}

func (gnomonic) toPlane(v vector) (x, y float64) {
	if v.z <= 0 {
		return math.NaN(), math.NaN()
	}
	return v.y / v.z, -v.x / v.z
}

func (gnomonic) toSphere(x, y float64) vector {
	z := 1 / math.Sqrt(1+x*x+y*y)
	return vector{-y * z, x * z, z}
}

func (gnomonic) rim() curve { return nil }

// orthographic is SIN, which two parameters may slant.
type orthographic struct{ xi, eta float64 }

// view returns the direction from which the sphere is seen.
func (p orthographic) view() vector { return vector{-p.eta, p.xi, 1} }

func (p orthographic) toPlane(v vector) (x, y float64) {
	if v.dot(p.view()) < 0 {
		return math.NaN(), math.NaN()
	}
	return v.y + p.xi*(1-v.z), -v.x + p.eta*(1-v.z)
}

func (p orthographic) toSphere(x, y float64) vector {
	// The depth below the pole is the smaller root of a quadratic, in the form that loses no digits.
	a, b, c := 1+p.xi*p.xi+p.eta*p.eta, 1+x*p.xi+y*p.eta, x*x+y*y
	depth := c / (b + math.Sqrt(b*b-a*c))
	return vector{p.eta*depth - y, x - p.xi*depth, 1 - depth}
}

func (p orthographic) rim() curve {
	longitude, latitude := p.view().angles()
	return circle(longitude, latitude, math.Pi/2-hair)
}

// equalArea is ZEA.
type equalArea struct{}

func (equalArea) toPlane(v vector) (x, y float64) {
	longitude, latitude := v.angles()
	radius := 2 * math.Sin((math.Pi/2-latitude)/2)
	sin, cos := math.Sincos(longitude)
	return radius * sin, -radius * cos
}

func (equalArea) toSphere(x, y float64) vector {
	square := x*x + y*y
	shrink := math.Sqrt(1 - square/4)
	return vector{-y * shrink, x * shrink, 1 - square/2}
}

func (equalArea) rim() curve { return circle(0, -math.Pi/2, hair) }

// plateCarree is CAR. Its plane repeats with each turn of longitude, so a place
// maps to the copy that is nearest to the middle of the image.
type plateCarree struct{ middle float64 }

func (p plateCarree) toPlane(v vector) (x, y float64) {
	longitude, latitude := v.angles()
	return p.middle + math.Remainder(longitude-p.middle, 2*math.Pi), latitude
}

func (plateCarree) toSphere(x, y float64) vector {
	if math.Abs(y) > math.Pi/2+hair {
		return nowhere
	}
	return toward(x, min(max(y, -math.Pi/2), math.Pi/2))
}

func (p plateCarree) rim() curve { return seam(p.middle) }

// seam returns both sides of the meridian that lies opposite a longitude.
func seam(middle float64) curve {
	return func(t float64) vector {
		up := 4*math.Abs(t-0.5) - 1
		return toward(middle+math.Copysign(math.Pi-hair, t-0.5), up*(math.Pi/2-hair))
	}
}

// hammerAitoff is AIT.
type hammerAitoff struct{}

func (hammerAitoff) toPlane(v vector) (x, y float64) {
	longitude, latitude := v.angles()
	half := toward(longitude/2, latitude)
	scale := math.Sqrt(2 / (1 + half.x))
	return 2 * scale * half.y, scale * half.z
}

func (hammerAitoff) toSphere(x, y float64) vector {
	square := 1 - x*x/16 - y*y/4
	if square < 0.5-hair {
		return nowhere
	}
	z := math.Sqrt(square)
	longitude, latitude := vector{2*square - 1, z * x / 2, z * y}.angles()
	return toward(2*longitude, latitude)
}

func (hammerAitoff) rim() curve { return seam(0) }
