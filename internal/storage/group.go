package storage

import (
	"context"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/grid"
)

// A group is the columns of a scan that are members of the same elements. It
// reads them together, a slab of rows at a time, and frees a slab once all of its
// values have been taken. Its rows are the elements of its region.
type group struct {
	array     Array
	layout    Layout
	region    grid.Region
	members   []Member
	resources *Resources
	shelf     *shelf
	label     string

	window   stretch // the rows that may be asked for
	asked    []stretch
	rowBytes int64
	memory   int64
	keep     bool // slabs go on the shelf
	direct   bool // the columns need no group
	banding

	// loading is held while a slab is read. That takes all cores anyway, and it
	// keeps the slabs in order, which the stages rely on.
	loading  sync.Mutex
	frontier int64 // the row after the last slab that was loaded
	stage    *stage
	noSpool  bool // there is no place for temporary files

	mu    sync.Mutex
	slabs map[int64]*slab // by first row
	order []*slab         // those in memory and not on the shelf, oldest first
	spare [][]Block
}

// A slab is a range of rows, with a block for each member.
type slab struct {
	stretch
	blocks  []Block
	shelved []shelved // in place of blocks, if the slab is in the shelf's file
	kept    bool
	unread  int64 // values
	readers int
}

// add makes a column a member, and returns its number.
func (g *group) add(m Member, c Column) int {
	per := m.Cell.Len()
	rows := stretch{c.First / per, (c.First + c.N + per - 1) / per}
	if len(g.members) == 0 {
		g.window, g.rowBytes = rows, g.layout.ItemBytes
	}
	g.window = stretch{min(g.window.first, rows.first), max(g.window.end, rows.end)}
	g.rowBytes += per * m.Size()
	if g.layout.Nullable || g.rowBytes == 0 {
		g.rowBytes += per
	}
	g.keep = g.keep || c.Revisit
	g.members, g.asked = append(g.members, m), append(g.asked, stretch{c.First, c.First + c.N})
	return len(g.members) - 1
}

func (g *group) totalBytes() float64 { return float64(g.window.len()) * float64(g.rowBytes) }

// isWorthBuffering reports whether reading slabs saves work.
func (g *group) isWorthBuffering(byColumn bool) bool {
	s, strided := g.array.(*Strided)
	switch {
	case !strided:
		return !g.layout.Cheap
	case s.Source.mapped && g.layout.Grid != nil:
		return isTransposed(g.region.Shape(), s.Strides) && cover(g.region, s.Strides, 0, 1).len() > releaseBytes
	case s.Source.mapped:
		// A few passes over mapped records cost less than a temporary file.
		const fewPasses = 8
		return byColumn && len(g.members) > fewPasses
	}
	return g.layout.Remote || g.layout.Grid != nil || g.keep || len(g.members) > 1
}

// read fills the chosen parts, slab by slab.
func (g *group) read(ctx context.Context, s *Scan, parts []Part, chosen []int) error {
	rows := stretch{g.window.end, 0}
	for _, i := range chosen {
		part := &parts[i]
		per := g.members[s.columns[part.Column].member].Cell.Len()
		rows = stretch{min(rows.first, part.First/per), max(rows.end, (part.First+part.N+per-1)/per)}
	}
	for row := rows.first; row < rows.end; {
		held, err := g.hold(ctx, row)
		if err != nil {
			return err
		}
		taken := int64(0)
		for _, i := range chosen {
			var n int64
			if n, err = g.serve(held, s.columns[parts[i].Column].member, &parts[i]); err != nil {
				break
			}
			taken += n
		}
		row = held.end
		g.release(held, taken)
		if err != nil {
			return err
		}
	}
	return nil
}

// serve copies what a slab holds of a part, and returns how many values that is.
func (g *group) serve(from *slab, member int, part *Part) (int64, error) {
	m := &g.members[member]
	per := m.Cell.Len()
	values := stretch{from.first * per, from.end * per}.within(stretch{part.First, part.First + part.N})
	if values.len() <= 0 {
		return 0, nil
	}
	at, first, hasItems := values.first-part.First, values.first-from.first*per, g.layout.ItemBytes > 0 && m.Size() > 0
	if from.shelved != nil {
		return values.len(), g.shelf.read(part.Block, at, &from.shelved[member], first, values.len(), hasItems)
	}
	return values.len(), part.Block.put(at, &from.blocks[member], first, values.len(), m.Size(), hasItems)
}

