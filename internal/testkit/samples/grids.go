package main

import (
	"math"

	"github.com/dtio/dtio/internal/format/cdf"
)

// A variable is one of a NetCDF file without records, and gives its value at each index.
type variable struct {
	name  string
	dims  []int
	attrs []string // names and texts in turn
	at    func(index []int) float64
}

// netCDF returns a file of float variables.
func netCDF(title string, dims []cdf.Dim, vars []variable) []byte {
	h := &cdf.Header{Dims: dims, Attrs: []cdf.Attr{cdf.Text("title", title), cdf.Text("source", "A formula, not a measurement")}}
	for _, v := range vars {
		stored := cdf.Var{Name: v.name, Dims: v.dims, Type: cdf.Float}
		for i := 0; i < len(v.attrs); i += 2 {
			stored.Attrs = append(stored.Attrs, cdf.Text(v.attrs[i], v.attrs[i+1]))
		}
		h.Vars = append(h.Vars, stored)
	}
	if err := h.Layout(); err != nil {
		panic(err) // the header is a constant
	}
	file := h.Encode()
	for _, v := range vars {
		var fill func(index []int)
		fill = func(index []int) {
			if len(index) == len(v.dims) {
				// Two decimals leave out the last bits, in which processors differ.
				file = append(file, bigEndian(float32(math.Round(100*v.at(index))/100))...)
				return
			}
			for i := range int(dims[v.dims[len(index)]].Len) {
				fill(append(index, i))
			}
		}
		fill(nil)
	}
	return file
}

// modelRun returns two years of monthly means in the 360_day calendar, with cell
// bounds and with variables of differing dimensions, as climate models write them.
func modelRun() []byte {
	const time, lat, lon, level, ends = 0, 1, 2, 3, 4
	latitude := func(i int) float64 { return float64(15*i) - 82.5 }
	air := func(month, j int) float64 {
		season := math.Cos(2 * math.Pi * float64(month-6) / 12)
		return 300 - 0.007*latitude(j)*latitude(j) + 0.15*season*latitude(j) + 0.01*float64(month)
	}
	return netCDF("Synthetic climate model run",
		[]cdf.Dim{{Name: "time", Len: 24}, {Name: "latitude", Len: 12}, {Name: "longitude", Len: 18}, {Name: "plev", Len: 3}, {Name: "bnds", Len: 2}},
		[]variable{
			{"time", []int{time}, []string{"units", "days since 2001-01-01", "calendar", "360_day", "bounds", "time_bnds"},
				func(i []int) float64 { return float64(30*i[0] + 15) }},
			{"time_bnds", []int{time, ends}, nil, func(i []int) float64 { return float64(30 * (i[0] + i[1])) }},
			{"latitude", []int{lat}, []string{"units", "degrees_north"}, func(i []int) float64 { return latitude(i[0]) }},
			{"longitude", []int{lon}, []string{"units", "degrees_east", "bounds", "longitude_bnds"},
				func(i []int) float64 { return float64(20 * i[0]) }},
			{"longitude_bnds", []int{lon, ends}, nil, func(i []int) float64 { return float64(20*(i[0]+i[1]) - 10) }},
			{"plev", []int{level}, []string{"units", "hPa", "positive", "down"}, func(i []int) float64 { return []float64{850, 500, 250}[i[0]] }},
			{"tas", []int{time, lat, lon}, []string{"long_name", "Near-surface air temperature", "units", "K"},
				func(i []int) float64 { return air(i[0], i[1]) + 2*math.Sin(float64(i[2])*math.Pi/4.5) }},
			{"ta", []int{time, level, lat}, []string{"long_name", "Zonal mean air temperature", "units", "K"},
				func(i []int) float64 { return air(i[0], i[2]) - []float64{9, 35, 65}[i[1]] }},
			{"orog", []int{lat, lon}, []string{"long_name", "Surface altitude", "units", "m"},
				func(i []int) float64 { return max(0, 900*math.Sin(float64(i[0]))*math.Cos(float64(i[1]))) }},
		})
}

// coast returns waves on a curvilinear grid, which bends along a shore.
func coast() []byte {
	place := func(i []int) (lat, lon float64) {
		radius, angle := 3+0.15*float64(i[0]), 0.06*float64(i[1])-0.5
		return 50 + radius*math.Cos(angle), 1.6*radius*math.Sin(angle) + 2
	}
	return netCDF("Synthetic waves on a curvilinear grid", []cdf.Dim{{Name: "y", Len: 16}, {Name: "x", Len: 24}}, []variable{
		{"nav_lat", []int{0, 1}, []string{"units", "degrees_north"}, func(i []int) float64 { lat, _ := place(i); return lat }},
		{"nav_lon", []int{0, 1}, []string{"units", "degrees_east"}, func(i []int) float64 { _, lon := place(i); return lon }},
		{"hs", []int{0, 1}, []string{"long_name", "Significant wave height", "units", "m", "coordinates", "nav_lat nav_lon"},
			func(i []int) float64 { return 0.4 + 0.15*float64(i[0]) + 0.3*math.Sin(float64(i[1])/4) }},
	})
}

// spectra returns those of three stars, in a file that ties no wavelengths to them.
func spectra() []byte {
	wavelength := func(pixel int) float64 { return float64(400 + 5*pixel) }
	magnitude := func(band float64) func([]int) float64 {
		return func(i []int) float64 { return 11 + 1.5*float64(i[0]) - band*(0.2+0.3*float64(i[0])) }
	}
	return netCDF("Synthetic spectra", []cdf.Dim{{Name: "star", Len: 3}, {Name: "pixel", Len: 61}}, []variable{
		{"wavelength", []int{1}, []string{"units", "nm"}, func(i []int) float64 { return wavelength(i[0]) }},
		{"flux", []int{0, 1}, []string{"units", "mJy"}, func(i []int) float64 {
			fromLine := (wavelength(i[1]) - 656) / 6 // of hydrogen
			return 100 * math.Pow(wavelength(i[1])/550, float64(i[0]-1)) * (1 - 0.5*math.Exp(-fromLine*fromLine))
		}},
		{"mag_g", []int{0}, nil, magnitude(0)},
		{"mag_r", []int{0}, nil, magnitude(1)},
		{"mag_i", []int{0}, nil, magnitude(1.5)},
	})
}
