package model

import (
	"cmp"
	"context"
)

const (
	// tileBytes of records stay in the L2 cache while each column takes its part.
	tileBytes = 256 << 10
	// minTileRows spreads the cost of a call over enough values.
	minTileRows = 256
	// releaseBytes of a source are passed between releases of mapped pages.
	releaseBytes = 4 << 20
	// minStretch rows, however far apart, lie between releases.
	minStretch = 8
)

// ReadColumns decodes n rows, from first on, of each column into the matching
// element of dst. It is for scans: it releases mapped pages as it passes them.
func ReadColumns(ctx context.Context, cols []*Column, dst []Values, first, n int64) error {
	var passed pages
	defer passed.release()
	for i, c := range cols {
		var err error
		if per := c.Array.perRecord(); c.isRepeated() {
			err = c.readRepeated(ctx, &dst[i], first, n, &passed)
		} else {
			err = c.Array.begin(&dst[i], first*per, n*per)
		}
		if err != nil {
			return err
		}
	}
	tile, stretch := pace(cols, n)
	for at := int64(0); at < n; at += stretch {
		rows := min(stretch, n-at)
		if err := fetchTiles(ctx, cols, dst, first, at, rows, tile); err != nil {
			return err
		}
		for _, c := range cols {
			if per := c.Array.perRecord(); !c.isRepeated() {
				passed.add(c.Array, (first+at)*per, rows*per)
			}
		}
		passed.release()
	}
	for i, c := range cols {
		if !c.isRepeated() {
			if err := c.Array.finish(ctx, &dst[i], first*c.Array.perRecord(), true); err != nil {
				return err
			}
		}
	}
	return nil
}

// fetchTiles copies n rows, from row at of a read that starts at first.
func fetchTiles(ctx context.Context, cols []*Column, dst []Values, first, at, n, tile int64) error {
	for end := at + n; at < end; at += tile {
		for i, c := range cols {
			if c.isRepeated() {
				continue
			}
			per := c.Array.perRecord()
			if err := c.Array.fetch(ctx, &dst[i], at*per, (first+at)*per, min(tile, end-at)*per); err != nil {
				return err
			}
		}
	}
	return nil
}

// pace returns how many of n rows make a tile, and how many lie between releases.
func pace(cols []*Column, n int64) (tile, stretch int64) {
	pitch, sharing := int64(1), 0
	for _, c := range cols {
		if !c.isRepeated() {
			pitch = max(pitch, c.Array.pitch(count(c.rows)))
		}
		if c.Array.inRecords {
			sharing++
		}
	}
	stretch = min(max(BatchBytes(len(cols), releaseBytes)/pitch, minStretch), max(n, 1))
	if sharing < 2 {
		return stretch, stretch
	}
	return max(tileBytes/pitch, minTileRows), stretch
}

// Scan hands all the array's elements to visit, a batch at a time, and releases
// mapped pages as it passes them.
func (a *Array) Scan(ctx context.Context, visit func(first int64, v *Values)) error {
	var v Values
	for first, batch := int64(0), a.Batch(tileBytes); first < a.Len(); first += batch {
		n := min(batch, a.Len()-first)
		if err := a.begin(&v, first, n); err != nil {
			return err
		}
		if err := a.fetch(ctx, &v, 0, first, n); err != nil {
			return err
		}
		a.Release(first, n)
		if err := a.finish(ctx, &v, first, true); err != nil {
			return err
		}
		visit(first, &v)
	}
	return nil
}

// Batch returns how many elements, at least one, take about so many bytes and
// map no more of the source than a scan should hold.
func (a *Array) Batch(bytes int64) int64 {
	return min(max(bytes/max(a.weight(), 1), 1), max(releaseBytes/max(a.pitch(a.Len()), 1), minStretch))
}

// pitch returns the mean bytes of the source from one of an array's rows to the next.
func (a *Array) pitch(rows int64) int64 {
	if a.compiled().stored.slabs.elements > 0 {
		return a.stored.size * a.Len() / max(rows, 1) // in a slab
	}
	pitch := (a.stored.bytes.hi - a.stored.bytes.lo) / max(rows, 1)
	for _, f := range a.fields {
		pitch = max(pitch, f.pitch(rows))
	}
	return pitch
}

// weight estimates the bytes that reading takes for one element.
func (a *Array) weight() int64 {
	t := a.Type()
	weight := a.stored.size
	switch {
	case a.heap != nil:
		weight += cmp.Or(a.v.ListBytes, min(a.v.HeapSize/max(a.recordsInFile(), 1), maxListBytes))
	case t.Number != nil:
		weight = max(weight, t.Number.Size()*t.Cell())
	case t.Kind == Text:
		weight += 4
	}
	for _, f := range a.fields {
		weight += f.weight() * f.perRecord()
	}
	return weight
}

func (a *Array) recordsInFile() int64 {
	n := int64(1)
	for _, x := range a.axes {
		n *= x.dim.Len
	}
	return n
}
