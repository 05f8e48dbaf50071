package columnar

import (
	"bytes"
	"errors"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
)

// flatten takes a leaf out of a record that was read from IPC, so that no array
// in it has an offset. A null struct or fixed-size list makes all that it holds null.
func flatten(record arrow.Record, l *leaf) (*chunk, error) {
	c, a, n := new(chunk), record.Column(l.path[0]), int(record.NumRows())
	for i, child := range l.path[1:] {
		c.addNulls(a, n)
		switch parent := a.(type) {
		case *array.Struct:
			a = parent.Field(child)
		case *array.FixedSizeList:
			size := int(parent.DataType().(*arrow.FixedSizeListType).Len())
			a, n, c.valid = parent.ListValues(), n*size, spread(c.valid, size)
		default:
			return c, c.addLists(a.(array.ListLike), n, l, l.path[i+2:])
		}
	}
	c.addNulls(a, n)
	return c, c.addValues(a, n, l)
}

func (c *chunk) isNull(i int) bool { return c.valid != nil && c.valid[i] == 0 }

// setNull marks value i of n.
func (c *chunk) setNull(i, n int) {
	if c.valid == nil {
		c.valid = bytes.Repeat([]byte{1}, n)
	}
	c.valid[i] = 0
}

func (c *chunk) addNulls(a arrow.Array, n int) {
	if a.Len() < n {
		panic("an array is shorter than its batch")
	}
	if a.NullN() == 0 {
		return
	}
	for i := range n {
		if a.IsNull(i) {
			c.setNull(i, n)
		}
	}
}

func (c *chunk) addValues(a arrow.Array, n int, l *leaf) error {
	dictionary, indexed := a.(*array.Dictionary)
	if indexed {
		a = dictionary.Dictionary()
	} else if !l.text && c.valid == nil && a.DataType().ID() != arrow.BOOL && n > 0 {
		c.data = appendValues(nil, a, 0, n, l.size)
		return nil
	}
	for i := range n {
		at, before := i, len(c.data)
		if indexed && !c.isNull(i) {
			if at = dictionary.GetValueIndex(i); at < 0 || at >= a.Len() {
				return errors.New("an index lies outside its dictionary")
			} else if a.IsNull(at) {
				c.setNull(i, n)
			}
		}
		if !c.isNull(i) {
			c.data = appendValues(c.data, a, at, at+1, l.size)
		} else if !l.text {
			c.data = append(c.data, make([]byte, l.size)...)
		}
		if l.text {
			c.counts = append(c.counts, int32(len(c.data)-before))
		}
		if len(c.data) > maxChunk {
			return errTooLarge
		}
	}
	return nil
}

// addLists takes the items, or the part of them that a one-step path names.
func (c *chunk) addLists(lists array.ListLike, n int, l *leaf, part []int) error {
	whole := lists.ListValues()
	items := whole
	if len(part) > 0 {
		items = whole.(*array.Struct).Field(part[0])
	}
	for i := range n {
		var from, to int64
		if !c.isNull(i) {
			from, to = lists.ValueOffsets(i)
		}
		if from < 0 || to < from || to > int64(items.Len()) {
			return errors.New("a list lies outside its items")
		}
		for j := int(from); j < int(to); j++ {
			if whole.IsNull(j) || items.IsNull(j) {
				return errNullItem
			}
		}
		if to > from {
			c.data = appendValues(c.data, items, int(from), int(to), l.size)
		}
		if c.counts = append(c.counts, int32(to-from)); len(c.data) > maxChunk {
			return errTooLarge
		}
	}
	return nil
}

// appendValues appends a's values from..to, of which there is at least one.
func appendValues(dst []byte, a arrow.Array, from, to, size int) []byte {
	switch a := a.(type) {
	case *array.Boolean:
		for i := from; i < to; i++ {
			dst = append(dst, byteOf(a.Value(i)))
		}
		return dst
	case interface{ Value(int) string }:
		for i := from; i < to; i++ {
			dst = append(dst, a.Value(i)...)
		}
		return dst
	}
	data := a.Data().Buffers()[1].Bytes()
	data = data[from*size : to*size : len(data)]
	if dst == nil {
		return data[:len(data):len(data)]
	}
	return append(dst, data...)
}

func byteOf(b bool) byte {
	if b {
		return 1
	}
	return 0
}
