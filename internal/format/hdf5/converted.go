package hdf5

import (
	"context"
	"reflect"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/storage"
)

// A converted array has the elements of another in a new type. It serves the
// rare types that the engine lacks, such as integers of 12 bits, and virtual
// datasets whose sources have a type of their own.
type converted struct {
	storage.Array
	convert          converter
	fromSize, toSize int64
}

// inType returns a, whose elements are of the type from, with those of the ordinary type to.
func inType(a storage.Array, from, to *h5.Type) (storage.Array, error) {
	if from == to || reflect.DeepEqual(from, to) {
		return a, nil
	}
	convert, err := newConverter(from, to)
	return &converted{a, convert, from.Size, to.Size}, err
}

// convertBytes is about the most that is converted at a time, unless a chunk is larger.
const convertBytes = 4 << 20

// Read implements [storage.Array].
func (c *converted) Read(ctx context.Context, r storage.Request) error {
	return c.readFrom(ctx, r, c.Layout().Grid, 0)
}

// readFrom cuts a large request between chunks, along one dimension after another.
func (c *converted) readFrom(ctx context.Context, r storage.Request, chunks grid.Grid, dim int) error {
	n, most := r.Region.Len(), max(convertBytes/max(c.fromSize, c.toSize), 1)
	if n <= most || dim == len(r.Region) {
		return c.readWhole(ctx, r)
	}
	x, cuts := r.Region[dim], grid.Cuts{Len: 1}
	if chunks != nil {
		cuts = chunks[dim]
	}
	sides := make([]grid.Run, len(r.Region))
	for i := range sides {
		sides[i] = grid.Range(0, r.Region[i].N)
	}
	for from := int64(0); from < x.N; {
		_, to := x.Around(min(from+max(most/(n/x.N), 1), x.N)-1, cuts)
		sides[dim] = grid.Range(from, to-from)
		if err := c.readFrom(ctx, r.Part(sides), chunks, dim+1); err != nil {
			return err
		}
		from = to
	}
	return nil
}

func (c *converted) readWhole(ctx context.Context, r storage.Request) error {
	n := r.Region.Len()
	stored, inner := storage.Block{Data: storage.Sized(nil, n*c.fromSize)}, r
	inner.Targets = []storage.Target{storage.Dense(storage.Member{Unit: datatype.Uint8, Units: c.fromSize}, &stored, r.Region)}
	if err := c.Array.Read(ctx, inner); err != nil {
		return err
	}
	out := storage.Block{Data: storage.Sized(nil, n*c.toSize)}
	c.convert.all(out.Data, stored.Data, c.fromSize, c.toSize)
	return r.Answer(&out, c.toSize, false)
}
