package main

import (
	"context"
	"errors"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/segment"
)

// A halo fills the ghost cells that face other ranks.
type halo struct {
	comm   comm.Comm
	shifts []shift
}

// A shift sends one edge of the block to a neighbour, and fills the ghost cells on
// the opposite side from the neighbour there.
type shift struct {
	to, from    int
	edge, ghost *datatype.Type
}

func newHalo(c comm.Comm, block comm.Block) (*halo, error) {
	h := &halo{comm: c}
	for axis, length := range block.Count {
		before, after := block.Neighbours(axis, false)
		forward, err := newShift(block, axis, after, length, before, 0)
		if err != nil {
			return nil, err
		}
		backward, err := newShift(block, axis, before, 1, after, length+1)
		if err != nil {
			return nil, err
		}
		h.shifts = append(h.shifts, forward, backward)
	}
	return h, nil
}

// newShift takes the indices of the two lines along the axis, ghost cells included.
func newShift(block comm.Block, axis, to int, edgeIndex int64, from int, ghostIndex int64) (shift, error) {
	edge, edgeErr := line(block.Count, axis, edgeIndex)
	ghost, ghostErr := line(block.Count, axis, ghostIndex)
	return shift{to, from, edge, ghost}, errors.Join(edgeErr, ghostErr)
}

// line returns the type of one row or column of a block, without its corners.
func line(block []int64, axis int, index int64) (*datatype.Type, error) {
	start, count := [2]int64{1, 1}, [2]int64(block)
	start[axis], count[axis] = index, 1
	return cells(block, start, count)
}

// exchange waits only for the rank's neighbours.
func (h *halo) exchange(ctx context.Context, u []float64) error {
	all, err := segment.BufferOf(u)
	if err != nil {
		return err
	}
	for _, s := range h.shifts {
		edge := segment.Buffer{Data: all.Data, Type: s.edge, Count: 1}
		ghost := segment.Buffer{Data: all.Data, Type: s.ghost, Count: 1}
		if err := comm.SendReceive(ctx, h.comm, s.to, edge, s.from, ghost); err != nil {
			return err
		}
	}
	return nil
}
