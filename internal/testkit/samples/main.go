// Samples writes the small, synthetic files that the manual's commands use.
//
//	go run ./internal/testkit/samples testdata
package main

import (
	"log"
	"os"
	"path/filepath"
)

var samples = map[string]func() []byte{
	"sst.nc":         seaSurface,
	"model.nc":       modelRun,
	"coast.nc":       coast,
	"spectra.nc":     spectra,
	"catalogue.fits": catalogue,
	"sky.fits.fz":    skyImage,
	"cube.fits":      lineCube,
	"run.dat":        fortranRun,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: samples DIR")
	}
	for name, generate := range samples {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), generate(), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
