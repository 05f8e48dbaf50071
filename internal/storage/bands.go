package storage

import (
	"fmt"
	"runtime"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/grid"
)

// Take the first dimension along which a chunk holds more than one chosen index.
// A band is one layer of chunks along it, with all the chosen indices of the later
// dimensions. It is a range of rows, and no chunk lies in two bands.
//
// A scan holds slabs in memory, which are ranges of rows too:
//
//  1. If two bands fit the budget, a slab is one band or more.
//  2. If not, the band is decoded once into a temporary file, and its slabs come from there.
//  3. If it passes the limit on temporary files too, it is cut into the fewest
//     stages that fit, and its chunks are decoded once for each.
const (
	// localSlab bytes are enough to keep a few cores busy, and remoteSlab to fill a network.
	localSlab  = 4 << 20
	remoteSlab = 32 << 20
	// spooledSlab is the size of the slabs that cut across a band.
	spooledSlab = 16 << 20
)

// A stretch is the rows from first up to end.
type stretch struct{ first, end int64 }

func (s stretch) len() int64 { return s.end - s.first }

func (s stretch) within(t stretch) stretch { return stretch{max(s.first, t.first), min(s.end, t.end)} }

// cutAt returns the one that holds a row, of the stretches of a length that s is cut into.
func (s stretch) cutAt(row, length int64) stretch {
	first := row - (row-s.first)%length
	return stretch{first, first + min(length, s.end-first)}
}

// A banding cuts a region's rows.
type banding struct {
	dim       int   // along which slabs or bands are cut; -1 if the region is one element
	inner     int64 // rows for each index of dim
	thickness int64 // about so many indices of dim make a slab
	cuts      grid.Cuts

	// For bands that are too large for memory; else 0.
	slabRows, stageRows int64
}

// plan settles the slabs, for so many bytes of memory and of temporary files.
func (g *group) plan(memory, spool int64) {
	g.memory = memory
	plane := g.region.Plane(g.window.len())
	g.window = stretch{g.window.first / plane * plane, (g.window.end + plane - 1) / plane * plane}

	cuts := g.layout.Grid
	if cuts == nil {
		cuts = grid.Regular(make([]int64, len(g.region))...)
	}
	chunkRows, bandDim, bandRows := int64(1), len(g.region)-1, int64(1)
	inner := int64(1)
	for dim := len(g.region) - 1; dim >= 0; dim-- {
		thickness := g.region[dim].Thickest(cuts[dim])
		chunkRows *= thickness
		if thickness > 1 {
			bandDim, bandRows = dim, thickness*inner
		}
		inner *= g.region[dim].N
	}
	mostRows := max(memory/2/g.rowBytes, 1)
	wantRows := max(localSlab/g.rowBytes, 2*int64(runtime.GOMAXPROCS(0))*chunkRows)
	if g.layout.Remote {
		wantRows = remoteSlab / g.rowBytes
	}
	if g.layout.Passes > 0 {
		mostRows = min(mostRows, max(spooledSlab/g.rowBytes, 1))
	} else {
		mostRows = max(mostRows, chunkRows) // it has to be in memory to be decoded
	}
	wantRows = max(min(wantRows, mostRows/2), 1)

	b := banding{dim: bandDim, inner: g.region[min(bandDim+1, len(g.region)):].Len()}
	for b.dim > 0 && b.inner*g.region[b.dim].N <= wantRows {
		b.inner *= g.region[b.dim].N
		b.dim--
	}
	if b.dim >= 0 {
		b.cuts, b.thickness = cuts[b.dim], max(wantRows/b.inner, 1)
		if 2*bandRows > wantRows {
			b.thickness = 1 // a slab is one band
		}
	}
	g.banding = b
	if bandRows = min(bandRows, g.window.len()); bandRows > mostRows {
		g.planStages(bandRows, mostRows, spool)
	}
}

// planStages settles how a band that is too large for memory is read.
func (g *group) planStages(bandRows, mostRows, spool int64) {
	g.thickness = 1
	wholePlanes := func(rows int64) int64 { return rows - rows%g.region.Plane(rows) }
	g.slabRows = wholePlanes(mostRows)
	passes := (bandRows-1)/g.slabRows + 1
	if passes < g.layout.Passes {
		return
	}
	// Items would not keep their places in a tile.
	if room := spool / g.rowBytes; room > 2*mostRows && g.layout.ItemBytes == 0 {
		g.slabRows = wholePlanes(min(mostRows/2+1, max(spooledSlab/g.rowBytes, 1)))
		slabs := (bandRows-1)/g.slabRows + 1
		passes = (slabs-1)/(room/g.slabRows) + 1
		if room >= bandRows {
			passes = 1
		}
		g.stageRows = ((slabs-1)/passes + 1) * g.slabRows
	}
	if passes > 1 && g.layout.Passes == 0 {
		g.resources.Note(fmt.Sprintf("%s: in row order its chunks need %s at once, which is more than memory and temporary files may take, "+
			"so each is decoded %d times; --spool-limit or --memory raises the limits", g.label, display.Bytes(bandRows*g.rowBytes), passes))
	}
}

// slabAt returns the slab that holds a row, and the stage that it is a part of,
// which is empty unless the slab comes from a temporary file.
func (g *group) slabAt(row int64) (slab, stage stretch) {
	if g.dim < 0 {
		return stretch{0, 1}, stretch{}
	}
	x := g.region[g.dim]
	start := row - row%(x.N*g.inner)
	from, to := x.Slab(row/g.inner%x.N, g.thickness, g.cuts)
	band := stretch{start + from*g.inner, start + to*g.inner}.within(g.window)
	switch {
	case g.slabRows == 0 || band.len() <= g.slabRows:
		return band, stretch{}
	case g.stageRows == 0:
		return band.cutAt(row, g.slabRows), stretch{}
	}
	return band.cutAt(row, g.slabRows), band.cutAt(row, g.stageRows)
}
