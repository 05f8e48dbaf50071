package storage

import (
	"context"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/segment"
)

// A Heap holds strings or lists apart from the array that describes them. It is
// safe for concurrent use.
type Heap interface {
	// Resolve fetches what descriptors stand for. On entry dst's Data has room
	// for a reference for each, and its Items are not nil and are empty. Resolve
	// sets the references, ItemSize and the Items, which may take [MaxItemBytes].
	// It may also set Valid, if the descriptors themselves are never null.
	Resolve(ctx context.Context, descriptors []byte, dst *Block) error
}

// A GaugedHeap is one of unknown size, whose descriptors tell how long the lists are.
type GaugedHeap interface {
	Heap
	// Gauge returns about how many bytes descriptors stand for, without reading those.
	Gauge(descriptors []byte) int64
}

// An OffsetHeap is a run of bytes in which a descriptor, a native count and
// offset, finds its items, as in FITS.
type OffsetHeap struct {
	Source       *Source
	Offset, Size int64
	// Wide says that the count and the offset have 64 bits each, and not 32.
	Wide bool
	// Unit is the type of an item or, with Bits, of eight. The references then
	// count the bits, and give the position of the first byte.
	Unit *datatype.Type
	Rep  datatype.Rep
	Bits bool

	Resources *Resources
	view      atomic.Pointer[fileview.View]
}

// units returns how many units hold n items.
func (h *OffsetHeap) units(n int64) int64 {
	if h.Bits {
		return n/8 + min(n%8, 1)
	}
	return n
}

// descriptor returns the count and heap offset of list i.
func (h *OffsetHeap) descriptor(descriptors []byte, i int) (n, offset int64) {
	if h.Wide {
		d := rawbytes.As[int64](descriptors)
		return d[2*i], d[2*i+1]
	}
	// Writers go on using 32-bit descriptors up to 4 GiB, as unsigned.
	d := rawbytes.As[uint32](descriptors)
	return int64(d[2*i]), int64(d[2*i+1])
}

// A heapRun is neighbouring lists: so many units, from an offset of the heap on.
type heapRun struct{ offset, units int64 }

// Resolve implements [Heap].
func (h *OffsetHeap) Resolve(ctx context.Context, descriptors []byte, dst *Block) error {
	refs, stored := rawbytes.As[int64](dst.Data), h.Unit.Bounds(h.Rep).Size
	var (
		runs         []heapRun
		covered      span
		items, units int64
	)
	for i := range len(refs) / 2 {
		n, offset := h.descriptor(descriptors, i)
		refs[2*i], refs[2*i+1] = n, units
		if n == 0 {
			continue
		}
		if n < 0 || offset < 0 || offset > h.Size || h.units(n) > (h.Size-offset)/stored {
			return errkind.Errorf(errkind.ErrMalformed, "a list of %d items at offset %d lies outside the heap of %d bytes", n, offset, h.Size)
		}
		covered = covered.union(span{h.Offset + offset, h.Offset + offset + h.units(n)*stored})
		if err := h.Source.holds(covered.hi); err != nil {
			return err
		}
		items, units = items+n, units+h.units(n)
		if items > MaxItemBytes/h.Unit.Size() {
			return ErrTooManyItems
		}
		if last := len(runs) - 1; last >= 0 && runs[last].offset+runs[last].units*stored == offset {
			runs[last].units += h.units(n)
		} else {
			runs = append(runs, heapRun{offset, h.units(n)})
		}
	}
	dst.ItemSize = h.Unit.Size()
	dst.Items.Data = Sized(dst.Items.Data, units*dst.ItemSize)
	if units == 0 {
		return nil
	}
	if covered.len() > tileBytes {
		defer h.Source.release(covered)
	}
	if h.Source.remote {
		return h.gatherRemote(ctx, runs, dst.Items.Data)
	}
	return h.gather(ctx, runs, dst.Items.Data)
}

func (h *OffsetHeap) gather(ctx context.Context, runs []heapRun, dst []byte) error {
	view, err := h.open(ctx)
	for i := 0; i < len(runs) && err == nil; i++ {
		err = readView(ctx, view, segment.Buffer{Data: dst, Type: h.Unit, Count: runs[i].units}, runs[i].offset, nil)
		dst = dst[runs[i].units*h.Unit.Size():]
	}
	return err
}

// gatherRemote asks for all the runs at once.
func (h *OffsetHeap) gatherRemote(ctx context.Context, runs []heapRun, dst []byte) error {
	r, err := h.Source.reader(ctx, h.Resources)
	if err != nil {
		return err
	}
	units, size := int64(len(dst))/h.Unit.Size(), h.Unit.Bounds(h.Rep).Size
	stored := Sized(nil, units*size)
	ranges, rest := make([]blob.Range, len(runs)), stored
	for i, run := range runs {
		ranges[i], rest = blob.Range{Offset: h.Offset + run.offset, Data: rest[:run.units*size]}, rest[run.units*size:]
	}
	if err := blob.ReadRanges(ctx, r, ranges); err != nil {
		return err
	}
	return segment.Copy(segment.Buffer{Data: dst, Type: h.Unit, Count: units}, segment.Buffer{Data: stored, Type: datatype.Byte, Count: units * size, Rep: h.Rep})
}

// open returns a view of the heap as bytes, since lists need not be aligned.
func (h *OffsetHeap) open(ctx context.Context) (*fileview.View, error) {
	if view := h.view.Load(); view != nil {
		return view, nil
	}
	r, err := h.Source.reader(ctx, h.Resources)
	if err != nil {
		return nil, err
	}
	view, err := fileview.New(r, h.Offset, datatype.Byte, datatype.Byte, h.Rep)
	h.view.Store(view)
	return view, err
}
