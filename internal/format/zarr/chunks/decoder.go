package chunks

import (
	"errors"
	"math"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/storage/filter"
)

// maxStringChunk bounds the bytes of a chunk of strings, which no metadata gives.
const maxStringChunk = 256 << 20

// An element describes one value of a decoded chunk.
type element struct {
	size   int64
	varies bool   // it refers to a string
	fill   []byte // its bytes or the string's; nil for zeros or the empty string
}

func (e element) fillBlock() storage.Block {
	if !e.varies {
		return storage.Block{Data: e.fill}
	}
	var b storage.Block
	b.Data = appendString(&b, e.fill)
	return b
}

// A decoder turns the bytes of one box into its elements.
type decoder struct {
	element
	shape  []int64
	order  []int
	codecs filter.Pipeline
	shard  *shard // nil unless the box is cut into inner chunks
}

func newDecoder(p meta.Pipeline, shape []int64, t *meta.Type, e element) (*decoder, error) {
	d := &decoder{element: e, shape: shape, order: p.Order}
	var err error
	d.codecs, err = newPipeline(p.Codecs, t)
	if err != nil || p.Shard == nil {
		return d, err
	}
	inner, err := newDecoder(p.Shard.Inner, p.Shard.Chunk, t, e)
	if err != nil {
		return nil, err
	}
	d.shard, err = newShard(p.Shard, shape, p.Order, inner)
	return d, err
}

// isPlain reports whether the stored bytes are the elements.
func (d *decoder) isPlain() bool { return len(d.codecs) == 0 && d.shard == nil && !d.varies }

// bytes returns the size of the decoded box.
func (d *decoder) bytes() int64 {
	n, _ := checked.Product(d.shape...)
	return n * d.size
}

// mostBytes bounds what the codecs can rightly decode to. A shard may have gaps,
// which are given as much room again as its values.
func (d *decoder) mostBytes() int64 {
	most := d.bytes()
	if d.varies {
		most = maxStringChunk
	}
	if d.shard != nil {
		most = 2*most + 8*d.shard.indexSize + 1<<20
	}
	return min(most, math.MaxInt32)
}

// maxDecoded returns the most bytes of elements that so many stored ones can give.
func (d *decoder) maxDecoded(packed int64) int64 {
	if d.shard != nil {
		return math.MaxInt64 // its inner chunks may be absent
	}
	most := d.codecs.MaxDecoded(packed, 0)
	if d.varies {
		most, _ = checked.Product(most/lengthSize, d.size)
	}
	return most
}

// decode fills dst.Data, of which only the bytes from lo up to hi will be read.
// Strings are added to those that dst has.
func (d *decoder) decode(dst *storage.Block, packed []byte, lo, hi int64) error {
	switch {
	case d.shard != nil:
		whole, err := d.decodeUnsized(nil, packed)
		if err != nil {
			return err
		}
		return d.decodeShard(dst, whole)
	case d.varies:
		return d.decodeStrings(dst, packed)
	}
	return d.codecs.Decode(dst.Data, packed, 0, filter.Range{Lo: lo, Hi: hi})
}

func (d *decoder) decodeUnsized(buf, packed []byte) ([]byte, error) {
	decoded, err := d.codecs.DecodeUnsized(buf, packed, int(d.mostBytes()))
	if errors.Is(err, filter.ErrTooLong) && d.varies {
		return nil, unsupported("its strings take more than the limit of %d MiB for one chunk", maxStringChunk>>20)
	}
	return decoded, err
}
