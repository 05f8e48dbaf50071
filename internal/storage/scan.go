package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/parallel"
)

// A Column is a plan's part in a scan.
type Column struct {
	Plan *Plan
	// First and N give the range of values that the scan may be asked for.
	First, N int64
	// Revisit says that values will be asked for more than once, or out of order.
	// Those that are costly to get are then kept, in memory or in a temporary file.
	Revisit bool
	// Label names the column in a note.
	Label string
}

// A Scan reads the values of some plans from start to end, in ranges of any
// length. It owns the buffers and the temporary files that let it decode each
// chunk once. Several goroutines may read neighbouring ranges at once.
type Scan struct {
	columns []scanColumn
	groups  []*group
	shelf   shelf
}

type scanColumn struct {
	Column
	group  *group // nil if the plan is read directly
	member int
}

// A Part asks a scan for a range of one column's values, at the start of a block
// that has been Reset for them.
type Part struct {
	Column   int
	First, N int64
	Block    *Block
}

// NewScan starts a scan within the budget of res. With byColumn, the columns are
// read one after the other and not side by side.
func NewScan(res *Resources, columns []Column, byColumn bool) *Scan {
	s := &Scan{columns: make([]scanColumn, len(columns)), shelf: shelf{resources: res, room: res.Memory() / 8}}
	groups := map[groupKey][]*group{}
	for i, c := range columns {
		s.columns[i].Column = c
		if c.N == 0 || c.Plan.values.Len() == 0 {
			continue
		}
		key, array, region, member := c.Plan.asMember(byColumn)
		at := slices.IndexFunc(groups[key], func(g *group) bool { return g.region.Equal(region) })
		if at < 0 {
			at = len(groups[key])
			g := &group{array: array, layout: array.Layout(), region: region, resources: res, shelf: &s.shelf, label: c.Label}
			groups[key], s.groups = append(groups[key], g), append(s.groups, g)
		}
		g := groups[key][at]
		s.columns[i].group, s.columns[i].member = g, g.add(member, c)
	}
	s.groups = slices.DeleteFunc(s.groups, func(g *group) bool {
		g.direct = !g.isWorthBuffering(byColumn)
		return g.direct
	})
	for i, c := range s.columns {
		if c.group != nil && c.group.direct {
			s.columns[i].group = nil
		}
	}
	s.share(res, byColumn)
	return s
}

// share divides the budget among the groups, by the bytes that each will read.
func (s *Scan) share(res *Resources, byColumn bool) {
	var total float64
	for _, g := range s.groups {
		g.keep = g.keep || byColumn && len(g.members) > 1
		total += g.totalBytes()
	}
	memory, spool := float64(res.Memory())*7/8, float64(res.SpoolRoom())
	for _, g := range s.groups {
		fraction := g.totalBytes() / total
		if byColumn {
			fraction = 1
		}
		g.plan(int64(memory*fraction), int64(spool*fraction))
	}
}

// A groupKey is the same for members of the same elements.
type groupKey struct {
	array   Array
	source  *Source
	strides string
}

// maxSharedRecord is the longest record whose variables are read together.
const maxSharedRecord = 64 << 10

// asMember describes a plan as a member of the elements that it may share with
// others. Strided arrays share theirs if they interleave, as the variables along
// NetCDF's record dimension do.
func (p *Plan) asMember(byColumn bool) (groupKey, Array, grid.Region, Member) {
	s, ok := p.array.(*Strided)
	if !ok || p.layout.Cheap && !byColumn {
		return groupKey{array: p.array}, p.array, p.region, p.member
	}
	m, rank := p.member, len(p.region)
	m.Offset += s.Offset
	if rank > 0 && s.Strides[0] <= maxSharedRecord && !isTransposed(s.Shape, s.Strides) {
		rank = 1
		m.Cell, m.CellStrides = slices.Concat(p.region[1:], m.Cell), slices.Concat(s.Strides[1:], m.CellStrides)
	}
	key := groupKey{source: s.Source, strides: fmt.Sprint(s.Strides[:rank], s.Shape[:rank])}
	if rank == 0 || s.Shape[0] < 2 || s.Offset+p.member.Offset >= p.flat.source.size {
		key = groupKey{array: p.array}
	} else {
		// Arrays that lie one after the other are no members of one record.
		key.strides += fmt.Sprint(p.flat.neighbourhood(s))
	}
	return key, &Strided{s.Source, 0, s.Shape[:rank], s.Strides[:rank]}, p.region[:rank], m
}

// neighbourhood numbers the stretch of the source, as long as the array, in which
// it starts. Arrays that interleave nearly always have the same, and no others do.
func (f *flat) neighbourhood(s *Strided) int64 {
	return s.Offset / max(cover(grid.Whole(s.Shape...), s.Strides, 0, 0).hi, 1)
}

// Read fills the parts, which are about the same rows of their columns. On
// failure it also says which part failed.
func (s *Scan) Read(ctx context.Context, parts []Part, rows int64) (failed int, err error) {
	if failed, err = s.readDirect(ctx, parts, rows); err != nil || len(s.groups) == 0 {
		return failed, err
	}
	// The parts of one group go together, and the groups side by side.
	var jobs [][]int
	at := map[*group]int{}
	for i, part := range parts {
		if g := s.columns[part.Column].group; g != nil && part.N > 0 {
			if _, ok := at[g]; !ok {
				at[g], jobs = len(jobs), append(jobs, nil)
			}
			jobs[at[g]] = append(jobs[at[g]], i)
		}
	}
	errs := make([]error, len(jobs))
	do := func(job int) error {
		errs[job] = s.columns[parts[jobs[job][0]].Column].group.read(ctx, s, parts, jobs[job])
		return errs[job]
	}
	if len(jobs) > 1 && s.groups[0].layout.Remote {
		err = parallel.Wait(ctx, len(jobs), maxRequests/4, do)
	} else {
		err = parallel.Do(ctx, len(jobs), do)
	}
	if job := slices.IndexFunc(errs, func(e error) bool { return e != nil }); job >= 0 {
		return jobs[job][0], errs[job]
	}
	return 0, err
}

// Close frees the scan's buffers and removes its temporary files. No read may be under way.
func (s *Scan) Close() error {
	var err error
	for _, g := range s.groups {
		err = errors.Join(err, g.close())
	}
	return errors.Join(err, s.shelf.close())
}
