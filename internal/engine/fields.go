package engine

import (
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/engine/loop"
)

const (
	maxFields    = 32      // runs in a child that is moved field by field
	maxFieldSize = 64      // their mean size, above which a call for each is cheap enough
	fieldTile    = 8 << 10 // bytes of the layout that stay in L1 while each field makes its pass
	minFieldTile = 16      // copies

	// minRecords is the copies below which planning a record does not pay.
	minRecords = 8
	// recordTile is fieldTile for a record's few passes. The processor's prefetcher
	// runs about so far ahead, and so fetches the next tile during the later ones.
	recordTile = 2 << 10
	// movesPerField is the mean above which a field's own kernel, with its wider moves, is faster.
	movesPerField = 2
)

// A field is some adjacent units of a run, in one copy of a repeat's child.
type field struct {
	run               *step
	disp, start, size int64 // start and size are in the stream
}

// appendFields lists the runs of a step that has few.
func (s *step) appendFields(fields []field, disp, start int64) []field {
	if s.Op == loop.OpRun {
		return append(fields, field{s, disp, start, s.Size})
	}
	for i := range s.Groups() {
		g, child := s.Group(i), s.childOf(i)
		if s.denseBlocks() {
			fields = append(fields, field{child, disp + g.Disp, start + g.Start, g.Count * child.Size})
			continue
		}
		for k := range g.Count {
			fields = child.appendFields(fields, disp+g.Disp+k*g.Stride, start+g.Start+k*child.Size)
		}
	}
	return fields
}

// planRecords gives a repeat that has fields the kernels that move them all at once.
func (s *step) planRecords() {
	if s.Count < minRecords {
		return
	}
	var packing, unpacking []kernel.Word
	for _, f := range s.fields {
		if f.run.kernels == nil {
			return
		}
		width := f.run.Unit.Width
		for i := int64(0); i < f.size; i += width {
			packing = append(packing, kernel.Word{Dst: f.start + i, Src: f.disp + i, Width: int(width)})
			unpacking = append(unpacking, kernel.Word{Dst: f.disp + i, Src: f.start + i, Width: int(width)})
		}
	}
	s.packRecord = kernel.NewRecord(packing, movesPerField*len(s.fields))
	s.unpackRecord = kernel.NewRecord(unpacking, movesPerField*len(s.fields))
}

// byRecords moves copies of a repeat's child one after another.
func (m *mover) byRecords(s *step, at, pos int64, copies level) {
	record, dstStep, srcStep := s.packRecord, copies.stream, copies.data
	if m.unpack {
		record, dstStep, srcStep = s.unpackRecord, copies.data, copies.stream
	}
	tile := copies.n
	if record.Passes() > 1 {
		tile = max(recordTile/max(s.Stride, -s.Stride, copies.stream), minFieldTile)
	}
	for done := int64(0); done < copies.n; done += tile {
		dst, src := m.ends(at+done*copies.data, pos+done*copies.stream)
		record.Run(dst, src, int(min(tile, copies.n-done)), int(dstStep), int(srcStep))
	}
}

// byFields moves copies of a repeat's child with the loops exchanged: for each
// tile of copies, each field's kernel loops over them all.
func (m *mover) byFields(s *step, at, pos int64, copies level) {
	tile := max(fieldTile/max(s.Stride, -s.Stride, copies.stream), minFieldTile)
	for left := copies.n; left > 0; left -= tile {
		copies.n = min(tile, left)
		for i := range s.fields {
			f := &s.fields[i]
			if f.run.kernels != nil {
				m.grid(f.run, f.size, at+f.disp, pos+f.start, copies, once)
				continue
			}
			for k := range copies.n {
				m.units(f.run, at+f.disp+k*copies.data, pos+f.start+k*copies.stream, f.run.Count)
			}
		}
		at, pos = at+tile*copies.data, pos+tile*copies.stream
	}
}
