package h5

import (
	"cmp"
	"slices"
)

// A denseForm says how the links or the attributes of an object that has many
// are stored: as a heap of messages, and a B-tree that orders them by the hashes
// of their names. The heap alone will not do, since it keeps what was deleted.
type denseForm struct {
	kind      int // of the messages
	info      int // the kind of message that locates the heap and the tree
	orderSize int // of that message's count of creations

	record, recordSize   int // the kind and the size of the tree's records
	hashAt, idAt, idSize int // within a record
}

var (
	denseLinks = denseForm{
		kind: msgLink, info: msgLinkInfo, orderSize: 8,
		record: recordLinkName, recordSize: 11, hashAt: 0, idAt: 4, idSize: 7,
	}
	denseAttributes = denseForm{
		kind: msgAttribute, info: msgAttributeInfo, orderSize: 2,
		record: recordAttributeName, recordSize: 17, hashAt: 13, idAt: 0, idSize: 8,
	}
)

// named returns an object's link or attribute messages, from its header or its
// heap, in no order. Unless name is "", it may leave out those of other names.
func (o *Object) named(form *denseForm, name string) ([]message, error) {
	heap, tree, err := o.densePlace(form)
	if err != nil {
		return nil, err
	}
	if heap != Undefined {
		return o.File.denseMessages(form, heap, tree, name)
	}
	var messages []message
	for _, m := range o.messages {
		if m.kind == form.kind {
			messages = append(messages, m)
		}
	}
	return messages, nil
}

// densePlace returns an Undefined heap if the messages are in the header.
func (o *Object) densePlace(form *denseForm) (heap, tree Address, err error) {
	m := o.find(form.info)
	if m == nil {
		return Undefined, Undefined, nil
	}
	c := o.File.cursor(m.data)
	c.skip(1)
	if tracksOrder := c.u8()&1 != 0; tracksOrder {
		c.skip(form.orderSize)
	}
	heap, tree = c.address(), c.address()
	return heap, tree, c.check("message that locates links or attributes")
}

func (f *File) denseMessages(form *denseForm, heapAt, treeAt Address, name string) ([]message, error) {
	if f.remote {
		f.prefetchDense(form, heapAt, treeAt)
	}
	records, err := f.denseRecords(form, treeAt, name)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	heap, err := f.fractalHeap(heapAt)
	if err != nil {
		return nil, err
	}
	// In the heap's order, each of its blocks is read once however large it is.
	place := func(record []byte) uint64 {
		return littleEndian(record[form.idAt+1:][:min(heap.offsetSize, form.idSize-1)])
	}
	slices.SortFunc(records, func(a, b []byte) int { return cmp.Compare(place(a), place(b)) })
	if f.remote {
		heap.prefetchObjects(form, records)
	}
	// Records that share a message could stand for far more bytes than the file has.
	budget := int64(maxStructureBytes)
	if heap.filters == nil {
		budget = min(budget, f.Size)
	}
	messages := make([]message, len(records))
	for i, record := range records {
		m, id := &messages[i], record[form.idAt:][:form.idSize]
		shared := false
		if form.kind == msgAttribute {
			c := f.cursor(record[form.idSize:])
			shared, m.order = c.u8()&flagShared != 0, int(c.u32())
		}
		if shared {
			m.data, err = f.sharedMessage(form.kind, id)
		} else {
			m.data, err = heap.object(id)
		}
		if err != nil {
			return nil, err
		}
		budget -= int64(len(m.data))
		if budget < 0 {
			return nil, heap.damaged("its objects overlap, or take over 1 GiB")
		}
	}
	return messages, nil
}

// denseRecords returns the records that have a name's hash, or all for "".
func (f *File) denseRecords(form *denseForm, treeAt Address, name string) ([][]byte, error) {
	tree, err := f.btree2(treeAt, form.record, form.recordSize)
	if err != nil {
		return nil, err
	}
	hash := uint64(lookup3([]byte(name)))
	return tree.matching(func(record []byte) int {
		if name == "" {
			return 0
		}
		return cmp.Compare(littleEndian(record[form.hashAt:][:4]), hash)
	})
}
