package checkpoint

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/format/checksums"
	"github.com/dtio/dtio/internal/ranks"
	"github.com/dtio/dtio/segment"
)

const (
	// A tile stays in a core's cache from the copy through the checksum to the
	// system call, and is too short for the engine to split it again.
	tileSize = 128 << 10
	// A packedTile is as long as a zstd frame, so that workers decode different ones.
	packedTile = 1 << 20
	maxWorkers = 8
	// Blocks shorter than unpooledWrite are pooled into aligned stripes. Written one
	// by one, they leave the file cached in small pages, which is slow both ways.
	unpooledWrite = 256 << 10
)

// An array is a variable, ready to move between memory and a file.
type array struct {
	*Item
	part
	columns []*column
	regions []int // of the columns, as indices into layout.Regions
}

// filetypeOf returns where the part of a column lies, from its first element on.
func (a *array) filetypeOf(c *column) (*datatype.Type, error) {
	cell, err := datatype.Contiguous(max(product(c.cell), 1), c.basic)
	if err != nil || a.filetype == nil {
		return cell, err
	}
	return a.filetype(cell)
}

// A mover moves arrays in one direction.
type mover struct {
	*layout
	path    string
	comm    comm.Comm
	tile    int64
	writing bool
	// open returns the file, for the bytes of one region. They are written once
	// each, and never read while writing.
	open func(region) regionIO
}

type regionIO interface {
	fileview.Storage
	WriteAt(p []byte, off int64) (int, error)
}

// moveAll is collective, and begins by agreeing on err.
func (m *mover) moveAll(ctx context.Context, arrays []*array, err error) error {
	scattered := make([]bool, len(arrays))
	for i, a := range arrays {
		scattered[i] = a.filetype != nil && (m.writing || !a.hasLongBlocks())
	}
	scattered, err = decide(ctx, m.comm, scattered, err, onAnyRank)
	if err != nil {
		return err
	}
	for i, a := range arrays {
		if !scattered[i] {
			if err == nil && a.filetype == nil {
				err = m.moveRun(ctx, a)
			} else if err == nil {
				err = m.readBlocks(ctx, a)
			}
			continue
		}
		for column := range a.columns {
			var agreed error
			err, agreed = m.moveScattered(ctx, a, column, err)
			if agreed != nil {
				return agreed
			}
		}
	}
	return ranks.Agree(ctx, m.comm, err)
}

// onAnyRank returns which of the flags are set on some rank.
func onAnyRank(all [][]bool) ([][]bool, error) {
	for _, theirs := range all[1:] {
		for i, set := range theirs {
			all[0][i] = all[0][i] || set
		}
	}
	return all[:1], nil
}

// stage returns the values of a column in their stored type, and what must
// follow their move.
func (m *mover) stage(a *array, c *column) (b segment.Buffer, finish func() error, err error) {
	if m.writing {
		b, err = c.source()
		return b, func() error { return nil }, about(m.path, a.Item, err)
	}
	b, narrow := c.target()
	return b, func() error { return about(m.path, a.Item, narrow()) }, nil
}

// moveScattered moves a column through a view, so that the ranks can pool their
// short pieces. It takes and returns an error of this rank's own, and also
// returns one that all have agreed on.
func (m *mover) moveScattered(ctx context.Context, a *array, column int, earlier error) (own, agreed error) {
	c := a.columns[column]
	values, finish, err := m.stage(a, c)
	var view *fileview.View
	own = cmp.Or(earlier, err)
	if own == nil {
		view, own = m.view(a, column)
	}
	if err := ranks.Agree(ctx, m.comm, own); err != nil {
		return nil, err
	}
	move := view.ReadAll
	if m.writing {
		move = view.WriteAll
	}
	if a.count == 0 || c.cellSize() == 0 {
		values = segment.Buffer{}
	}
	if _, err := move(ctx, m.comm, values, 0); err != nil {
		return nil, err
	}
	return finish(), nil
}

func (m *mover) view(a *array, column int) (*fileview.View, error) {
	c := a.columns[column]
	filetype, err := a.filetypeOf(c)
	if err != nil {
		return nil, about(m.path, a.Item, err)
	}
	region, strategy := m.Regions[a.regions[column]], fileview.Auto
	if m.writing && a.blocks > 1 && a.meanBlock(c) < unpooledWrite {
		strategy = fileview.TwoPhase
	}
	return fileview.New(m.open(region), region.Begin+a.first*c.cellSize(), c.basic, filetype, datatype.External32, fileview.WithStrategy(strategy))
}

// Buffers are reused because, beside a caller's large arrays, the collector
// would let as much garbage again pile up.
var scratches = sync.Pool{New: func() any { return new([]byte) }}

func sized(scratch *[]byte, n int64) []byte {
	*scratch = slices.Grow((*scratch)[:0], int(n))[:n]
	return *scratch
}

// storedIn returns room in scratch for n bytes of values as the file has them.
func storedIn(scratch *[]byte, n int64, basic *datatype.Type) segment.Buffer {
	return segment.Buffer{Data: sized(scratch, n), Type: basic, Count: n / basic.Size(), Rep: datatype.External32}
}

// inParallel calls do for each of n tasks, with a buffer that its worker keeps.
func inParallel(ctx context.Context, n int64, do func(task int64, scratch *[]byte) error) error {
	var next atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(n, int64(runtime.GOMAXPROCS(0)), maxWorkers) {
		workers.Go(func() (err error) {
			scratch := scratches.Get().(*[]byte)
			defer scratches.Put(scratch)
			for task := next.Add(1) - 1; task < n && err == nil; task = next.Add(1) - 1 {
				err = ctx.Err()
				if err == nil {
					err = do(task, scratch)
				}
			}
			return err
		})
	}
	return workers.Wait()
}

// digest returns the checksum of each column's stored bytes.
func digest(ctx context.Context, columns []*column, elements int64) ([]uint32, error) {
	sums := make([]uint32, len(columns))
	scratch := scratches.Get().(*[]byte)
	defer scratches.Put(scratch)
	for i, c := range columns {
		values, err := c.source()
		size := elements * c.cellSize()
		for done := int64(0); done < size && err == nil; done += tileSize {
			stored := storedIn(scratch, min(size-done, tileSize), c.basic)
			_, err = segment.CopyRange(ctx, stored, 0, values, done, int64(len(stored.Data)))
			sums[i] = checksums.Update(sums[i], stored.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	return sums, nil
}
