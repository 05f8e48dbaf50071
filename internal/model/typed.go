package model

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/rawbytes"
)

const (
	// chunkBytes is how much of a typed read is copied and then decoded at a
	// time, while it is in the cache.
	chunkBytes = 128 << 10

	// A result of minUncached bytes would not stay in the cache. Its chunks are
	// decoded in a buffer that does, and then stored past the cache, which
	// spares reading the memory that they overwrite. They are as large as the
	// engine copies on the calling goroutine.
	minUncached        = 32 << 20
	uncachedChunkBytes = 248 << 10
)

// Count returns the number of single values, which for a field of bits exceeds Len.
func (a *Array) Count() int64 { return a.Len() * a.Type().Cell() }

// ReadNumbers fills dst with all the array's values as native numbers of the
// given type. Nulls become NaNs. It fails where that would change a value
// other than by rounding one float to another.
func (a *Array) ReadNumbers(ctx context.Context, dst []byte, to *datatype.Type) error {
	if err := a.Check(); err != nil {
		return err
	}
	from := a.typ.Number
	if from == nil || from != to && (to == datatype.Bool || isComplex(from) && !isComplex(to)) {
		return a.cannotRead(to.String())
	}
	r := typedReads.Get().(*typedRead)
	r.ctx, r.array, r.dst, r.to = ctx, a, dst, to
	err := r.run()
	*r = typedRead{task: r.task}
	typedReads.Put(r)
	return err
}

func (a *Array) cannotRead(as string) error {
	if a.typ.Kind == Struct {
		return a.wrap(Errorf(ErrValue, "a table cannot be read as %s: take one of its columns, %s", as, listNames(namesOf(a.v.Fields))))
	}
	return a.wrap(Errorf(ErrValue, "values of type %v cannot be read as %s", a.typ, as))
}

// A typedRead is one call of ReadNumbers. Pooling it with its bound method
// keeps a parallel read from allocating.
type typedRead struct {
	ctx     context.Context
	array   *Array
	dst     []byte
	to      *datatype.Type
	size    int64                           // in dst, of an element
	chunk   int64                           // elements
	fetched bool                            // dst already holds the stored values
	views   []atomic.Pointer[fileview.View] // one for each chunk, or nil
	task    func(int) error

	replacing engine.Replacing
}

var (
	typedReads = sync.Pool{New: func() any {
		r := new(typedRead)
		r.task = r.readChunk
		return r
	}}
	chunkValues = sync.Pool{New: func() any { return new(Values) }}
)

func (r *typedRead) run() error {
	a, n := r.array, r.array.Len()
	if len(r.dst) == 0 {
		return r.ctx.Err()
	}
	if a.codec.verbatim && a.typ.Number == r.to && a.stored.inOrder && !a.index && a.v.Valid == nil {
		return a.wrap(r.readVerbatim())
	}
	r.size = int64(len(r.dst)) / n
	r.chunk = chunkBytes
	if len(r.dst) >= minUncached {
		r.chunk = uncachedChunkBytes
	}
	r.chunk = max(r.chunk/max(r.size, a.stored.size), 1)
	if !a.stored.inOrder && !a.index && n > r.chunk {
		// A reversal or transposition has one cached plan for the whole, and
		// makes good use of the cache only in large pieces.
		if r.fetched = a.codec.inPlace && a.typ.Number == r.to; !r.fetched {
			r.chunk *= 32
		} else if err := a.stored.readMapped(r.ctx, a.ds, r.dst, 0, n); err != nil {
			return a.wrap(err)
		}
	}
	if n <= r.chunk {
		return r.readChunk(0)
	}
	chunks := int((n-1)/r.chunk + 1)
	if a.stored.inOrder {
		r.views = a.chunkViews(chunks)
	}
	return parallel.Do(r.ctx, chunks, r.task)
}

