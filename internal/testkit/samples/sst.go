package main

import (
	"encoding/binary"
	"math"

	"github.com/dtio/dtio/internal/format/cdf"
)

const (
	latitudes  = 90
	longitudes = 180
	fill       = -999
)

// days are the middles of January, April, July and October 2020.
var days = []float32{14, 105, 196, 288}

// seaSurface returns a NetCDF file that is packed as satellite products are.
func seaSurface() []byte {
	h := seaSurfaceHeader()
	if err := h.Layout(); err != nil {
		panic(err) // the header is a constant
	}
	file := h.Encode()
	for j := range latitudes {
		file = append(file, bigEndian(float32(2*j-89))...)
	}
	for i := range longitudes {
		file = append(file, bigEndian(float32(2*i))...)
	}
	for _, day := range days {
		file = append(file, bigEndian(day)...)
		for cell := range latitudes * longitudes {
			lat, lon, packed := float64(cell/longitudes*2-89), float64(cell%longitudes*2), int16(fill)
			if !isLand(lat, lon) {
				packed = int16(math.Round(100 * temperature(lat, lon, float64(day))))
			}
			file = append(file, bigEndian(packed)...)
		}
	}
	return file
}

func seaSurfaceHeader() *cdf.Header {
	described := func(name, units string, more ...cdf.Attr) []cdf.Attr {
		return append([]cdf.Attr{cdf.Text("long_name", name), cdf.Text("units", units)}, more...)
	}
	return &cdf.Header{
		Records: int64(len(days)),
		Dims:    []cdf.Dim{{Name: "time"}, {Name: "lat", Len: latitudes}, {Name: "lon", Len: longitudes}},
		Attrs: []cdf.Attr{
			cdf.Text("title", "Synthetic sea surface temperature"),
			cdf.Text("source", "A formula, not a measurement"),
			cdf.Text("Conventions", "CF-1.11"),
		},
		Vars: []cdf.Var{
			{Name: "lat", Dims: []int{1}, Type: cdf.Float, Attrs: described("Latitude", "degrees_north")},
			{Name: "lon", Dims: []int{2}, Type: cdf.Float, Attrs: described("Longitude", "degrees_east")},
			{Name: "time", Dims: []int{0}, Type: cdf.Float, Attrs: described("Time", "days since 2020-01-01")},
			{Name: "sst", Dims: []int{0, 1, 2}, Type: cdf.Short, Attrs: described("Sea surface temperature (synthetic)", "degree_C",
				cdf.Attr{Name: "scale_factor", Type: cdf.Float, Data: bigEndian(float32(0.01))},
				cdf.Attr{Name: "add_offset", Type: cdf.Float, Data: bigEndian(float32(0))},
				cdf.Attr{Name: "_FillValue", Type: cdf.Short, Data: bigEndian(int16(fill))})},
		},
	}
}

func bigEndian(value any) []byte { return encode(binary.BigEndian, value) }

func encode(order binary.ByteOrder, value any) []byte {
	b, err := binary.Append(nil, order, value)
	if err != nil {
		panic(err) // the generator passes only values of fixed size
	}
	return b
}

// patches are warm and cold waters: latitude, longitude, their half-widths, and degrees Celsius.
var patches = [][5]float64{
	{-2, 150, 14, 45, 2},   // the western Pacific's warm pool
	{-2, 262, 5, 35, -4},   // the equatorial cold tongue
	{-20, 282, 16, 14, -4}, // Peru
	{30, 237, 14, 16, -4},  // California
	{-24, 10, 12, 10, -4},  // Benguela
	{24, 340, 11, 10, -3},  // Canaries
	{36, 295, 5, 18, 3},    // the Gulf Stream
	{58, 348, 13, 26, 6},   // the North Atlantic Drift
	{50, 305, 7, 10, -5},   // Labrador
	{50, 155, 8, 18, -4},   // Oyashio
}

// temperature falls from the equator to the freezing point, with seasons and meanders.
func temperature(lat, lon, day float64) float64 {
	const degree = math.Pi / 180
	season := math.Cos(2 * math.Pi * (day - 225) / 366)
	meander := math.Sin(2*lat*degree) * (1.2*math.Sin(5*lon*degree+day) + 0.7*math.Sin((13*lon+9*lat)*degree))
	t := 32*math.Exp(-math.Pow(math.Abs(lat+meander-1)/49, 2.6)) - 3.6 + 3.2*season*math.Sin(2*lat*degree)*math.Cos(lat*degree)
	for _, p := range patches {
		north, east := (lat-p[0])/p[2], math.Remainder(lon-p[1], 360)/p[3]
		t += p[4] * math.Exp(-north*north-east*east)
	}
	return max(t, -1.8)
}
