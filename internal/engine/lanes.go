package engine

const (
	cacheLine = 64

	// lastCache is a guess at the bytes that stay in the last level of the cache.
	lastCache = 16 << 20

	// A walk through main memory is faster in several lanes at once, as that keeps
	// more of the processor's prefetchers busy. In the cache it is a little slower.
	lanes = 4
)

// strides moves rows of a run's blocks. A row may be a single block.
func (m *mover) strides(run *step, at, pos int64, row, rows level) {
	if row == once {
		row, rows = rows, once
	}
	var touched int64 // bytes of cache lines, by the whole copy
	pitch := max(row.data, -row.data)
	if m.total > 0 && run.Size <= cacheLine {
		touched = m.total / run.Size * min(pitch, cacheLine)
	}
	switch {
	case rows.n >= lanes && pitch >= 8 && touched >= lastCache/4: // each row's start stalls a lone prefetcher
		each := rows.n / lanes
		across := level{lanes, each * rows.data, each * rows.stream}
		for k := range each {
			m.grid(run, run.Size, at+k*rows.data, pos+k*rows.stream, across, row)
		}
		at, pos, rows.n = at+lanes*across.data, pos+lanes*across.stream, rows.n%lanes
	case rows.n == 1 && row.n >= lanes && pitch >= cacheLine/2 && touched >= lastCache:
		each := row.n / lanes
		across := level{lanes, each * row.data, each * row.stream}
		m.grid(run, run.Size, at, pos, across, level{each, row.data, row.stream})
		at, pos, row.n = at+lanes*across.data, pos+lanes*across.stream, row.n%lanes
	}
	if row.n > 0 && rows.n > 0 {
		m.grid(run, run.Size, at, pos, row, rows)
	}
}
