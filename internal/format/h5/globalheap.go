package h5

import (
	"cmp"
	"context"
	"slices"
)

var globalHeap = structure{"global heap", "GCOL"}

// leastCollectionBytes is the size of the smallest collection, and of most.
const leastCollectionBytes = 4096

// A Collection is one block of the global heap, which holds strings and lists
// (section III.E).
type Collection struct {
	file    *File
	at      Address
	data    []byte
	objects []heapObject // by ascending index
}

type heapObject struct{ index, start, end int32 }

// A Descriptor stands in a dataset or an attribute for a string or a list.
type Descriptor struct {
	Count      int64 // of items; 0 for one that is empty or was never written
	Collection Address
	Index      int64
}

// DescriptorSize returns the bytes of a stored [Descriptor].
func (w widths) DescriptorSize() int64 { return int64(4 + w.addressSize + 4) }

// Descriptor parses an element of a List or VarString type.
func (f *File) Descriptor(element []byte) Descriptor {
	c := f.cursor(element)
	d := Descriptor{Count: c.u32(), Collection: c.address(), Index: c.u32()}
	if d.Collection == 0 {
		d.Count = 0
	}
	return d
}

// Target parses an element of a Reference type that is ToObject. A null
// reference gives [Undefined].
func (f *File) Target(element []byte) Address {
	c := f.cursor(element)
	return cmp.Or(c.address(), Undefined)
}

// Items returns the stored items, of the given size, that d describes. The
// caller must not change them.
func (f *File) Items(d Descriptor, size int64) ([]byte, error) {
	if d.Count == 0 {
		return nil, nil
	}
	c, err := f.Collection(d.Collection)
	if err != nil {
		return nil, err
	}
	return c.Items(d, size)
}

// Collection returns the collection at an address.
func (f *File) Collection(at Address) (*Collection, error) {
	if c, ok := f.collections.get(at); ok {
		return c, nil
	}
	b, err := f.readUpTo(globalHeap, at, leastCollectionBytes)
	if err != nil {
		return nil, err
	}
	size, err := f.collectionSize(at, b)
	if err != nil {
		return nil, err
	}
	b, err = f.extend(globalHeap, at, b, size)
	if err != nil {
		return nil, err
	}
	return f.parseCollection(at, b)
}

// FetchCollections has the collections of a remote file ready for
// [File.Collection], in two round trips.
func (f *File) FetchCollections(ctx context.Context, addresses []Address) error {
	var heads, wholes []node
	for _, at := range addresses {
		if _, ok := f.collections.get(at); !ok {
			heads = append(heads, node{at: at, size: f.clip(at, leastCollectionBytes)})
		}
	}
	parse := func(n *node, b []byte) error {
		_, err := f.parseCollection(n.at, slices.Clone(b))
		return err
	}
	err := f.readNodes(ctx, globalHeap, heads, func(n *node, b []byte) error {
		size, err := f.collectionSize(n.at, b)
		if err != nil {
			return err
		}
		if size <= n.size {
			return parse(n, b[:size])
		}
		wholes = append(wholes, node{at: n.at, size: size})
		return nil
	})
	if err != nil {
		return err
	}
	return f.readNodes(ctx, globalHeap, wholes, parse)
}

// heapHeaderSize is the bytes before a collection's objects, and before each one's data.
func (w widths) heapHeaderSize() int64 { return roundUp(int64(8+w.lengthSize), 8) }

func (f *File) collectionSize(at Address, head []byte) (int64, error) {
	if int64(len(head)) < f.heapHeaderSize() {
		return 0, f.beyondEnd(globalHeap.name, at, f.heapHeaderSize())
	}
	c, err := f.signed(globalHeap, at, head)
	c.skip(4)
	return c.length(), err
}

func (f *File) parseCollection(at Address, b []byte) (*Collection, error) {
	collection, header, size := &Collection{file: f, at: at, data: b}, f.heapHeaderSize(), int64(len(b))
	for start := header; start+header <= size; {
		c := f.cursor(b[start:])
		index := c.u16()
		c.skip(6)
		n := c.length()
		if index == 0 { // free space, which comes last
			break
		}
		start += header
		if n > size-start {
			return nil, f.damaged(globalHeap, at, "an object reaches beyond it")
		}
		collection.objects = append(collection.objects, heapObject{int32(index), int32(start), int32(start + n)})
		start += roundUp(n, 8)
	}
	slices.SortFunc(collection.objects, func(a, b heapObject) int { return cmp.Compare(a.index, b.index) })
	f.collections.put(at, collection, size+12*int64(cap(collection.objects)))
	return collection, nil
}

// Address returns where the collection lies.
func (c *Collection) Address() Address { return c.at }

func (c *Collection) object(index int64) ([]byte, error) {
	// Objects are numbered from 1, and have gaps only after a deletion.
	i, found := int(index-1), true
	if index < 1 || index > int64(len(c.objects)) || int64(c.objects[i].index) != index {
		i, found = slices.BinarySearchFunc(c.objects, index, func(o heapObject, index int64) int { return cmp.Compare(int64(o.index), index) })
	}
	if !found {
		return nil, c.file.damaged(globalHeap, c.at, "it lacks an object that a value refers to")
	}
	return c.data[c.objects[i].start:c.objects[i].end], nil
}

// Items is [File.Items] for a descriptor that refers to this collection.
func (c *Collection) Items(d Descriptor, size int64) ([]byte, error) {
	b, err := c.object(d.Index)
	if err != nil {
		return nil, err
	}
	if uint64(d.Count)*uint64(size) > uint64(len(b)) {
		return nil, c.file.damaged(globalHeap, c.at, "an object is shorter than the value that refers to it")
	}
	return b[:d.Count*size], nil
}
