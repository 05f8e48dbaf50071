package checkpoint

import (
	"context"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// taskTiles is the adjacent tiles that one worker takes. Columns are cut at
// different elements, so neighbouring tiles share cache lines of a struct.
const taskTiles = 16

// widestTile is the most of a slice of structs that is loaded at a time. It fits a
// core's second-level cache.
const widestTile = 384 << 10

// A run is a rank's bytes of one column, where they lie side by side in the file.
type run struct {
	file        regionIO
	values      segment.Buffer
	basic       *datatype.Type
	start, size int64
	// The run may be cut at multiples of step from origin.
	origin, step int64
}

// moveRun moves a part that is one run of elements. It takes all columns of a
// tile together, so that a slice of structs passes through the cache only once.
func (m *mover) moveRun(ctx context.Context, a *array) error {
	var (
		runs     []run
		finishes []func() error
		total    int64
	)
	for i, c := range a.columns {
		if a.count == 0 || c.cellSize() == 0 {
			continue
		}
		values, finish, err := m.stage(a, c)
		if err != nil {
			return err
		}
		runs, finishes = append(runs, m.newRun(a, i, values)), append(finishes, finish)
		total += a.count * c.cellSize()
	}
	tile := max(m.tile, m.Chunk)
	if !m.writing {
		// A system call for a few KiB of a narrow column costs more than its bytes.
		tile = max(tile, min(tile*int64(len(runs)), widestTile))
	}
	tiles := ceilDiv(total, tile)
	err := inParallel(ctx, ceilDiv(tiles, taskTiles), func(task int64, scratch *[]byte) error {
		for tile := task * taskTiles; tile < min((task+1)*taskTiles, tiles); tile++ {
			for _, r := range runs {
				if err := m.moveBytes(ctx, r, r.edge(tile, tiles), r.edge(tile+1, tiles), scratch); err != nil {
					return err
				}
			}
		}
		return nil
	})
	for i := 0; i < len(finishes) && err == nil; i++ {
		err = finishes[i]()
	}
	return err
}

// newRun has reads take whole chunks, and writes whole aligned blocks of the
// file, which the kernel caches in large pages.
func (m *mover) newRun(a *array, column int, values segment.Buffer) run {
	c, region := a.columns[column], m.Regions[a.regions[column]]
	r := run{m.open(region), values, c.basic, region.Begin + a.first*c.cellSize(), a.count * c.cellSize(), region.Begin, m.Chunk}
	if m.writing {
		r.origin, r.step = 0, m.tile
	}
	return r
}

// edge returns where a tile starts in the file.
func (r *run) edge(tile, tiles int64) int64 {
	if tile == tiles {
		return r.start + r.size
	}
	at := r.start + min(tile*ceilDiv(r.size, tiles), r.size)
	return max(at-(at-r.origin)%r.step, r.start)
}

func (m *mover) moveBytes(ctx context.Context, r run, from, to int64, scratch *[]byte) (err error) {
	if from == to {
		return nil
	}
	// A write may start or end inside a value, which is converted whole.
	size := r.basic.Size()
	first := (from - r.start) / size * size
	n := ceilDiv(to-r.start, size)*size - first
	stored := storedIn(scratch, n, r.basic)
	if m.writing {
		if _, err := segment.CopyRange(ctx, stored, 0, r.values, first, n); err != nil {
			return err
		}
		_, err = r.file.WriteAt(stored.Data[from-r.start-first:][:to-from], from)
		return err
	}
	if _, err := r.file.ReadAt(stored.Data, from); err != nil {
		return err
	}
	_, err = segment.CopyRange(ctx, r.values, first, stored, 0, n)
	return err
}
