//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// shape is that of the array of float64 that is written: 64 MiB.
var shape = []int64{128, 256, 256}

// writer is the twin of peer/writer.c, and takes the same arguments: the file,
// the cyclic block (0 for a 3-D block decomposition), and the mode, of which
// "two-phase" is "collective" with that strategy forced. It prints the nanoseconds of each of five writes.
func writer(ctx context.Context, args []string) error {
	if len(args) != 3 {
		return errors.New("usage: writer FILE BLOCK independent|collective|two-phase")
	}
	block, err := strconv.ParseInt(args[1], 10, 64)
	if err != nil {
		return err
	}
	return start(ctx, func(ctx context.Context, c comm.Comm) error {
		filetype, src, err := pieceOf(c, block)
		for i := 0; i < 5 && err == nil; i++ {
			err = timeWrite(ctx, c, args[0], filetype, src, args[2])
		}
		return err
	})
}

// pieceOf returns a rank's part of the array, in which each value is its index.
func pieceOf(c comm.Comm, block int64) (*datatype.Type, segment.Buffer, error) {
	grid, dargs := []int64{1, 1, int64(c.Size())}, []int64{0, 0, block}
	distribs := []datatype.Distribution{datatype.DistBlock, datatype.DistBlock, datatype.DistCyclic}
	if block == 0 {
		grid[2], distribs[2] = 1, datatype.DistBlock
		for n, axis := c.Size(), 2; n > 1; n, axis = n/2, (axis+2)%3 {
			grid[axis] *= 2
		}
	}
	filetype, err := datatype.Darray(int64(c.Size()), int64(c.Rank()), shape, distribs, dargs, grid, datatype.OrderC, datatype.Float64)
	if err != nil {
		return nil, segment.Buffer{}, err
	}
	vectors, err := segment.Buffer{Type: filetype, Count: 1}.AllVectors(0, filetype.Size())
	if err != nil {
		return nil, segment.Buffer{}, err
	}
	values := slices.Grow([]float64(nil), int(filetype.Elements()))
	for v := range vectors {
		for i := range v.Length / 8 {
			values = append(values, float64(v.Offset/8+i))
		}
	}
	src, err := segment.BufferOf(values)
	return filetype, src, err
}

// timeWrite times the view, the write and a barrier, on a new file.
func timeWrite(ctx context.Context, c comm.Comm, path string, filetype *datatype.Type, src segment.Buffer, mode string) error {
	if c.Rank() == 0 {
		os.Remove(path)
	}
	if err := ranks.Agree(ctx, c, nil); err != nil {
		return err
	}
	f, err := mmapio.Open(path, mmapio.WithCreate())
	if err := ranks.Agree(ctx, c, err); err != nil {
		return err
	}
	defer f.Close()
	strategy := fileview.Auto
	if mode == "two-phase" {
		strategy = fileview.TwoPhase
	}
	began := time.Now()
	view, err := fileview.New(f, 0, datatype.Float64, filetype, datatype.Native, fileview.WithStrategy(strategy))
	if err != nil {
		return err
	}
	if mode != "independent" {
		_, err = view.WriteAll(ctx, c, src, 0)
	} else {
		_, err = view.WriteAt(ctx, src, 0)
	}
	err = ranks.Agree(ctx, c, err)
	if err == nil && c.Rank() == 0 {
		fmt.Println(time.Since(began).Nanoseconds())
	}
	return err
}
