// Chart draws docs/performance.svg from the pack suite's results:
//
//	../shared/bench/run pack --dtio 'go run ./internal/bench' --json | go run ./internal/bench/chart > docs/performance.svg
//
// A bar is the faster MPI's time over dtio's for one layout, as the geometric
// mean of both sizes and both directions.
package main

import (
	"encoding/json"
	"fmt"
	"html"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
)

const (
	width, top, rowHeight = 720, 64, 28
	parity, octave        = 190, 80 // where a ratio of 1 lies, and how far on one of 2 does
)

type table struct {
	Title string
	Rows  map[string]map[string]any
}

// means returns the geometric mean of the ratio for each layout.
func (t table) means() map[string]float64 {
	logs, counts := map[string]float64{}, map[string]float64{}
	for id, row := range t.Rows {
		if ratio, ok := row["best/dtio"].(float64); ok {
			layout, _, _ := strings.Cut(id, "/")
			logs[layout] += math.Log(ratio)
			counts[layout]++
		}
	}
	for layout := range logs {
		logs[layout] = math.Exp(logs[layout] / counts[layout])
	}
	return logs
}

func main() {
	var tables []table
	if err := json.NewDecoder(os.Stdin).Decode(&tables); err != nil || len(tables) < 2 {
		log.Fatalf("the input is not the pack suite's JSON, with both representations: %v", err)
	}
	native, external := tables[0].means(), tables[1].means()
	layouts := slices.Sorted(maps.Keys(native))
	bottom := top + rowHeight*len(layouts)
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`+"\n", width, bottom+28)
	fmt.Println(`<rect width="100%" height="100%" fill="white"/>`)
	fmt.Println(`<text x="12" y="22" font-size="15">Pack and unpack on one thread: times faster than the faster of MPICH and Open MPI</text>`)
	fmt.Println(`<text x="12" y="44"><tspan fill="#1f6fb2">■ native</tspan> <tspan fill="#d9822b">■ external32</tspan></text>`)
	for ratio := 0.5; ratio <= 64; ratio *= 2 {
		fmt.Printf(`<path d="M%.0f %dV%d" stroke="#ddd"/>`, place(ratio), top-6, bottom)
		fmt.Printf(`<text x="%.0f" y="%d" text-anchor="middle">%g×</text>`+"\n", place(ratio), bottom+16, ratio)
	}
	for i, layout := range layouts {
		y := top + i*rowHeight
		fmt.Printf(`<text x="12" y="%d">%s</text>`+"\n", y+15, html.EscapeString(layout))
		bar(y, native[layout], "#1f6fb2")
		bar(y+11, external[layout], "#d9822b")
	}
	fmt.Printf(`<path d="M%d %dV%d" stroke="black"/></svg>`+"\n", parity, top-6, bottom)
}

func place(ratio float64) float64 { return parity + octave*math.Log2(ratio) }

func bar(y int, ratio float64, colour string) {
	from, to := min(parity, place(ratio)), max(parity, place(ratio))
	fmt.Printf(`<rect x="%.1f" y="%d" width="%.1f" height="10" fill="%s"/><text x="%.0f" y="%d" font-size="10">%.2f</text>`+"\n",
		from, y, to-from, colour, to+4, y+9, ratio)
}
