package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/parallel"
)

// Strided is an array whose elements lie at equal steps in a source.
type Strided struct {
	Source *Source
	Offset int64
	Shape  []int64
	// Strides gives the bytes from one index to the next, none negative.
	Strides []int64
}

const (
	// releaseBytes of a source are passed between releases of mapped pages.
	releaseBytes = 4 << 20
	// grainBytes that are neighbours in the source are best read together.
	grainBytes = 1 << 20
	// cheapPasses over the same mapped pages cost less than a temporary file.
	cheapPasses = 32
	// recordWindow bytes of records are read at a time for all their members.
	recordWindow = 1 << 20
)

// Fits reports whether every offset of elements of a size is an int64.
func (s *Strided) Fits(size int64) bool {
	end, ok := checked.Add(s.Offset, size)
	ok = ok && s.Offset >= 0 && len(s.Strides) == len(s.Shape)
	for i := 0; ok && i < len(s.Shape); i++ {
		reach, reachFits := checked.Mul(max(s.Shape[i]-1, 0), s.Strides[i])
		end, ok = checked.Add(end, reach)
		ok = ok && reachFits && s.Strides[i] >= 0
	}
	return ok
}

// Layout implements [Array]. A range of rows of an array in Fortran order lies
// all through the source, so such an array has a grid, as if it were chunked.
func (s *Strided) Layout() Layout {
	l := Layout{Remote: s.Source.remote}
	if !isTransposed(s.Shape, s.Strides) {
		l.Cheap = s.Source.mapped
		return l
	}
	l.Grid = make(grid.Grid, len(s.Shape))
	for dim, n := range s.Shape {
		l.Grid[dim].Len = max(min(grainBytes/max(s.Strides[dim], 1), n), 1)
	}
	if s.Source.mapped {
		l.Passes = cheapPasses
	}
	return l
}

// isTransposed reports whether some dimension has longer steps than one before it.
func isTransposed(shape, strides []int64) bool {
	least := int64(-1)
	for dim, n := range shape {
		if n > 1 {
			if least >= 0 && strides[dim] > least {
				return true
			}
			least = strides[dim]
		}
	}
	return false
}

// Read implements [Array].
func (s *Strided) Read(ctx context.Context, r Request) error {
	var members span
	for i := range r.Targets {
		members = members.union(r.Targets[i].reach())
	}
	if members.len() == 0 {
		return nil
	}
	if err := s.Source.holds(cover(r.Region, s.Strides, s.Offset+members.lo, members.len()).hi); err != nil {
		return err
	}
	if len(r.Targets) > 1 && s.keepsApart(r.Region, members.len()) {
		return s.readRecords(ctx, r, members)
	}
	for i := range r.Targets {
		if err := s.readMember(ctx, &r, &r.Targets[i]); err != nil {
			return err
		}
	}
	return nil
}

// keepsApart reports whether the region's elements are at least size bytes apart.
func (s *Strided) keepsApart(region grid.Region, size int64) bool {
	for dim, x := range region {
		if x.N > 1 && s.Strides[dim] < size {
			return false
		}
	}
	return true
}

// readRecords takes the bytes of the members from the source once, a window of
// records at a time, and gives each target its own from there.
func (s *Strided) readRecords(ctx context.Context, r Request, members span) error {
	window := int64(recordWindow)
	if s.Source.remote {
		window = r.Resources.Memory() / 8
	}
	tiles := r.Region.Tile(nil, max(window/members.len(), 1))
	bytes := Member{Offset: members.lo, Unit: datatype.Byte, Units: members.len()}
	return parallel.Do(ctx, int(tiles.Len()), func(i int) error {
		w := workers.Get().(*worker)
		defer w.release()
		part := r.Part(tiles.Sides(int64(i)))
		w.packed = Sized(w.packed, part.Region.Len()*members.len())
		records := Dense(bytes, &Block{Data: w.packed}, part.Region)
		if err := s.readMember(ctx, &part, &records); err != nil {
			return err
		}
		for t := range part.Targets {
			part.Targets[t].Offset -= members.lo
		}
		return part.Answer(records.Block, members.len(), false)
	})
}

// readMember reads one target. With Once it goes through a few megabytes of the
// source at a time, and releases each piece after it.
func (s *Strided) readMember(ctx context.Context, r *Request, t *Target) error {
	f := newFlat(s, r.Region, t.Member, r.Resources)
	if f.isEmpty() {
		return nil
	}
	release := r.Once && s.Source.mapped
	region := f.region
	if release {
		region = f.inPieces()
	}
	transfers, err := f.plan(ctx, region, t.Origin, t.Strides)
	if err != nil {
		return err
	}
	if !release {
		return runTransfers(ctx, transfers, t.Block.Data)
	}
	return parallel.Do(ctx, len(transfers), func(i int) error {
		one := &transfers[i]
		defer s.Source.release(span{one.offset, one.offset + one.file.Bounds(t.Rep).TrueExtent})
		return runTransfers(ctx, transfers[i:i+1], t.Block.Data)
	})
}

// inPieces cuts the runs of the dimensions with the longest steps, until no
// combination of runs covers much more than releaseBytes.
func (f *flat) inPieces() grid.Region {
	region, order := slices.Clone(f.region), make([]int, len(f.region))
	for dim := range order {
		order[dim] = dim
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(f.strides[j], f.strides[i]) })
	for _, dim := range order {
		var pieces []grid.Run
		for _, r := range region[dim].Runs {
			most := max(releaseBytes/max(f.strides[dim]*max(r.Step, -r.Step), 1), 1)
			for at := int64(0); at < r.N; at += most {
				pieces = append(pieces, grid.Run{Start: r.Start + at*r.Step, Step: r.Step, N: min(most, r.N-at)})
			}
		}
		region[dim] = grid.Of(pieces...)
		if f.strides[dim] <= releaseBytes {
			break
		}
	}
	return region
}
