package dtio

import (
	"context"
	"iter"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

// A Batch is some neighbouring values of an array. Its slices are only valid
// until the loop over [Batches] goes on.
type Batch[T Element] struct {
	// First is the position of Values[0] among all the array's values, in C order.
	First  int64
	Values []T
	// Missing says of each value whether it is missing, as for [ReadMasked].
	Missing []bool
}

// defaultBatchBytes of values stay in a processor's cache.
const defaultBatchBytes = 512 << 10

// Batches reads an array of any size in C order, n values at a time, or with n = 0
// some hundred kilobytes at a time. The last batch may be shorter, and a batch never
// splits a field of bits. After an error there are no more batches.
//
//	for batch, err := range dtio.Batches[float32](ctx, sst, 0) {
//		if err != nil {
//			return err
//		}
//		use(batch.Values)
//	}
//
// The loop decodes each chunk of the file once, and stays within the dataset's
// budget of memory (see [WithMemory]).
func Batches[T Element](ctx context.Context, a *Array, n int64) iter.Seq2[Batch[T], error] {
	return func(yield func(Batch[T], error) bool) {
		if err := eachBatch(ctx, (*model.Array)(a), n, func(b Batch[T]) bool { return yield(b, nil) }); err != nil {
			yield(Batch[T]{}, err)
		}
	}
}

func eachBatch[T Element](ctx context.Context, a *model.Array, n int64, visit func(Batch[T]) bool) error {
	if err := checkReadable[T](a); err != nil {
		return err
	}
	if n < 0 {
		return a.Fail(errkind.ErrSelection, "a batch cannot have %d values", n)
	}
	cell := a.Type().Cell()
	elements := max(n/max(cell, 1), 1)
	if n == 0 {
		elements = a.Batch(defaultBatchBytes)
	}
	elements = min(elements, a.Len())
	values, err := allocate[T](a, elements*cell)
	if err != nil {
		return err
	}
	missing := make([]bool, len(values))
	scan := model.NewScan([]*model.Column{a.AsColumn()}, model.ScanOptions{})
	defer scan.Close()
	var decoded value.Values
	for first := int64(0); first < a.Len(); first += elements {
		if err := scan.ReadElements(ctx, 0, &decoded, first, min(elements, a.Len()-first)); err != nil {
			return err
		}
		b := Batch[T]{first * cell, values[:decoded.Len], missing[:decoded.Len]}
		decoded.MarkNulls(rawbytes.Of(b.Missing))
		if objects, ok := objectsOf(b.Values); ok {
			err = a.PutObjects(objects, 0, &decoded, b.First, true)
		} else {
			err = a.PutNumbers(rawbytes.Of(b.Values), numberType[T](), &decoded, b.First)
		}
		if err != nil || !visit(b) {
			return err
		}
	}
	return nil
}
