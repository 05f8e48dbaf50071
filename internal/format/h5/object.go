package h5

// The types of header message that matter to a reader (section IV.A.2).
const (
	msgNil           = 0x00
	msgDataspace     = 0x01
	msgLinkInfo      = 0x02
	msgDatatype      = 0x03
	msgOldFill       = 0x04
	msgFill          = 0x05
	msgLink          = 0x06
	msgExternal      = 0x07
	msgLayout        = 0x08
	msgFilters       = 0x0B
	msgAttribute     = 0x0C
	msgSharedTable   = 0x0F
	msgContinuation  = 0x10
	msgSymbolTable   = 0x11
	msgTreeSizes     = 0x13
	msgAttributeInfo = 0x15
	msgCacheImage    = 0x18 // also the last that is known
)

// The flags of a header message.
const (
	flagShared        = 0x02
	flagFailIfUnknown = 0x80
)

// The flags of a header of version 2.
const (
	headerSizeWidth   = 0x03
	headerTracksOrder = 0x04
	headerHasPhases   = 0x10
	headerHasTimes    = 0x20
)

var (
	objectHeader = structure{"object header", "OHDR"}
	continuation = structure{"object header's continuation", "OCHK"}
)

// An Object is a group, a dataset or a named datatype: the messages of one header.
type Object struct {
	File    *File
	Address Address

	version, flags int
	messages       []message
}

type message struct {
	kind, flags int
	order       int // of creation, among attributes
	data        []byte
}

// Object reads the header at an address (section IV.A.1).
func (f *File) Object(at Address) (*Object, error) {
	if o, ok := f.objects.get(at); ok {
		return o, nil
	}
	o := &Object{File: f, Address: at, messages: make([]message, 0, 8)}
	first, err := o.readFirstBlock()
	if err != nil {
		return nil, err
	}
	bytes, err := o.parseBlocks(first)
	if err != nil {
		return nil, err
	}
	const messageBytes = 48
	f.objects.put(at, o, bytes+int64(cap(o.messages))*messageBytes+usualHeaderBytes)
	return o, nil
}

// usualHeaderBytes is enough for the first block of most headers.
const usualHeaderBytes = 512

// readFirstBlock parses the header's prefix, and returns the messages after it.
func (o *Object) readFirstBlock() ([]byte, error) {
	f := o.File
	b, err := f.readUpTo(objectHeader, o.Address, usualHeaderBytes)
	if err != nil {
		return nil, err
	}
	c := f.cursor(b)
	var size, trailer int64
	if b[0] == 1 {
		o.version = 1
		c.skip(8)
		size = c.u32()
		c.skip(4)
	} else {
		signature := string(c.take(4))
		o.version, o.flags = c.u8(), c.u8()
		if !c.short && (signature != objectHeader.signature || o.version != 2) {
			return nil, f.damaged(objectHeader, o.Address, "it begins like neither version")
		}
		if o.flags&headerHasTimes != 0 {
			c.skip(16)
		}
		if o.flags&headerHasPhases != 0 {
			c.skip(4)
		}
		size, trailer = min(c.count(1<<(o.flags&headerSizeWidth)), Unlimited/4), checksumSize
	}
	if c.short {
		return nil, f.beyondEnd(objectHeader.name, o.Address, int64(len(b))+1)
	}
	prefix := int64(len(b) - len(c.rest))
	b, err = f.extend(objectHeader, o.Address, b, prefix+size+trailer)
	if err == nil && o.version == 2 {
		_, err = f.verified(objectHeader, o.Address, b)
	}
	if err != nil {
		return nil, err
	}
	return b[prefix:][:size], nil
}

// parseBlocks takes in the messages of the first block and of all that continue
// it, and returns their bytes.
func (o *Object) parseBlocks(first []byte) (int64, error) {
	f, bytes := o.File, int64(len(first))
	if err := o.parseMessages(first); err != nil {
		return 0, err
	}
	seen := map[Address]bool{o.Address: true}
	for i := 0; i < len(o.messages); i++ {
		if o.messages[i].kind != msgContinuation {
			continue
		}
		c := f.cursor(o.messages[i].data)
		at, n := c.address(), c.length()
		if err := f.within(continuation, at, n); err != nil {
			return 0, err
		}
		bytes += n
		if seen[at] || bytes > min(f.Size, maxStructureBytes) {
			return 0, f.damaged(objectHeader, o.Address, "its blocks overlap or form a loop")
		}
		seen[at] = true
		block, err := o.readContinuation(at, n)
		if err != nil {
			return 0, err
		}
		if err := o.parseMessages(block); err != nil {
			return 0, err
		}
	}
	return bytes, nil
}

func (o *Object) readContinuation(at Address, n int64) ([]byte, error) {
	if o.version == 1 {
		return o.File.read(continuation, at, n)
	}
	c, err := o.File.load(continuation, at, n)
	return c.rest, err
}

func (o *Object) parseMessages(block []byte) error {
	kindSize, orderSize, padding := 1, 0, 0
	if o.version == 1 {
		kindSize, padding = 2, 3
	} else if o.flags&headerTracksOrder != 0 {
		orderSize = 2
	}
	// A block may end in a gap that is too small for a message.
	for c := o.File.cursor(block); len(c.rest) >= kindSize+3+orderSize+padding; {
		m := message{kind: int(c.uint(kindSize))}
		size := c.u16()
		m.flags, m.order = c.u8(), int(c.uint(orderSize))
		c.skip(padding)
		m.data = c.take(int64(size))
		switch {
		case c.short:
			return o.File.damaged(objectHeader, o.Address, "a message reaches beyond its block")
		case m.kind > msgCacheImage && m.flags&flagFailIfUnknown != 0:
			return unsupported("the object header at byte %d has a message of the unknown type %d, which a reader must not skip",
				o.File.Offset(o.Address), m.kind)
		case len(o.messages) == maxEntries:
			return o.File.damaged(objectHeader, o.Address, "it has too many messages")
		case m.kind != msgNil:
			o.messages = append(o.messages, m)
		}
	}
	return nil
}

// find returns the first message of a kind, or nil.
func (o *Object) find(kind int) *message {
	for i := range o.messages {
		if o.messages[i].kind == kind {
			return &o.messages[i]
		}
	}
	return nil
}

func (o *Object) has(kind int) bool { return o.find(kind) != nil }

// body returns the content of the first message of a kind, wherever that is
// kept, or nil if there is none.
func (o *Object) body(kind int) ([]byte, error) {
	m := o.find(kind)
	if m == nil {
		return nil, nil
	}
	return o.File.unshare(kind, m.data, m.flags&flagShared != 0)
}

// IsGroup reports whether the object holds links.
func (o *Object) IsGroup() bool { return o.has(msgSymbolTable) || o.has(msgLinkInfo) }

// IsDataset reports whether the object holds values.
func (o *Object) IsDataset() bool { return !o.IsGroup() && (o.has(msgLayout) || o.has(msgDataspace)) }

// IsDatatype reports whether the object is a named datatype.
func (o *Object) IsDatatype() bool { return o.has(msgDatatype) && !o.IsDataset() && !o.IsGroup() }

// TracksOrder reports whether the object's attributes are numbered as they are created.
func (o *Object) TracksOrder() bool { return o.flags&headerTracksOrder != 0 }