// hold returns the slab of a row, which stays in place until it is released.
func (g *group) hold(ctx context.Context, row int64) (*slab, error) {
	rows, _ := g.slabAt(row)
	if held := g.find(rows.first); held != nil {
		return held, nil
	}
	g.loading.Lock()
	defer g.loading.Unlock()
	if held := g.find(rows.first); held != nil {
		return held, nil
	}
	// Another goroutine is about to ask for the slabs just before this one. They
	// come first if that spares making their stage again.
	for g.stage != nil && g.frontier < min(rows.first, g.stage.end) && rows.first >= g.stage.end && (rows.first-g.frontier)*g.rowBytes <= g.memory {
		earlier := g.find(g.frontier)
		if earlier == nil {
			var err error
			if earlier, err = g.load(ctx, g.frontier); err != nil {
				return nil, err
			}
		}
		g.frontier = earlier.end
		g.release(earlier, 0)
	}
	return g.load(ctx, row)
}

func (g *group) find(first int64) *slab {
	g.mu.Lock()
	defer g.mu.Unlock()
	found := g.slabs[first]
	if found != nil {
		found.readers++
	}
	return found
}

// load reads the slab of a row, and holds it.
func (g *group) load(ctx context.Context, row int64) (*slab, error) {
	rows, stageRows := g.slabAt(row)
	if rows.first == g.frontier || g.stage == nil || g.stage.stretch != stageRows {
		defer func() { g.frontier = rows.end }()
	}
	read, err := g.source(ctx, stageRows)
	if err != nil {
		return nil, err
	}
	s := &slab{stretch: rows, blocks: g.spareBlocks(), readers: 1}
	for i := range g.members {
		per := g.members[i].Cell.Len()
		s.blocks[i].Reset(rows.len()*per, g.members[i].Size(), g.layout)
		s.unread += max(stretch{rows.first * per, rows.end * per}.within(g.asked[i]).len(), 0)
	}
	err = g.region.Boxes(rows.first, rows.len(), func(b grid.Box) error { return read(ctx, b, s.blocks, b.First-rows.first) })
	if err != nil {
		return nil, err
	}
	if g.stage != nil && g.stage.stretch == stageRows {
		g.stage.unread -= rows.len()
		if g.stage.unread <= 0 {
			err = g.dropStage()
		}
	}
	g.admit(s)
	return s, err
}

// A boxReader puts a box of a group's rows at a row of blocks, one for each member.
type boxReader func(ctx context.Context, b grid.Box, blocks []Block, at int64) error

// readBox is the boxReader that asks the array itself.
func (g *group) readBox(ctx context.Context, b grid.Box, blocks []Block, at int64) error {
	// What is this small is likely a coordinate, which a selection reads several times.
	const small = 256 << 10
	r := Request{Region: g.region.Part(b.Sides), Resources: g.resources, Once: g.totalBytes() > small}
	for i, m := range g.members {
		t := Dense(m, &blocks[i], r.Region)
		t.Origin = at * m.Cell.Len()
		r.Targets = append(r.Targets, t)
	}
	return g.array.Read(ctx, r)
}

func (g *group) spareBlocks() []Block {
	g.mu.Lock()
	defer g.mu.Unlock()
	if last := len(g.spare) - 1; last >= 0 {
		blocks := g.spare[last]
		g.spare = g.spare[:last]
		return blocks
	}
	return make([]Block, len(g.members))
}

// admit makes a new slab known. Slabs that were never read to their end make room for it.
func (g *group) admit(s *slab) {
	var moved []Block
	if g.keep {
		s.shelved, s.kept = g.shelf.keep(s.blocks, g.members)
		if s.shelved != nil {
			moved, s.blocks = s.blocks, nil
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.slabs == nil {
		g.slabs = map[int64]*slab{}
	}
	g.slabs[s.first] = s
	if moved != nil && s.end < g.window.end {
		g.spare = append(g.spare, moved)
	}
	if s.kept {
		return
	}
	// Each of a few goroutines may be at work in a slab of its own.
	const alwaysHeld = 6
	g.order = append(g.order, s)
	bytes := int64(0)
	for _, held := range g.order {
		bytes += held.len() * g.rowBytes
	}
	if oldest := g.order[0]; oldest.readers == 0 && (len(g.order) > alwaysHeld && bytes > g.memory || len(g.order) > 2 && bytes > 2*g.memory) {
		g.free(oldest)
	}
}

// release ends a hold, during which so many values were taken.
func (g *group) release(s *slab, taken int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	s.readers--
	s.unread -= taken
	if s.readers == 0 && s.unread <= 0 && !g.keep {
		g.free(s)
	}
}

func (g *group) free(s *slab) {
	delete(g.slabs, s.first)
	g.order = slices.DeleteFunc(g.order, func(held *slab) bool { return held == s })
	if s.end == g.window.end {
		g.spare = nil
	} else if len(g.spare) < 2 {
		g.spare = append(g.spare, s.blocks)
	}
}

func (g *group) close() error {
	g.slabs, g.order, g.spare = nil, nil, nil
	return g.dropStage()
}
