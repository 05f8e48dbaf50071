package model

import (
	"context"
	"sync"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

const (
	// partBytes is how much of a typed read is copied and then decoded at a
	// time, while it is in the cache.
	partBytes = 128 << 10

	// A result of minUncached bytes would not stay in the cache. Its parts are
	// decoded in a buffer that does, and then stored past the cache, which
	// spares reading the memory that they overwrite. They are as large as the
	// engine copies on the calling goroutine.
	minUncached       = 32 << 20
	uncachedPartBytes = 248 << 10

	// boxBytes of a chunked array are decoded at a time, unless one chunk has more.
	boxBytes = 1 << 20
)

// Count returns the number of single values, which for a field of bits exceeds Len.
func (a *Array) Count() int64 { return a.Len() * a.Type().Cell() }

// ReadNumbers fills dst with all the array's values as native numbers of the
// given type. It fails where that would change a value other than by rounding one
// float to another. A null becomes NaN, and is an error in a type that has none,
// unless missing is not nil: that gets 1 for each null, and 0 for the others.
func (a *Array) ReadNumbers(ctx context.Context, dst []byte, to *datatype.Type, missing []byte) error {
	if err := a.CheckNumbers(to); err != nil {
		return err
	}
	if to == datatype.Float32 && a.decoder.MayBeSingle() {
		a = a.asSingles()
	}
	r := typedReads.Get().(*typedRead)
	r.ctx, r.array, r.dst, r.to, r.missing = ctx, a, dst, to, missing
	err := r.run()
	*r = typedRead{task: r.task}
	typedReads.Put(r)
	return err
}

// CheckNumbers returns an error unless the array's values can be numbers of a type.
func (a *Array) CheckNumbers(to *datatype.Type) error {
	if err := a.Check(); err != nil {
		return err
	}
	from := a.typ.Number
	if from == nil || from != to && (to == datatype.Bool || value.IsComplex(from) && !value.IsComplex(to)) {
		return a.cannotRead(to.String())
	}
	return nil
}

// PutNumbers stores v, which holds the array's values from first on, in dst as
// numbers of a type. A null becomes NaN or else zero, and the caller marks it.
func (a *Array) PutNumbers(dst []byte, to *datatype.Type, v *value.Values, first int64) error {
	v.ZeroNulls(a.typ)
	if a.typ.Number == to {
		copy(dst, v.Data)
	} else if number, at := v.Convert(dst, to, a.typ.Number); at >= 0 {
		return a.refuse(&misfit{number: number}, to, first+int64(at))
	}
	return nil
}

func (a *Array) cannotRead(as string) error {
	if a.typ.Kind == value.Struct {
		return a.wrap(errkind.Errorf(errkind.ErrValue, "a table cannot be read as %s: take one of its columns, %s", as, display.Names(namesOf(a.v.Fields))))
	}
	return a.wrap(errkind.Errorf(errkind.ErrValue, "values of type %v cannot be read as %s", a.typ, as))
}

// asSingles returns the array that scales straight to float32, which spares a
// typed read a pass over float64s.
func (a *Array) asSingles() *Array {
	if a.singles.Load() == nil {
		a.singles.Store(a.with(func(s *selection) { s.single = true }).compiled())
	}
	return a.singles.Load()
}

// A typedRead is one call of ReadNumbers. Pooling it with its bound method
// keeps a parallel read from allocating.
type typedRead struct {
	ctx     context.Context
	array   *Array
	dst     []byte
	to      *datatype.Type
	missing []byte
	size    int64 // in dst, of an element
	task    func(int) error

	// A strided array is read in parts, which are ranges of elements, and any other in boxes.
	part    int64 // elements
	fetched bool  // dst already holds the stored values
	boxes   grid.Tiles
}

// partScratch is the memory that one part or box needs.
type partScratch struct {
	values       value.Values
	out, missing []byte
}

var (
	typedReads = sync.Pool{New: func() any {
		r := new(typedRead)
		r.task = r.readPart
		return r
	}}
	partScratches = sync.Pool{New: func() any { return new(partScratch) }}
)

func (r *typedRead) run() error {
	a, n := r.array, r.array.Len()
	if len(r.dst) == 0 {
		return r.ctx.Err()
	}
	fill, verbatim := a.decoder.Verbatim()
	if verbatim && a.typ.Number == r.to && r.missing == nil && (fill == nil || a.plan.InOrder()) {
		return a.wrap(a.plan.ReadAll(r.ctx, r.dst, fill))
	}
	r.size = int64(len(r.dst)) / n
	if !a.plan.IsStrided() {
		return r.runBoxes()
	}
	r.part = partBytes
	if len(r.dst) >= minUncached {
		r.part = uncachedPartBytes
	}
	r.part = max(r.part/max(r.size, a.plan.Size()), 1)
	if !a.plan.InOrder() && n > r.part {
		// A reversal or transposition has one cached plan for the whole, and
		// makes good use of the cache only in large pieces.
		r.fetched = a.decoder.InPlace() && a.typ.Number == r.to
		if !r.fetched {
			r.part *= 32
		} else if err := a.plan.ReadAll(r.ctx, r.dst, nil); err != nil {
			return a.wrap(err)
		}
	}
	if n <= r.part {
		return r.readPart(0)
	}
	return parallel.Do(r.ctx, int((n-1)/r.part+1), r.task)
}

func (r *typedRead) readPart(i int) error {
	a, first := r.array, int64(i)*r.part
	n, cell := min(r.part, a.Len()-first), a.typ.Cell()
	s := partScratches.Get().(*partScratch)
	defer partScratches.Put(s)
	var missing []byte
	if r.missing != nil {
		missing = r.missing[first*cell : (first+n)*cell]
	}
	out := r.dst[first*r.size : (first+n)*r.size : (first+n)*r.size]
	bad, err := r.convert(&s.values, out, missing, n, r.fetched || len(r.dst) < minUncached, func(block *storage.Block) error {
		if r.fetched {
			return nil
		}
		return a.plan.ReadPart(r.ctx, block, i, r.part)
	})
	if bad != nil {
		return a.refuse(bad, r.to, first*cell+bad.at)
	}
	return err
}

// runBoxes reads an array that is chunked, remote or worked out.
func (r *typedRead) runBoxes() error {
	a, bytes := r.array, int64(boxBytes)
	if a.plan.Layout().Remote {
		bytes = a.ds.resources.Memory() / 4
	}
	r.boxes = a.plan.Tile(max(bytes/max(r.size, a.plan.Size()), 1))
	largest := grid.Count(r.boxes.Sides(0)) * (r.size + 3*a.plan.Size())
	return parallel.DoAtMost(r.ctx, int(r.boxes.Len()), int(max(min(a.ds.resources.Memory()/largest, 1<<10), 2)), r.readBox)
}

func (r *typedRead) readBox(i int) error {
	a, sides := r.array, r.boxes.Sides(int64(i))
	n, cell, strides := grid.Count(sides), a.typ.Cell(), grid.DenseStrides(r.boxes.Shape, 1)
	s := partScratches.Get().(*partScratch)
	defer partScratches.Put(s)
	// A box that is a range of elements is decoded where it is to end up.
	first := grid.Offset(sides, strides)
	isRange := grid.Position(sides, strides, n-1) == first+n-1
	out := r.dst[first*r.size:][: n*r.size : n*r.size]
	if !isRange {
		s.out = storage.Sized(s.out, n*r.size)
		out = s.out
	}
	var missing []byte
	if r.missing != nil {
		s.missing = storage.Sized(s.missing, n*cell)
		missing = s.missing
	}
	bad, err := r.convert(&s.values, out, missing, n, true, func(block *storage.Block) error {
		return a.plan.ReadBox(r.ctx, block, sides, r.boxes.Len() > 1)
	})
	if bad != nil {
		return a.refuse(bad, r.to, grid.Position(sides, strides, bad.at/cell)*cell+bad.at%cell)
	}
	if err == nil && !isRange {
		err = storage.Scatter(r.dst, r.boxes.Shape, sides, out, r.size)
	}
	if err == nil && missing != nil {
		err = storage.Scatter(r.missing, r.boxes.Shape, sides, missing, cell)
	}
	return err
}

// A misfit is a value that the wanted type cannot hold.
type misfit struct {
	at     int64
	number any // nil for a null
}

func (a *Array) refuse(m *misfit, to *datatype.Type, position int64) error {
	if m.number == nil {
		return a.Fail(errkind.ErrValue, "value %d is missing, which %s cannot show: read floats, the Raw array, or with ReadMasked", position, to)
	}
	return a.Fail(errkind.ErrValue, "value %d is %v, which %v cannot hold", position, m.number, to)
}

// convert has fetch copy n stored elements, and puts their values into out. If out
// is to stay in the cache, values of the wanted type are decoded there.
func (r *typedRead) convert(v *value.Values, out, missing []byte, n int64, cached bool, fetch func(*storage.Block) error) (*misfit, error) {
	a := r.array
	same := a.typ.Number == r.to
	direct := same && cached && a.typ.Kind != value.Date
	if direct {
		own := v.Data
		v.Data = out
		defer func() { v.Data, v.Stored().Data = own, nil }()
	}
	block, err := a.reserve(v, n)
	if err != nil {
		return nil, err
	}
	if err := fetch(block); err != nil {
		return nil, a.wrap(err)
	}
	if fill, verbatim := a.decoder.Verbatim(); verbatim && direct && missing == nil {
		if fill != nil {
			fill.Apply(out)
		}
		return nil, nil
	}
	if err := a.decode(r.ctx, v); err != nil {
		return nil, err
	}
	if missing != nil {
		v.MarkNulls(missing)
		v.ZeroNulls(a.typ)
	} else if v.Nulls > 0 && (value.IsInteger(r.to) || r.to == datatype.Bool) {
		return &misfit{at: int64(v.FirstNull())}, nil
	}
	switch {
	case direct:
	case same:
		kernel.MoveUncached(out, v.Data)
	default:
		if number, at := v.Convert(out, r.to, a.typ.Number); at >= 0 {
			return &misfit{int64(at), number}, nil
		}
	}
	return nil, nil
}
