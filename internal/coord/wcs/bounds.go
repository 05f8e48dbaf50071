package wcs

import "math"

// A Box is the pixels from First to Last, inclusive, along x and y.
type Box struct{ First, Last [2]int64 }

// samples is the number of points that stand for a curve. A circle of 10,000
// pixels' radius then comes out less than a thousandth of a pixel too small.
const samples = 1 << 14

// covers allows for rounding, so that a map of the whole sky holds its seam and its poles.
func (s *Sky) covers(x, y float64) bool {
	const half = 0.5 + 1e-9
	return x >= -half && x <= float64(s.size[0]-1)+half && y >= -half && y <= float64(s.size[1]-1)+half && min(s.size[0], s.size[1]) > 0
}

// nearest returns the pixel of the image that is nearest to a point.
func (s *Sky) nearest(x, y float64) (pixel [2]int64) {
	for i, at := range [2]float64{x, y} {
		pixel[i] = int64(min(max(math.Floor(at+0.5), 0), float64(s.size[i]-1)))
	}
	return pixel
}

// bounds is [Place.On] for a region.
//
// The part of the region that the image shows is bounded by the region's border,
// the image's edge and the projection's rim, so only those are searched.
func (s *Sky) bounds(region region) (Box, bool) {
	shown, whole := emptyBox(), emptyBox()
	broken := false // the border is no closed curve in the plane
	visit := func(x, y float64) {
		if math.IsNaN(x + y) {
			broken = true
			return
		}
		whole.add(s.nearest(x, y))
		if s.covers(x, y) {
			shown.add(s.nearest(x, y))
		}
	}
	within, border, rim := region.test(), region.border(), s.projection.rim()
	for i := range samples {
		t := float64(i) / samples
		visit(s.pixel(border(t)))
		if x, y := s.edge(t); within(s.direction(x, y)) {
			visit(x, y)
		}
		if rim == nil {
			continue
		}
		if v := s.rotation.apply(rim(t)); within(v) {
			visit(s.pixel(v))
			broken = true
		}
	}
	meets := shown.First[0] <= shown.Last[0]
	if broken {
		return shown, meets
	}
	return whole, meets
}

// edge goes round the image, as t goes from 0 to 1.
func (s *Sky) edge(t float64) (x, y float64) {
	x, y = aroundSquare(t)
	return x*float64(s.size[0]) - 0.5, y*float64(s.size[1]) - 0.5
}

// aroundSquare goes along one side of the unit square in each quarter of t.
func aroundSquare(t float64) (x, y float64) {
	return min(max(1.5-math.Abs(4*t-1.5), 0), 1), min(max(1.5-math.Abs(4*t-2.5), 0), 1)
}

func emptyBox() Box {
	return Box{First: [2]int64{math.MaxInt64, math.MaxInt64}, Last: [2]int64{-1, -1}}
}

func (b *Box) add(pixel [2]int64) {
	for i, at := range pixel {
		b.First[i], b.Last[i] = min(b.First[i], at), max(b.Last[i], at)
	}
}
