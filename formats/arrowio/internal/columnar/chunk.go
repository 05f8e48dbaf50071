package columnar

import (
	"bytes"
	"slices"

	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
)

// descriptorSize is that of a count and a heap offset, which stand for a
// string or a list in the model.
const descriptorSize = 16

// A chunk is one leaf of one group, decoded.
type chunk struct {
	data   []byte  // the values in native order, zeros for nulls; or the items of strings or lists
	counts []int32 // of the items in each string or list
	valid  []byte  // 0 for each null, else 1; a reader may leave it nil if there are none
	// descriptors take the place of counts once the chunk is complete.
	descriptors []byte
}

var (
	errTooLarge = model.Errorf(model.ErrUnsupported,
		"one row group of it is over the limit of 1 GiB: write the file with smaller row groups or batches")
	errNullItem = model.Errorf(model.ErrUnsupported,
		"a list in it holds a null, which only fixed-size lists may: select the other columns")
)

// decode reads a leaf of the group with the given number and rows, and checks
// it against what the headers promised.
func decode(read func(*leaf) (*chunk, error), l *leaf, group int, rows int64) (*chunk, error) {
	n := int(rows * l.cell)
	c, err := read(l)
	if err == nil && l.imaginary != nil {
		err = c.addImaginary(read, l)
	}
	if err != nil {
		return nil, err
	}
	stored := c.data
	if l.text || l.list {
		c.describe(int64(group)<<heapShift, int64(l.wholeSize()))
		stored = c.descriptors
	}
	if l.text && bytes.IndexByte(c.data, 0) >= 0 {
		return nil, model.Errorf(model.ErrUnsupported, "a string in it holds a NUL, where text would end: select the other columns")
	}
	if int64(len(stored)) != int64(n)*l.storedSize() {
		return nil, model.Errorf(model.ErrMalformed, "row group %d does not hold the %d values that its header claims", group, n)
	}
	return c, c.settleNulls(l, n)
}

// addImaginary interleaves the real parts in c with the imaginary ones.
func (c *chunk) addImaginary(read func(*leaf) (*chunk, error), l *leaf) error {
	im, err := read(l.imaginary)
	if err != nil {
		return err
	}
	if len(im.data) != len(c.data) || !slices.Equal(im.counts, c.counts) {
		return model.Errorf(model.ErrMalformed, "its real and imaginary parts differ in number")
	}
	if (bytes.IndexByte(im.valid, 0) >= 0 || bytes.IndexByte(c.valid, 0) >= 0) && !bytes.Equal(im.valid, c.valid) {
		return model.Errorf(model.ErrUnsupported, "a complex number in it has one null part: select the other columns")
	}
	pairs := make([]byte, 0, 2*len(c.data))
	for i := 0; i < len(c.data); i += l.size {
		pairs = append(append(pairs, c.data[i:i+l.size]...), im.data[i:i+l.size]...)
	}
	c.data = pairs
	return nil
}

// describe turns counts into descriptors, for items of a size that start at offset.
func (c *chunk) describe(offset, size int64) {
	pairs := make([]int64, 0, 2*len(c.counts))
	for _, n := range c.counts {
		pairs = append(pairs, int64(n), offset)
		offset += int64(n) * size
	}
	c.descriptors, c.counts = rawbytes.Of(pairs), nil
}

// settleNulls leaves c with a validity byte for each of the model's values
// exactly if l is nullable.
func (c *chunk) settleNulls(l *leaf, n int) error {
	switch {
	case !l.nullable && bytes.IndexByte(c.valid, 0) >= 0:
		return model.Errorf(model.ErrMalformed, "it holds nulls, though its headers count none")
	case !l.nullable:
		c.valid = nil
		return nil
	case c.valid == nil:
		c.valid = bytes.Repeat([]byte{1}, n)
	}
	c.valid = spread(c.valid, int(max(l.bytes, 1)))
	return nil
}

// spread repeats each byte n times.
func spread(valid []byte, n int) []byte {
	if n == 1 || valid == nil {
		return valid
	}
	out := make([]byte, len(valid)*n)
	for i := range out {
		out[i] = valid[i/n]
	}
	return out
}
