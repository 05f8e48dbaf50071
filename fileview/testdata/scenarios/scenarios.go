// Scenarios does with package fileview what ../scenarios.c does with MPI-IO, call
// for call, and must leave the same files.
package main

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/segment"
)

type job struct {
	ctx   context.Context
	comm  comm.Comm
	rank  int
	notes []int64
}

func runAll(ctx context.Context, c comm.Comm) error {
	j := &job{ctx: ctx, comm: c, rank: c.Rank()}
	for _, scenario := range []func(){j.collective, j.cursor, j.ordered, j.shared, j.append, j.sizes, j.nonblocking, j.atomic, j.modes} {
		scenario()
	}
	f := j.open("notes", fileview.Create|fileview.WriteOnly)
	must(f.WriteOrdered(ctx, c, buffer(j.notes)))
	return f.Close(ctx)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func buffer[T any](values []T) segment.Buffer { return must(segment.BufferOf(values)) }

func (j *job) note(n int64) { j.notes = append(j.notes, n) }

func (j *job) noteAll(values []int32) {
	for _, value := range values {
		j.note(int64(value))
	}
}

func (j *job) noteWhether(yes bool) {
	if yes {
		j.note(1)
	} else {
		j.note(0)
	}
}

func (j *job) ramp(first, n int) segment.Buffer {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(1_000_000*(j.rank+1) + first + i)
	}
	return buffer(values)
}

func (j *job) open(name string, mode fileview.Mode) *fileview.File {
	return must(fileview.Open(j.ctx, j.comm, name, mode))
}

func (j *job) create(name string, disp int64, filetype *datatype.Type, rep datatype.Rep, opts ...fileview.Option) *fileview.File {
	f := j.open(name, fileview.Create|fileview.ReadWrite)
	must(f.SetView(j.ctx, disp, datatype.Int32, filetype, rep, opts...))
	return f
}

func (j *job) comb(n int64) *datatype.Type {
	return must(datatype.Subarray([]int64{n * int64(j.comm.Size())}, []int64{n}, []int64{n * int64(j.rank)}, datatype.OrderC, datatype.Int32))
}

func (j *job) barrier() { check(comm.Barrier(j.ctx, j.comm)) }

func (j *job) noteShared(f *fileview.File) {
	j.note(must(f.SharedOffset(j.ctx)))
	j.barrier()
}

func (j *job) collective() {
	got := make([]int32, 7)
	f := j.create("collective", 12, j.comb(5), datatype.External32, fileview.WithStrategy(fileview.TwoPhase), fileview.WithStripeUnit(3000))
	check(f.Truncate(j.ctx, 200))
	must(f.View().WriteAll(j.ctx, j.comm, j.ramp(0, 20000), 3))
	must(f.View().ReadAll(j.ctx, j.comm, buffer(got), 11))
	j.noteAll(got)
	j.note(must(f.View().ByteOffset(11)))
	check(f.Close(j.ctx))
}

func (j *job) cursor() {
	const etypeSize = 4
	got := make([]int32, 6)
	f := j.create("cursor", 0, j.comb(2), datatype.Native)
	check(f.Truncate(j.ctx, 200))
	cursor := f.Cursor(j.ctx)
	must(cursor.WriteAll(j.comm, j.ramp(0, 5)))
	must(cursor.WriteAll(j.comm, j.ramp(100, 3+j.rank)))
	must(cursor.WriteValues(j.ramp(200, 3)))
	check(f.Sync(j.ctx))
	must(cursor.Seek(-8*etypeSize, io.SeekCurrent))
	must(cursor.ReadAll(j.comm, buffer(got)))
	j.noteAll(got)
	j.note(must(cursor.Seek(0, io.SeekCurrent)) / etypeSize)
	check(f.Close(j.ctx))
}

func (j *job) ordered() {
	got := make([]int32, j.rank+1)
	f := j.create("ordered", 8, datatype.Int32, datatype.Native)
	for round := range 4 {
		must(f.WriteOrdered(j.ctx, j.comm, j.ramp(100*round, (round+2*j.rank)%5)))
	}
	j.noteShared(f)
	must(f.SeekShared(j.ctx, -9, io.SeekEnd))
	must(f.ReadOrdered(j.ctx, j.comm, buffer(got)))
	j.noteAll(got)
	j.noteShared(f)
	check(f.Close(j.ctx))
}

