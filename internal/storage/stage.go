package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/parallel"
)

// A stage is a range of a group's rows, decoded into a temporary file. It lies
// there as tiles of neighbouring chunks, each in C order, so that a slab of rows
// is one run of bytes from every tile.
type stage struct {
	stretch
	file   *Temporary
	tiles  []tile
	unread int64 // rows
}

// A tile is a box of a group's positions.
type tile struct {
	sides    []grid.Run
	data     []int64 // where each member's values start in the file
	validity []int64 // and its Valid, if the array is nullable
}

// source returns what reads the slabs of a stage, or of none.
func (g *group) source(ctx context.Context, rows stretch) (boxReader, error) {
	if rows.len() == 0 || g.noSpool {
		return g.readBox, nil
	}
	if g.stage != nil && g.stage.stretch == rows {
		return g.readStaged, nil
	}
	if err := g.dropStage(); err != nil {
		return nil, err
	}
	err := g.makeStage(ctx, rows)
	var failure *spoolFailure
	if !errors.As(err, &failure) {
		return g.readStaged, err
	}
	// Without room for the file the scan is only slower.
	g.noSpool = true
	g.resources.Note(fmt.Sprintf("%s: it is read many times over, which is slow: %v", g.label, failure.error))
	return g.readBox, nil
}

// A spoolFailure is a fault of the temporary file, and not of the array.
type spoolFailure struct{ error }

func (g *group) dropStage() error {
	if g.stage == nil {
		return nil
	}
	file := g.stage.file
	g.stage = nil
	return file.Close()
}

// makeStage reads a range of rows in one pass.
func (g *group) makeStage(ctx context.Context, rows stretch) error {
	file, err := g.resources.NewTemporary()
	if err != nil {
		return &spoolFailure{err}
	}
	s := &stage{stretch: rows, file: file, unread: rows.len()}
	blocks := g.spareBlocks()
	err = g.region.Boxes(rows.first, rows.len(), func(b grid.Box) error {
		tiles := g.region.Part(b.Sides).Tile(g.layout.Grid, g.slabRows)
		for i := range tiles.Len() {
			t := tile{sides: tiles.Sides(i)}
			for dim := range t.sides {
				t.sides[dim].Start += b.Sides[dim].Start
			}
			if err := g.spoolTile(ctx, &t, blocks, file); err != nil {
				return err
			}
			s.tiles = append(s.tiles, t)
		}
		return nil
	})
	if err != nil {
		file.Close()
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.stage, g.spare = s, append(g.spare, blocks)
	return nil
}

func (g *group) spoolTile(ctx context.Context, t *tile, blocks []Block, file *Temporary) error {
	for i, m := range g.members {
		blocks[i].Reset(grid.Count(t.sides)*m.Cell.Len(), m.Size(), g.layout)
	}
	if err := g.readBox(ctx, grid.Box{Sides: t.sides}, blocks, 0); err != nil {
		return err
	}
	for i := range blocks {
		data, err := file.Append(blocks[i].Data)
		if err != nil {
			return &spoolFailure{err}
		}
		validity, err := file.Append(blocks[i].Valid)
		if err != nil {
			return &spoolFailure{err}
		}
		t.data, t.validity = append(t.data, data), append(t.validity, validity)
	}
	return nil
}

// readStaged is the boxReader that takes from each tile what it holds of the box.
func (g *group) readStaged(ctx context.Context, b grid.Box, blocks []Block, at int64) error {
	source, strides := NewSource(g.stage.file, g.stage.file.Size()), grid.DenseStrides(grid.Lengths(b.Sides), 1)
	return parallel.Do(ctx, len(g.stage.tiles), func(i int) error {
		t := &g.stage.tiles[i]
		region, origin := make(grid.Region, len(b.Sides)), at
		for dim, side := range b.Sides {
			own := t.sides[dim]
			lo, hi := max(own.Start, side.Start), min(own.Start+own.N, side.Start+side.N)
			if lo >= hi {
				return nil
			}
			region[dim] = grid.Of(grid.Range(lo-own.Start, hi-lo))
			origin += (lo - side.Start) * strides[dim]
		}
		// A row's values are side by side in the tile and in the block, so they move as bytes.
		move := func(dst []byte, offset, size int64) error {
			shape := grid.Lengths(t.sides)
			array := Strided{source, offset, shape, grid.DenseStrides(shape, size)}
			target := Target{Member{Unit: datatype.Byte, Units: size}, &Block{Data: dst}, origin, strides}
			return array.Read(ctx, Request{Region: region, Targets: []Target{target}, Resources: g.resources})
		}
		for i, m := range g.members {
			err := move(blocks[i].Data, t.data[i], m.Cell.Len()*m.Size())
			if err == nil && g.layout.Nullable {
				err = move(blocks[i].Valid, t.validity[i], m.Cell.Len())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
