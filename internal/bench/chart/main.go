// Chart draws docs/performance.svg from what the benchmark suites print with --json:
//
//	cat chunked.json pipeline.json remote.json read.json convert.json pack.json |
//		go run ./internal/bench/chart > docs/performance.svg
//
// A dot is a peer's time over dtio's for one workload, and a bar is their geometric mean.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"
)

const (
	width, top, rowHeight = 780, 62, 38
	parity, octave        = 350, 64 // where a ratio of 1 lies, and how far on one of 2 does
	least, most           = 0.5, 64.0
)

// A row of the chart shows one column of the table whose title starts with title.
type row struct{ job, peers, title, column string }

var rows = []row{
	{"Compressed chunks", "netCDF4, h5py, zarr, tensorstore, astropy, fitsio", "compressed chunks", "best/dtio"},
	{"Small plain chunks", "netCDF4, h5py", "plain chunks", "best/dtio"},
	{"Whole jobs", "Python scripts, xarray with dask, CDO", "wall time", "best/dtio"},
	{"Slices over HTTP", "netCDF4, scipy, h5py, zarr, tensorstore", "seconds", "best/dtio"},
	{"Slices of a classic file", "netCDF4, numpy's memmap, h5py", "read", "python/dtio"},
	{"Converting to Parquet", "a Python script", "wall time", "python/dtio"},
	{"Pack and unpack", "MPICH, Open MPI", "native", "best/dtio"},
	{"The same in external32", "MPICH, Open MPI", "external32,", "best/dtio"},
}

type table struct {
	Title string
	Rows  map[string]map[string]any
}

func readTables(r io.Reader) (all []table, err error) {
	for suites := json.NewDecoder(r); err == nil && suites.More(); {
		var tables []table
		err = suites.Decode(&tables)
		all = append(all, tables...)
	}
	return all, err
}

// ratios returns the row's figure for each workload, in ascending order.
func (r row) ratios(tables []table) (ratios []float64) {
	for _, t := range tables {
		for _, workload := range t.Rows {
			if ratio, ok := workload[r.column].(float64); ok && strings.HasPrefix(t.Title, r.title) {
				ratios = append(ratios, ratio)
			}
		}
	}
	slices.Sort(ratios)
	return ratios
}

func geometricMean(values []float64) float64 {
	var logs float64
	for _, value := range values {
		logs += math.Log(value)
	}
	return math.Exp(logs / float64(len(values)))
}

func main() {
	tables, err := readTables(os.Stdin)
	if err != nil {
		log.Fatalf("the input is not the suites' JSON: %v", err)
	}
	bottom := top + rowHeight*len(rows)
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`+"\n", width, bottom+28)
	fmt.Println(`<rect width="100%" height="100%" fill="white"/>`)
	fmt.Println(`<text x="12" y="22" font-size="15">How many times faster dtio is than the fastest peer</text>`)
	fmt.Println(`<text x="12" y="42" fill="#555">A bar is the geometric mean. A dot is one workload, and left of 1× dtio is the slower.</text>`)
	for ratio := least; ratio <= most; ratio *= 2 {
		fmt.Printf(`<path d="M%.0f %dV%d" stroke="#ddd"/>`, place(ratio), top-6, bottom)
		fmt.Printf(`<text x="%.0f" y="%d" text-anchor="middle">%g×</text>`+"\n", place(ratio), bottom+16, ratio)
	}
	for i, r := range rows {
		ratios := r.ratios(tables)
		if len(ratios) == 0 {
			log.Fatalf("the input has no table %q with the column %s", r.title, r.column)
		}
		r.draw(top+i*rowHeight, ratios)
	}
	fmt.Printf(`<path d="M%d %dV%d" stroke="black"/></svg>`+"\n", parity, top-6, bottom)
}

func place(ratio float64) float64 { return parity + octave*math.Log2(ratio) }

func (r row) draw(y int, ratios []float64) {
	mean := geometricMean(ratios)
	from, to := min(parity, place(mean)), max(parity, place(mean))
	fmt.Printf(`<text x="12" y="%d" font-size="13">%s</text><text x="12" y="%d" font-size="10" fill="#555">%s</text>`+"\n", y+12, r.job, y+25, r.peers)
	fmt.Printf(`<rect x="%.1f" y="%d" width="%.1f" height="15" fill="#1f6fb2"/>`, from, y, to-from)
	fmt.Printf(`<text x="%.0f" y="%d" font-weight="bold">%.1f×</text>`+"\n", to+5, y+12, mean)
	for _, ratio := range ratios {
		fmt.Printf(`<circle cx="%.1f" cy="%d" r="2.5" fill="#d9822b" opacity="0.7"/>`, place(ratio), y+22)
	}
	fmt.Println()
}
