package main

import (
	"context"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// A grid arranges the ranks in rows and columns, as nearly square as can be.
type grid struct{ shape, at [2]int64 }

func newGrid(c comm.Comm) grid {
	rank, size, columns := int64(c.Rank()), int64(c.Size()), int64(1)
	for n := int64(2); n*n <= size; n++ {
		if size%n == 0 {
			columns = n
		}
	}
	return grid{shape: [2]int64{size / columns, columns}, at: [2]int64{rank / columns, rank % columns}}
}

// A halo fills the ghost cells that face other ranks.
type halo struct {
	comm       comm.Comm
	sides      []side
	send, recv [][]byte
}

type side struct {
	neighbour   int64
	edge, ghost *datatype.Type
}

func newHalo(c comm.Comm, g grid, block []int64) (*halo, error) {
	h := &halo{comm: c, send: make([][]byte, c.Size()), recv: make([][]byte, c.Size())}
	for axis := range 2 {
		for direction, edge := range map[int64]int64{-1: 1, 1: block[axis]} {
			at := g.at
			if at[axis] += direction; at[axis] < 0 || at[axis] == g.shape[axis] {
				continue
			}
			s := side{neighbour: at[0]*g.shape[1] + at[1]}
			var err error
			if s.edge, err = line(block, axis, edge); err != nil {
				return nil, err
			}
			if s.ghost, err = line(block, axis, edge+direction); err != nil {
				return nil, err
			}
			h.sides, h.send[s.neighbour] = append(h.sides, s), make([]byte, s.edge.Size())
		}
	}
	return h, nil
}

// line returns the type of one row or column of a block, without its corners.
func line(block []int64, axis int, index int64) (*datatype.Type, error) {
	start, count := [2]int64{1, 1}, [2]int64(block)
	start[axis], count[axis] = index, 1
	return cells(block, start, count)
}

// exchange is collective.
func (h *halo) exchange(ctx context.Context, u []float64) error {
	b, err := segment.BufferOf(u)
	if err != nil {
		return err
	}
	b.Count = 1
	for _, s := range h.sides {
		b.Type = s.edge
		if _, err := segment.Pack(h.send[s.neighbour], b, 0, datatype.Native); err != nil {
			return err
		}
	}
	if err := h.comm.Exchange(ctx, h.send, h.recv); err != nil {
		return err
	}
	for _, s := range h.sides {
		b.Type = s.ghost
		if _, err := segment.Unpack(b, h.recv[s.neighbour], 0, datatype.Native); err != nil {
			return err
		}
	}
	return nil
}
