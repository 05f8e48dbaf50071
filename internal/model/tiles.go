package model

import (
	"context"
	"io"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/parallel"
)

// Where many slabs each take a few bytes of the same pages, a pass for each would
// make time grow with the square of the size. The array is then cut into tiles
// that are compact in the source, and each goes to a temporary file in C order.
// A slab is one run of bytes from every tile.
const (
	// minPasses over the same pages cost more than the temporary file.
	minPasses = 32
	// longRun bytes are as many as the system maps or reads around one page.
	longRun = 64 << 10
	// slabsBeforeTiles tells a scan from a look at the first rows.
	slabsBeforeTiles = 2
)

// tiles is a copy of a layout's elements, in native form.
type tiles struct {
	file io.ReaderAt
	all  []tile
}

// A tile is a box of elements, dense and in C order.
type tile struct {
	sides  []run
	offset int64
}

// needsTiles reports whether many slabs share the pages of the source.
func (l *layout) needsTiles() bool {
	order := slices.DeleteFunc(l.sourceOrder(), func(i int) bool { return l.axes[i].n == 1 })
	fastest := order[len(order)-1]
	side := max(l.slabs.elements/count(l.axes[fastest+1:]), 1)
	return side*minPasses <= l.axes[fastest].n && side*l.strides[fastest] < longRun
}

// makeTiles reads all the elements in one pass.
func (l *layout) makeTiles(ctx context.Context, d *Dataset) (*tiles, error) {
	size := l.n * l.size
	if !d.reserveSpool(size) {
		return nil, Errorf(ErrUnsupported, "its tiles exceed the limit on temporary files")
	}
	t := &tiles{all: l.cutTiles()}
	file, err := compressed.SpoolFrom(ctx, size, func(w io.Writer) error {
		var data []byte
		for _, tile := range t.all {
			axes := box{sides: tile.sides}.of(l.axes)
			data = sized(data, count(axes)*l.size)
			if err := l.readBox(ctx, d, data, axes); err != nil {
				return err
			}
			if _, err := w.Write(data); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		d.reserveSpool(-size)
		return nil, err
	}
	t.file = file
	d.OnClose(file)
	return t, nil
}

// cutTiles cuts the elements, in the source's order, into boxes no larger than a slab.
func (l *layout) cutTiles() (all []tile) {
	order := l.sourceOrder()
	axes := make([]axis, len(order))
	for at, i := range order {
		axes[at] = l.axes[i]
	}
	for first, n := int64(0), wholePlanes(axes, l.slabs.elements); first < l.n; first += n {
		_ = boxes(axes, first, min(n, l.n-first), func(b box) error { // never fails
			sides := make([]run, len(order))
			for at, i := range order {
				sides[i] = b.sides[at]
			}
			all = append(all, tile{sides, b.first * l.size})
			return nil
		})
	}
	return all
}

// read copies a range of l's elements to dst.
func (t *tiles) read(ctx context.Context, l *layout, dst []byte, first, n int64) error {
	native := &layout{place: place{rep: datatype.Native, unit: l.unit, units: l.units}}
	return boxes(l.axes, first, n, func(b box) error {
		return parallel.Do(ctx, len(t.all), func(i int) error {
			levels, offset, origin, meet := t.all[i].overlap(b.sides, l.size)
			if !meet {
				return nil
			}
			part, err := native.transfer(t.file, levels, offset, origin)
			if err != nil {
				return err
			}
			return runTransfers(ctx, []transfer{part}, dst[(b.first-first)*l.size:])
		})
	})
}

// overlap describes the copy of what the tile holds of a dense box in memory.
func (t tile) overlap(sides []run, size int64) (levels []stride, offset, origin int64, meet bool) {
	offset = t.offset
	file, memory := size, size
	for i, side := range slices.Backward(sides) {
		own := t.sides[i]
		lo, hi := max(own.start, side.start), min(own.start+own.n, side.start+side.n)
		if lo >= hi {
			return nil, 0, 0, false
		}
		if hi-lo > 1 {
			levels = append(levels, stride{hi - lo, file, memory})
		}
		offset, origin = offset+(lo-own.start)*file, origin+(lo-side.start)*memory
		file, memory = file*own.n, memory*side.n
	}
	return levels, offset, origin, true
}
