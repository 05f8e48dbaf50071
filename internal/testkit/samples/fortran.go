package main

import (
	"encoding/binary"
	"math"
	"slices"
)

// fortranRun returns what gfortran writes for
//
//	write(10) nx, ny, steps
//	write(10) u        ! real(8) :: u(nx, ny), once for each step
//
// where u is a warm spot that spreads.
func fortranRun() []byte {
	const nx, ny, steps = 16, 10, 5
	file := record([]int32{nx, ny, steps})
	for step := range steps {
		u, spread := make([]float64, nx*ny), 4*float64(step+1)
		for at := range u {
			x, y := float64(at%nx-6), float64(at/nx-4)
			u[at] = math.Round(400e3/spread*math.Exp(-(x*x+y*y)/spread)) / 1e3
		}
		file = append(file, record(u)...)
	}
	return file
}

func record(values any) []byte {
	data := encode(binary.LittleEndian, values)
	marker := encode(binary.LittleEndian, int32(len(data)))
	return slices.Concat(marker, data, marker)
}
