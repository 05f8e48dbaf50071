package engine

const (
	cacheLine = 64

	// lastCache is a guess at the bytes that stay in the last level of the cache.
	lastCache = 16 << 20

	// A walk through main memory is faster in several lanes at once, as that keeps
	// more of the processor's prefetchers busy. In the cache it is a little slower.
	lanes = 4

	// shortRow is the span of a row below which its start costs more than lanes do.
	shortRow = 32 << 10
)

// strides moves rows of a run's blocks. A row may be a single block.
func (m *mover) strides(run *step, at, pos int64, row, rows level) {
	if row == once {
		row, rows = rows, once
	}
	pitch := max(row.data, -row.data)
	switch {
	case rows.n >= lanes && pitch >= 8 && pitch < shortRow/row.n && m.touched(run, pitch) >= lastCache/4: // each row's start stalls a lone prefetcher
		each := rows.n / lanes
		across := level{lanes, each * rows.data, each * rows.stream}
		for k := range each {
			m.grid(run, run.Size, at+k*rows.data, pos+k*rows.stream, across, row)
		}
		at, pos, rows.n = at+lanes*across.data, pos+lanes*across.stream, rows.n%lanes
	case rows.n == 1 && row.n >= lanes && m.longWalk(run, pitch):
		each := row.n / lanes
		across := level{lanes, each * row.data, each * row.stream}
		m.grid(run, run.Size, at, pos, across, level{each, row.data, row.stream})
		at, pos, row.n = at+lanes*across.data, pos+lanes*across.stream, row.n%lanes
	}
	if row.n > 0 && rows.n > 0 {
		m.grid(run, run.Size, at, pos, row, rows)
	}
}

// touched returns the bytes of the cache lines that the whole copy visits, if it
// consists of short blocks of a run that lie pitch apart, and else 0.
func (m *mover) touched(run *step, pitch int64) int64 {
	if m.total == 0 || run.Size > cacheLine {
		return 0
	}
	return m.total / run.Size * min(pitch, cacheLine)
}

// longWalk reports whether a single row of such blocks is best moved in lanes.
func (m *mover) longWalk(run *step, pitch int64) bool {
	return pitch >= cacheLine/2 && m.touched(run, pitch) >= lastCache
}
