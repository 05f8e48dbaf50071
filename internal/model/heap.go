package model

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/segment"
)

// maxListBytes is the most that the lists of one read may hold. Rows may share
// their items, so a small file can describe far more than its size.
const maxListBytes = 1 << 30

// A heap holds the items of an array's lists.
type heap struct {
	ds     *Dataset
	list   *Variable
	source *Source
	codec  *codec
	unit   *datatype.Type // an item, or eight if they are bits
	view   atomic.Pointer[fileview.View]
}

func newHeap(a *Array) *heap {
	item := a.v.Item
	h := &heap{ds: a.ds, list: a.v, source: item.Source, codec: newCodec(item, a.Coding())}
	if h.source == nil {
		h.source = a.place.source
	}
	h.unit, _ = item.unit()
	return h
}

// units returns how many units hold n items.
func (h *heap) units(n int64) int64 {
	if h.list.Item.Kind == Bits {
		return n/8 + min(n%8, 1)
	}
	return n
}

// descriptor returns the count and heap offset of list i.
func (h *heap) descriptor(v *Values, i int) (n, offset int64) {
	switch {
	case v.IsNull(i):
		return 0, 0
	case h.list.Type.Size() == 4:
		// Writers go on using 32-bit descriptors up to 4 GiB, as unsigned.
		d := rawbytes.As[uint32](v.stored)
		return int64(d[2*i]), int64(d[2*i+1])
	}
	d := rawbytes.As[int64](v.stored)
	return d[2*i], d[2*i+1]
}

// measure checks the descriptors in v.stored, sets v.Offsets to count items,
// and returns the units to read and the bytes that they cover.
func (h *heap) measure(v *Values) (units int64, covered span, err error) {
	size, items := h.unit.Bounds(h.list.Item.Rep).Size, int64(0)
	v.Offsets = append(slices.Grow(v.Offsets, v.Len+1), 0)
	for i := range v.Len {
		if n, offset := h.descriptor(v, i); n != 0 {
			if n < 0 || offset < 0 || offset > h.list.HeapSize || h.units(n) > (h.list.HeapSize-offset)/size {
				return 0, span{}, Errorf(ErrMalformed, "a list of %d items at offset %d lies outside the heap of %d bytes",
					n, offset, h.list.HeapSize)
			}
			start := h.list.Item.Offset + offset
			if covered = covered.union(span{start, start + h.units(n)*size}); covered.hi > h.source.size {
				return 0, span{}, truncated(covered.hi, h.source.size)
			}
			if items, units = items+n, units+h.units(n); items > maxListBytes/h.unit.Size() {
				return 0, span{}, Errorf(ErrUnsupported, "the lists in one batch of its rows hold over the limit of 1 GiB")
			}
		}
		v.Offsets = append(v.Offsets, int32(items))
	}
	return units, covered, nil
}

// read turns the descriptors in v.stored into lists or strings.
func (h *heap) read(ctx context.Context, v *Values, release bool) error {
	units, covered, err := h.measure(v)
	if err != nil {
		return err
	}
	kind := h.list.Item.Kind
	var stored []byte
	if kind == Text || kind == Bits {
		v.scratch = sized(v.scratch, units*h.unit.Size())
		stored = v.scratch
	} else {
		stored = h.codec.buffer(&v.children(1)[0], units, h.unit.Size())
	}
	if err := h.gather(ctx, v, stored); err != nil {
		return err
	}
	if release && units > 0 {
		h.source.release(covered)
	}
	switch kind {
	case Text:
		return h.decodeTexts(v, stored)
	case Bits:
		h.decodeBits(v, stored)
		return nil
	}
	return h.codec.decode(&v.Children[0])
}

// gather copies the lists' items to dst, with one read for neighbours.
func (h *heap) gather(ctx context.Context, v *Values, dst []byte) error {
	if len(dst) == 0 {
		return nil
	}
	view, err := h.open(ctx)
	size := h.unit.Bounds(h.list.Item.Rep).Size
	for i := 0; i < v.Len && err == nil; {
		var start, units int64
		for ; i < v.Len; i++ {
			n, offset := h.descriptor(v, i)
			if units == 0 {
				start = offset
			} else if n > 0 && offset != start+units*size {
				break
			}
			units += h.units(n)
		}
		if units > 0 {
			err = readView(ctx, view, segment.Buffer{Data: dst, Type: h.unit, Count: units}, start)
			dst = dst[units*h.unit.Size():]
		}
	}
	return err
}

// open returns a view of the heap as bytes, since lists need not be aligned.
func (h *heap) open(ctx context.Context) (*fileview.View, error) {
	if view := h.view.Load(); view != nil {
		return view, nil
	}
	r, err := h.source.reader(ctx, h.ds)
	if err != nil {
		return nil, err
	}
	view, err := fileview.New(r, h.list.Item.Offset, datatype.Byte, datatype.Byte, h.list.Item.Rep)
	h.view.Store(view)
	return view, err
}

func (h *heap) decodeTexts(v *Values, stored []byte) error {
	size, start := int(h.unit.Size()), 0
	for i := range v.Len {
		end := int(v.Offsets[i+1]) * size
		v.Data = h.codec.appendText(v.Data, stored[start:end])
		v.Offsets[i+1], start = int32(len(v.Data)), end
	}
	return checkOffsets(int64(len(v.Data)))
}

func (h *heap) decodeBits(v *Values, stored []byte) {
	items := &v.children(1)[0]
	items.reset(int64(v.Offsets[v.Len]))
	items.Data = sized(items.Data, int64(items.Len))
	for i := range v.Len {
		bools := items.Data[v.Offsets[i]:v.Offsets[i+1]]
		decodeBits(bools, stored, len(bools))
		stored = stored[(len(bools)+7)/8:]
	}
}
