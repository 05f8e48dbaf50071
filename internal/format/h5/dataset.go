package h5

import (
	"cmp"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/display"
)

// A Layout is a way to store a dataset's values.
type Layout uint8

// The layouts, by their numbers in a file.
const (
	Compact Layout = iota
	Contiguous
	Chunked
	Virtual
)

// A Dataset is an object that holds values, and where those lie.
type Dataset struct {
	*Object
	Space
	Type *Type
	// Bytes is the size of all the values together.
	Bytes int64
	// Fill is the element that stands for one never written, or nil for zeros.
	Fill   []byte
	Layout Layout

	// Data holds the values of a Compact dataset.
	Data []byte
	// Start is where those of a Contiguous one begin, or the index of a Chunked
	// one. It is Undefined if nothing was written, or if the values are External.
	Start Address
	// External lists the pieces of other files that make up a Contiguous dataset.
	External []Piece

	Chunk   []int64 // the shape of a chunk
	Filters []Filter
	index   chunkIndex

	mappings Descriptor // of a Virtual dataset
}

// A Piece is a run of bytes in another file. Its Size may be [Unlimited].
type Piece struct {
	File         string
	Offset, Size int64
}

// Dataset parses the messages of an object that [Object.IsDataset].
func (o *Object) Dataset() (*Dataset, error) {
	d := &Dataset{Object: o, Start: Undefined}
	for _, step := range []func(*Dataset) error{
		(*Dataset).readElements, (*Dataset).readFill, (*Dataset).readFilters, (*Dataset).readLayout, (*Dataset).readExternal,
	} {
		if err := step(d); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *Dataset) readElements() error {
	data, err := d.body(msgDatatype)
	if err != nil {
		return err
	}
	d.Type, err = d.File.parseType(data)
	if err != nil {
		return err
	}
	d.Space, err = d.Object.Space()
	if err != nil || d.Null {
		return err
	}
	count, fits := checked.Product(d.Shape...)
	bytes, alsoFits := checked.Mul(count, d.Type.Size)
	if !fits || !alsoFits {
		return unsupported("its shape %v is over the limit of 2⁶³ bytes", d.Shape)
	}
	d.Bytes = bytes
	return nil
}

// readFill parses the fill value message, or else the old one (sections IV.A.2.e and f).
func (d *Dataset) readFill() error {
	const never, hasValue = 1, 0x20
	kind := msgFill
	if !d.has(kind) {
		kind = msgOldFill
	}
	data, err := d.body(kind)
	if err != nil || data == nil {
		return err
	}
	c := d.File.cursor(data)
	defined, when := true, 0
	if kind == msgFill {
		switch version := c.u8(); version {
		case 1, 2:
			c.skip(1)
			when, defined = c.u8(), c.u8() != 0
		case 3:
			flags := c.u8()
			when, defined = flags>>2&3, flags&hasValue != 0
		default:
			return unsupported("its fill value has the unknown version %d", version)
		}
	}
	if defined && when != never {
		// Some writers give a size of -1 for a value that is undefined.
		if size := int64(int32(c.u32())); size > 0 {
			d.Fill = c.take(size)
		}
	}
	if d.Fill != nil && int64(len(d.Fill)) != d.Type.Size {
		return malformed("the fill value is damaged: it has %d bytes, and an element %d", len(d.Fill), d.Type.Size)
	}
	return c.check("fill value")
}

func (d *Dataset) readFilters() error {
	data, err := d.body(msgFilters)
	if err != nil || data == nil {
		return err
	}
	d.Filters, err = d.File.parseFilters(data)
	return err
}

func damagedLayout(cause string) error { return malformed("the layout is damaged: %s", cause) }

// readLayout parses the layout message (section IV.A.2.i).
func (d *Dataset) readLayout() error {
	data, err := d.body(msgLayout)
	if err != nil {
		return err
	}
	c := d.File.cursor(data)
	switch version := c.u8(); {
	case c.short:
	case version == 1 || version == 2:
		err = d.parseOldLayout(&c)
	case version >= 3 && version <= 5:
		err = d.parseLayout(&c, version)
	default:
		return unsupported("its layout has the unknown version %d", version)
	}
	err = cmp.Or(c.check("layout"), err)
	switch {
	case err != nil:
		return err
	case d.Layout > Virtual:
		return unsupported("its layout is of the unknown class %d", d.Layout)
	case d.Layout == Compact && int64(len(d.Data)) != d.Bytes:
		return damagedLayout("the values in the header do not fit the shape")
	}
	return nil
}

func (d *Dataset) parseOldLayout(c *cursor) error {
	dims := c.u8()
	d.Layout = Layout(c.u8())
	c.skip(5)
	if d.Layout != Compact {
		d.Start = c.address()
	}
	if d.Layout == Chunked {
		return d.parseChunkShape(c, dims, 4)
	}
	c.skip(4 * dims)
	if d.Layout == Compact {
		d.Data = c.take(c.u32())
	}
	return nil
}

func (d *Dataset) parseLayout(c *cursor, version int) error {
	d.Layout = Layout(c.u8())
	switch {
	case d.Layout == Compact:
		d.Data = c.take(int64(c.u16()))
	case d.Layout == Contiguous:
		d.Start = c.address()
		if size := c.length(); d.Start != Undefined && size < d.Bytes {
			return damagedLayout("it has less room than the shape needs")
		}
	case d.Layout == Virtual:
		d.mappings = Descriptor{Collection: c.address(), Index: c.u32()}
	case d.Layout == Chunked && version == 3:
		dims := c.u8()
		d.Start = c.address()
		return d.parseChunkShape(c, dims, 4)
	case d.Layout == Chunked:
		flags, dims, width := c.u8(), c.u8(), c.u8()
		if err := d.parseChunkShape(c, dims, width); err != nil {
			return err
		}
		return d.parseIndex(c, flags)
	}
	return nil
}

// parseChunkShape reads a chunk's lengths, of which the last is an element's size.
func (d *Dataset) parseChunkShape(c *cursor, dims, width int) error {
	if dims != len(d.Shape)+1 || dims == 1 {
		return damagedLayout("the chunks have another number of dimensions than the dataset")
	}
	lengths := make([]int64, dims)
	for i := range lengths {
		lengths[i] = c.count(width)
	}
	d.Chunk = lengths[: dims-1 : dims-1]
	d.index.chunkBytes, _ = checked.Product(lengths...)
	switch {
	case d.index.chunkBytes == 0 || lengths[dims-1] != d.Type.Size:
		return damagedLayout("a chunk is empty, or its elements have the wrong size")
	case d.index.chunkBytes > MaxChunkBytes:
		return unsupported("its chunks of shape %v are over the limit of %s", d.Chunk, display.Bytes(MaxChunkBytes+1))
	}
	return nil
}

// readExternal parses the list of external files (section IV.A.2.h).
func (d *Dataset) readExternal() error {
	data, err := d.body(msgExternal)
	if err != nil || data == nil {
		return err
	}
	c := d.File.cursor(data)
	c.skip(6)
	count := c.u16()
	names, err := d.File.localHeap(c.address(), true)
	if err != nil {
		return err
	}
	room := int64(0)
	for range count {
		name, err := names.text(c.length())
		if err := cmp.Or(c.check("list of external files"), err); err != nil {
			return err
		}
		p := Piece{File: name, Offset: c.length(), Size: c.bound(c.lengthSize)}
		d.External, room = append(d.External, p), room+min(p.Size, d.Bytes-room)
	}
	if d.Layout != Contiguous || room < d.Bytes {
		return damagedLayout("its external files have less room than the shape needs")
	}
	return c.check("list of external files")
}
