package h5

var sharedTable = structure{"table of shared messages", "SMTB"}

// unshare returns the content of a message. If it is shared, its data only says
// where that is: in another object's header, or in a heap (section IV.A.2).
func (f *File) unshare(kind int, data []byte, shared bool) ([]byte, error) {
	const inHeap, heapIDSize, maxHops = 1, 8, 4
	for hops := 0; shared; hops++ {
		c := f.cursor(data)
		version, place := c.u8(), c.u8()
		if version < 1 || version > 3 || hops == maxHops {
			return nil, malformed("a shared message is damaged: it leads nowhere")
		}
		if version == 3 && place == inHeap {
			return f.sharedMessage(kind, c.take(heapIDSize))
		}
		if version == 1 {
			c.skip(6 + f.lengthSize)
		}
		o, err := f.Object(c.address())
		if err != nil {
			return nil, err
		}
		m := o.find(kind)
		if m == nil {
			return nil, f.damaged(objectHeader, o.Address, "it lacks a message that another object shares")
		}
		data, shared = m.data, m.flags&flagShared != 0
	}
	return data, nil
}

// sharedMessage returns a message from the heap for its kind (section III.I).
func (f *File) sharedMessage(kind int, id []byte) ([]byte, error) {
	if kind == msgOldFill {
		kind = msgFill
	}
	c := f.cursor(f.sharedTable)
	c.skip(1)
	at, indexes := c.address(), c.u8()
	c, err := f.load(sharedTable, at, int64(4+indexes*(14+2*f.addressSize)+checksumSize))
	if err != nil {
		return nil, err
	}
	for range indexes {
		c.skip(2)
		// The library sets the bit of each kind's own number, whatever the specification says.
		kinds := c.u16()
		c.skip(10 + f.addressSize)
		heapAt := c.address()
		if kinds>>kind&1 == 0 {
			continue
		}
		heap, err := f.fractalHeap(heapAt)
		if err != nil {
			return nil, err
		}
		return heap.object(id)
	}
	return nil, f.damaged(sharedTable, at, "it has no heap for a message that is shared")
}
