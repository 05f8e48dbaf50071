package hdf5

import (
	"context"
	"math"
	"slices"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/segment"
)

// A listHeap finds strings or lists of a type in a file's global heap.
type listHeap struct {
	file *file
	typ  *h5.Type
}

// A largeHeap lies in a file whose lists may be so long, as images are, that a
// batch must hold few of them.
type largeHeap struct{ *listHeap }

// heapOf returns where the strings or lists of a type lie.
func (f *file) heapOf(t *h5.Type) storage.Heap {
	const large = 16 << 20
	if f.Size < large {
		return &listHeap{f, t}
	}
	return largeHeap{&listHeap{f, t}}
}

// Gauge implements [storage.GaugedHeap].
func (h largeHeap) Gauge(descriptors []byte) (bytes int64) {
	for element := range slices.Chunk(descriptors, int(h.typ.Size)) {
		bytes += min(h.file.Descriptor(element).Count, storage.MaxItemBytes/h.typ.Base.Size) * h.typ.Base.Size
	}
	return bytes
}

// Resolve implements [storage.Heap].
func (h *listHeap) Resolve(ctx context.Context, descriptors []byte, dst *storage.Block) error {
	refs, base := rawbytes.As[int64](dst.Data), h.typ.Base
	if h.typ.Class == h5.VarString {
		var err error
		dst.ItemSize = 1
		dst.Items.Data, err = h.gather(ctx, dst.Items.Data[:0], refs, descriptors, 1)
		return err
	}
	stored, err := h.gather(ctx, nil, refs, descriptors, base.Size)
	if err != nil {
		return err
	}
	n := int64(len(stored)) / base.Size
	if base.Class != h5.String && base.Class != h5.VarString {
		return decodeNumbers(dst, stored, n, base)
	}
	if n > storage.MaxItemBytes/storage.ReferenceSize {
		return storage.ErrTooManyItems
	}
	texts := dst.Items
	dst.ItemSize, texts.Data = storage.ReferenceSize, storage.Sized(texts.Data, n*storage.ReferenceSize)
	texts.ItemSize, texts.Items = 1, new(storage.Block)
	if base.Class == h5.VarString {
		return (&listHeap{h.file, base}).Resolve(ctx, stored, texts)
	}
	texts.Items.Data, refs = stored, rawbytes.As[int64](texts.Data)
	for i := range n {
		refs[2*i], refs[2*i+1] = base.Size, i*base.Size
	}
	return nil
}

// gather appends the stored items, each of a size, that descriptors stand for, and sets refs to them.
func (h *listHeap) gather(ctx context.Context, items []byte, refs []int64, descriptors []byte, size int64) ([]byte, error) {
	descriptor := func(i int) (h5.Descriptor, *file) { return h.file.descriptor(descriptors[int64(i)*h.typ.Size:]) }
	var addresses []h5.Address
	total := int64(0)
	for i := range len(refs) / 2 {
		d, origin := descriptor(i)
		refs[2*i], refs[2*i+1] = d.Count, total
		total += d.Count
		if total > storage.MaxItemBytes/size {
			return items, storage.ErrTooManyItems
		}
		if h.file.Remote() && origin == h.file && d.Count > 0 && (addresses == nil || addresses[len(addresses)-1] != d.Collection) {
			addresses = append(addresses, d.Collection)
		}
	}
	slices.Sort(addresses)
	if err := h.file.FetchCollections(ctx, slices.Compact(addresses)); err != nil {
		return items, err
	}
	// The counts are not yet checked against the heap, so the file's size bounds what is taken for them.
	items = slices.Grow(items, int(min(total*size, h.file.Size)))
	var collection *h5.Collection
	var holder *file // of the collection
	for i := range len(refs) / 2 {
		d, origin := descriptor(i)
		if d.Count == 0 {
			continue
		}
		if holder != origin || collection.Address() != d.Collection {
			var err error
			holder = origin
			collection, err = origin.Collection(d.Collection)
			if err != nil {
				return items, err
			}
		}
		own, err := collection.Items(d, size)
		if err != nil {
			return items, err
		}
		items = append(items, own...)
	}
	return items, nil
}

// decodeNumbers makes n stored numbers the items of dst, in native form.
func decodeNumbers(dst *storage.Block, stored []byte, n int64, t *h5.Type) error {
	var item model.Variable
	plain := ordinary(t)
	describeNumber(&item, plain)
	if n > storage.MaxItemBytes/plain.Size {
		return storage.ErrTooManyItems
	}
	stored, err := convertedBytes(stored, t, plain)
	if err != nil {
		return err
	}
	dst.ItemSize, dst.Items.Data = plain.Size, storage.Sized(dst.Items.Data, n*plain.Size)
	return segment.Copy(segment.Buffer{Data: dst.Items.Data, Type: item.Type, Count: n},
		segment.Buffer{Data: stored, Type: item.Type, Count: n, Rep: item.Rep})
}

// A pathHeap turns references, each of a size, into the paths of their objects.
type pathHeap struct {
	file *file
	size int64
}

// Resolve implements [storage.Heap].
func (h *pathHeap) Resolve(ctx context.Context, references []byte, dst *storage.Block) error {
	refs, paths := rawbytes.As[int64](dst.Data), dst.Items.Data[:0]
	dst.Valid = dst.Valid[:0]
	for i := range len(refs) / 2 {
		path, err := h.path(ctx, h.file.Target(references[int64(i)*h.size:]))
		if err != nil {
			return err
		}
		if len(paths)+len(path) > storage.MaxItemBytes {
			return storage.ErrTooManyItems
		}
		refs[2*i], refs[2*i+1] = int64(len(path)), int64(len(paths))
		paths, dst.Valid = append(paths, path...), append(dst.Valid, byte(min(len(path), 1)))
	}
	dst.ItemSize, dst.Items.Data = 1, paths
	return nil
}

// path returns "" for a null reference.
func (h *pathHeap) path(ctx context.Context, at h5.Address) (string, error) {
	if err := ctx.Err(); err != nil || at == h5.Undefined {
		return "", err
	}
	path, err := h.file.pathOf(at, math.MaxInt)
	if path == "" && err == nil {
		err = errkind.Errorf(errkind.ErrMalformed, "a reference is to byte %d, where no link leads: its object was deleted, or the file is damaged", h.file.Offset(at))
	}
	return path, err
}
