// Package rechunk turns an array in any chunks into any others, in bounded
// memory and on all cores. It knows no file format.
//
// The array is cut where the input and the output both have an edge. A part that
// fits in memory is read and written at once. A larger one is read in blocks of
// whole input chunks into a temporary file, and from there in blocks of whole
// output chunks. Either way each input chunk is decoded once. Only a part that
// exceeds the temporary file's limit too is cut through input chunks.
package rechunk

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/dtio/dtio/internal/grid"
)

// A Job is one array to be cut anew.
type Job struct {
	Shape []int64
	// Size is the bytes of an element.
	Size int64

	// From cuts the array into the boxes that cost as much to read in part as
	// whole. If it is nil, any box costs only its own size.
	From grid.Grid
	// FromBytes is the size of an input chunk that must be decoded whole, or 0.
	FromBytes int64
	// Read fills dst with a box in C order. Calls come one at a time.
	Read func(ctx context.Context, box Box, dst []byte) error

	// To is the shape of the chunks to write.
	To []int64
	// Padding is the element for where a chunk reaches beyond the array.
	Padding []byte
	// Write receives each chunk once, whole and in C order, but in no order among
	// them. Calls come from many goroutines at once, and each may use the spare
	// buffer and put a larger one in its place. It must keep none of its arguments.
	Write func(cell []int64, chunk []byte, spare *[]byte) error

	// Progress, if not nil, receives the fraction that is done, one call at a time.
	Progress func(fraction float64)
}

// A Rechunker carries out jobs in turn, and keeps its buffers between them.
type Rechunker struct {
	// Memory bounds the buffers, and SpoolLimit the temporary file, in bytes.
	Memory, SpoolLimit int64

	blocks  []byte
	workers []worker
	spool   spool
}

// A worker is the memory of one goroutine that moves or writes.
type worker struct {
	chunk, spare, piece []byte
}

// Close removes the temporary file.
func (r *Rechunker) Close() error { return r.spool.close() }

// Run writes every chunk of a job.
func (r *Rechunker) Run(ctx context.Context, job Job) error {
	if slices.Contains(job.Shape, 0) {
		return nil
	}
	p, err := r.plan(job)
	if err != nil {
		return err
	}
	r.workers = append(r.workers, make([]worker, runtime.GOMAXPROCS(0))...)[:p.workers]
	run := &run{Rechunker: r, Job: job, plan: p}
	parts := tile(Box{make([]int64, len(job.Shape)), job.Shape}, p.partCuts, p.part)
	if !p.spooled {
		return run.relay(ctx, parts, 1, job.Read, run.writeChunks)
	}
	for part := range parts.boxes() {
		if err := run.throughFile(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// A run is a job under way.
type run struct {
	*Rechunker
	Job
	plan *plan
	done float64
}

// A step reads or writes the elements of a box, which lie in C order in block.
type step func(ctx context.Context, box Box, block []byte) error

// relay passes each block of a tiling from fill to drain. If there is memory for
// two, the next one is filled meanwhile. Their elements count as a share of the work.
func (r *run) relay(ctx context.Context, blocks tiling, share float64, fill, drain step) error {
	size := blocks.largest() * r.Size
	stride, buffers := (size+63)&^63, int64(1) // which aligns the second for any number
	if blocks.count() > 1 && 2*size <= r.plan.blockLimit {
		buffers = 2
	}
	r.blocks = sized(r.blocks, buffers*stride)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	drained := make(chan error, 1)
	drained <- nil
	turn := int64(0)
	for box := range blocks.boxes() {
		block := r.blocks[turn%buffers*stride:][:box.Elements()*r.Size]
		turn++
		var err error
		if buffers == 1 {
			err = <-drained
			drained <- err
		}
		if err == nil {
			err = fill(ctx, box, block)
		}
		if err != nil {
			cancel()
		}
		if err := firstCause(err, <-drained); err != nil {
			return err
		}
		go func() {
			err := drain(ctx, box, block)
			if err != nil {
				cancel()
			}
			r.advance(box, share)
			drained <- err
		}()
	}
	return <-drained
}

// firstCause returns the failure of one side of a relay, rather than the
// cancellation that it brought on the other.
func firstCause(filling, draining error) error {
	if filling == nil || draining != nil && errors.Is(filling, context.Canceled) {
		return draining
	}
	return filling
}

func (r *run) advance(box Box, share float64) {
	r.done += share * float64(box.Elements()) / volume(r.Shape)
	if r.Progress != nil {
		r.Progress(min(r.done, 1))
	}
}