func (j *job) shared() {
	got := make([]int32, 2)
	f := j.create("shared", 0, datatype.Int32, datatype.Native)
	for turn := j.comm.Size() - 1; turn >= 0; turn-- {
		if turn == j.rank {
			must(f.WriteShared(j.ctx, j.ramp(0, j.rank+1)))
		}
		j.barrier()
	}
	for range 50 {
		must(f.WriteShared(j.ctx, buffer([]int32{7, 8, 9})))
	}
	must(f.WriteOrdered(j.ctx, j.comm, j.ramp(500, 2)))
	j.noteShared(f)
	must(f.SeekShared(j.ctx, 1, io.SeekStart))
	for turn := range j.comm.Size() {
		if turn == j.rank {
			must(f.ReadShared(j.ctx, buffer(got)))
		}
		j.barrier()
	}
	j.noteAll(got)
	check(f.Close(j.ctx))
}

func (j *job) append() {
	f := j.open("ordered", fileview.WriteOnly|fileview.Append)
	j.note(must(f.Cursor(j.ctx).Seek(0, io.SeekCurrent)))
	j.noteShared(f)
	must(f.WriteOrdered(j.ctx, j.comm, buffer([]byte("abc")[:j.rank+1])))
	check(f.Close(j.ctx))
}

func (j *job) sizes() {
	f := j.create("sizes", 0, j.comb(1), datatype.Native)
	must(f.View().WriteAll(j.ctx, j.comm, j.ramp(0, 10), 0))
	check(f.Truncate(j.ctx, 50))
	j.note(must(f.Size()))
	check(f.Preallocate(j.ctx, 20))
	j.note(must(f.Size()))
	check(f.Preallocate(j.ctx, 5000))
	j.note(must(f.Size()))
	check(f.Close(j.ctx))
}

func (j *job) nonblocking() {
	sum, got := []int32{int32(j.rank + 1)}, make([]int32, 4)
	f := j.create("nonblocking", 0, j.comb(3), datatype.Native, fileview.WithStrategy(fileview.TwoPhase), fileview.WithStripeSize(4096))
	request := f.Start(func(c comm.Comm) (int64, error) { return f.View().WriteAll(j.ctx, c, j.ramp(0, 30000), 0) })
	for range 10 {
		check(comm.AllReduce(j.ctx, j.comm, sum, func(a, b int32) int32 { return a + b }))
	}
	must(request.Wait())
	j.noteAll(sum)
	must(f.Start(func(c comm.Comm) (int64, error) { return f.View().ReadAll(j.ctx, c, buffer(got), 29990) }).Wait())
	j.noteAll(got)
	check(f.Close(j.ctx))
}

func (j *job) atomic() {
	const cells = 2000
	got, mixed := make([]int32, cells), int64(0)
	f := j.create("atomic", 0, must(datatype.Vector(cells, 1, 2, datatype.Int32)), datatype.Native)
	check(f.Truncate(j.ctx, 8*cells))
	check(f.SetAtomic(j.ctx, true))
	j.noteWhether(f.Atomic())
	for range 30 {
		must(f.View().WriteAt(j.ctx, j.ramp(0, cells), 0))
		must(f.View().ReadAt(j.ctx, buffer(got), 0))
		for i, value := range got {
			if value != got[0]+int32(i) {
				mixed++
			}
		}
	}
	j.note(mixed)
	j.barrier()
	if j.rank == 1 {
		must(f.View().WriteAt(j.ctx, j.ramp(0, cells), 0))
	}
	check(f.Close(j.ctx))
}

func (j *job) modes() {
	const mode = fileview.Create | fileview.Exclusive | fileview.WriteOnly
	check(j.open("exclusive", mode).Close(j.ctx))
	_, err := fileview.Open(j.ctx, j.comm, "exclusive", mode)
	j.noteWhether(errors.Is(err, fs.ErrExist))
	f := j.open("deleted", mode|fileview.DeleteOnClose)
	must(f.WriteOrdered(j.ctx, j.comm, buffer([]byte("abc"))))
	check(f.Close(j.ctx))
}