// chunkViews returns a place for a view of each chunk. A view remembers how it
// made its last read, so a chunk with one of its own is planned only once.
func (a *Array) chunkViews(chunks int) []atomic.Pointer[fileview.View] {
	if views := a.views.Load(); views != nil && len(*views) == chunks {
		return *views
	}
	views := make([]atomic.Pointer[fileview.View], chunks)
	a.views.Store(&views)
	return views
}

func (r *typedRead) readChunk(i int) error {
	a, first := r.array, int64(i)*r.chunk
	n := min(r.chunk, a.Len()-first)
	dst := r.dst[first*r.size : (first+n)*r.size : (first+n)*r.size]
	v := chunkValues.Get().(*Values)
	defer chunkValues.Put(v)
	// Values of the wanted type are decoded where they are to end up.
	same := a.typ.Number == r.to
	direct := same && (r.fetched || a.typ.Kind != Date && len(r.dst) < minUncached)
	if direct {
		own := v.Data
		v.Data = dst
		defer func() { v.Data = own }()
	}
	err := a.reserve(v, n)
	if err == nil && !r.fetched {
		err = r.fetch(v, i, n)
	}
	if err == nil {
		err = a.finish(r.ctx, v, first, false)
	}
	if err != nil {
		return err
	}
	first *= a.typ.Cell()
	if v.Nulls > 0 && (isInteger(r.to) || r.to == datatype.Bool) {
		return a.missing(v, first, r.to.String())
	}
	switch {
	case direct:
	case same:
		kernel.MoveUncached(dst, v.Data)
	default:
		return r.convert(v, dst, first)
	}
	return nil
}

// fetch copies the n stored elements of chunk i.
func (r *typedRead) fetch(v *Values, i int, n int64) error {
	a, first := r.array, int64(i)*r.chunk
	switch {
	case a.index:
		return a.fetch(r.ctx, v, 0, first, n)
	case r.views == nil:
		return a.wrap(a.stored.readMapped(r.ctx, a.ds, a.codec.input(v), first, n))
	}
	view := r.views[i].Load()
	if view == nil {
		var err error
		if view, err = a.stored.newView(r.ctx, a.ds); err != nil {
			return a.wrap(err)
		}
		r.views[i].Store(view)
	}
	return a.wrap(a.stored.readThrough(r.ctx, view, a.codec.input(v), first, n))
}

// missing words the error for the first null of v, which starts at value first.
func (a *Array) missing(v *Values, first int64, as string) error {
	i := 0
	for !v.IsNull(i) {
		i++
	}
	return a.wrap(Errorf(ErrValue, "value %d is missing, which %s cannot show: read floats, or the Raw array", first+int64(i), as))
}

// convert turns v, which starts at value first, into the wanted type.
func (r *typedRead) convert(v *Values, dst []byte, first int64) error {
	from, to, out := r.array.typ.Number, r.to, dst
	parts, marks := 1, v
	if isComplex(from) {
		from, parts, marks = partOf[from], 2, &Values{}
	}
	if isComplex(to) {
		to = partOf[to]
		out = dst[:len(dst)/2*parts]
	}
	if bad, at := realOf(from).convert(marks, out, to, v.Data); at >= 0 {
		return r.array.wrap(Errorf(ErrValue, "value %d is %v, which %v cannot hold", first+int64(at/parts), bad, r.to))
	}
	switch {
	case len(out) == len(dst):
	case to == datatype.Float32:
		addImaginary(rawbytes.As[float32](dst))
	default:
		addImaginary(rawbytes.As[float64](dst))
	}
	v.Data, dst = dst, v.Data
	v.coverNulls(&Type{Number: r.to})
	v.Data = dst
	return nil
}

// addImaginary spreads the real numbers in the first half of parts into complex ones.
func addImaginary[F float32 | float64](parts []F) {
	for i := len(parts)/2 - 1; i >= 0; i-- {
		parts[2*i], parts[2*i+1] = parts[i], 0
	}
}
