package h5

import (
	"cmp"
	"slices"

	"github.com/dtio/dtio/internal/checked"
)

// A Class is a family of datatypes.
type Class uint8

// The classes, by their numbers in a file.
const (
	Integer Class = iota
	Float
	Time
	String
	Bitfield
	Opaque
	Compound
	Reference
	Enum
	List // "variable-length" in the specification
	Array
	Complex
	// VarString is a List that the file marks as text. It has no number of its own.
	VarString
)

// A Type describes one stored element.
type Type struct {
	Class Class
	Size  int64 // in the file; at least 1

	// A number has Precision bits, from bit Shift up.
	BigEndian, Signed bool
	Shift, Precision  int
	Float             FloatLayout

	// BlankPadded says that a string is padded with blanks rather than NULs.
	BlankPadded bool
	// ToObject says that a Reference is an object's address and nothing else.
	ToObject bool
	// Polar says that a Complex is not a real and an imaginary part.
	Polar bool

	// Base is the type of an Enum's values, of the items of a List or an Array,
	// or of each part of a Complex.
	Base    *Type
	Dims    []int64  // of an Array
	Members []Member // of a Compound, in the order of their creation
	Labels  []Label  // of an Enum
}

// A FloatLayout places the fields of a float, by bits from the lowest.
type FloatLayout struct {
	Sign                   int
	Exponent, ExponentBits int
	Mantissa, MantissaBits int
	Bias                   int64
	// Implied says that the mantissa's leading 1 is not stored.
	Implied bool
	// VAX says that 16-bit words run from the highest, each little-endian.
	VAX bool
}

// A Member is a part of a compound.
type Member struct {
	Name   string
	Offset int64
	Type   *Type
}

// A Label names one value of an enum.
type Label struct {
	Name  string
	Value []byte // as the base type stores it
}

// parseType reads a datatype message (section IV.A.2.d).
func (f *File) parseType(data []byte) (*Type, error) {
	c := f.cursor(data)
	return c.datatype(0)
}

func damagedType(cause string) error { return malformed("the datatype is damaged: %s", cause) }

func (c *cursor) datatype(depth int) (*Type, error) {
	first, flags := c.u8(), int(c.uint(3))
	t, version := &Type{Class: Class(first & 0xF), Size: c.u32()}, first>>4
	switch {
	case c.short:
		return nil, c.check("datatype")
	case depth > maxTypeDepth:
		return nil, unsupported("its datatype is nested deeper than the limit of %d", maxTypeDepth)
	case version < 1 || version > 5 || t.Class > Complex:
		return nil, unsupported("its datatype has the unknown version %d or class %d", version, t.Class)
	case t.Size == 0:
		return nil, damagedType("it has no size")
	}
	var err error
	switch t.Class {
	case Integer, Bitfield, Float:
		err = c.numberType(t, flags)
	case Time:
		c.skip(2)
	case String:
		t.BlankPadded = flags&0xF == blankPadding
	case Opaque:
		c.skip(flags & 0xFF) // its tag
	case Reference:
		t.ToObject = flags&0xF == 0 && t.Size >= int64(c.addressSize)
	case Compound:
		err = c.compoundType(t, version, flags&0xFFFF, depth)
	case Enum:
		err = c.enumType(t, version, flags&0xFFFF, depth)
	case List:
		err = c.listType(t, flags, depth)
	case Array:
		err = c.arrayType(t, version, depth)
	case Complex:
		err = c.complexType(t, flags, depth)
	}
	return t, cmp.Or(c.check("datatype"), err)
}

const blankPadding = 2

func (c *cursor) numberType(t *Type, flags int) error {
	t.BigEndian, t.Signed = flags&1 != 0, t.Class == Integer && flags&8 != 0
	t.Shift, t.Precision = c.u16(), c.u16()
	if t.Precision == 0 || int64(t.Shift+t.Precision) > 8*t.Size {
		return damagedType("its bits lie outside its bytes")
	}
	if t.Class != Float {
		return nil
	}
	const implied = 2
	l := FloatLayout{Sign: flags >> 8 & 0xFF, Implied: flags>>4&3 == implied, VAX: flags&0x40 != 0}
	l.Exponent, l.ExponentBits, l.Mantissa, l.MantissaBits, l.Bias = c.u8(), c.u8(), c.u8(), c.u8(), c.u32()
	t.Float = l
	top := max(l.Sign+1, l.Exponent+l.ExponentBits, l.Mantissa+l.MantissaBits)
	if l.ExponentBits == 0 || l.MantissaBits == 0 || int64(top) > 8*t.Size {
		return damagedType("the fields of a float lie outside its bytes")
	}
	return nil
}

// nameAlignment returns the multiple to which the names of members and labels are padded.
func nameAlignment(version int) int64 {
	if version < 3 {
		return 8
	}
	return 1
}

func (c *cursor) compoundType(t *Type, version, count, depth int) error {
	offsetSize := 4
	if version >= 3 {
		offsetSize = bytesFor(t.Size)
	}
	for range count {
		m := Member{Name: c.text(nameAlignment(version))}
		m.Offset = c.count(offsetSize)
		var err error
		if version == 1 {
			m.Type, err = c.oldMemberType(depth)
		} else {
			m.Type, err = c.datatype(depth + 1)
		}
		if err != nil {
			return err
		}
		t.Members = append(t.Members, m)
	}
	end := int64(0)
	for _, m := range slices.SortedFunc(slices.Values(t.Members), func(a, b Member) int { return cmp.Compare(a.Offset, b.Offset) }) {
		if m.Offset < end || m.Type.Size > t.Size-m.Offset {
			return damagedType("the members of a compound overlap or lie outside it")
		}
		end = m.Offset + m.Type.Size
	}
	return nil
}

// oldMemberType reads a member from before there were array types, when each
// could have up to four dimensions of its own.
func (c *cursor) oldMemberType(depth int) (*Type, error) {
	rank := c.u8()
	c.skip(11)
	dims := []int64{c.u32(), c.u32(), c.u32(), c.u32()}
	base, err := c.datatype(depth + 1)
	if err != nil || rank == 0 {
		return base, err
	}
	if rank > len(dims) {
		return nil, damagedType("a member has too many dimensions")
	}
	t := &Type{Class: Array, Base: base, Dims: dims[:rank]}
	t.Size = t.arraySize()
	if t.Size == 0 {
		return nil, damagedType("a member has no size")
	}
	return t, nil
}

// arraySize returns the bytes that an array's items take, or the greatest int64.
func (t *Type) arraySize() int64 {
	size, _ := checked.Product(append([]int64{t.Base.Size}, t.Dims...)...)
	return size
}

func (c *cursor) enumType(t *Type, version, count, depth int) (err error) {
	t.Base, err = c.datatype(depth + 1)
	if err != nil {
		return err
	}
	if t.Base.Class != Integer || t.Base.Size != t.Size || count > len(c.rest) {
		return damagedType("an enum's values are not integers of its size")
	}
	t.Labels = make([]Label, count)
	for i := range t.Labels {
		t.Labels[i].Name = c.text(nameAlignment(version))
	}
	for i := range t.Labels {
		t.Labels[i].Value = c.take(t.Size)
	}
	return nil
}

func (c *cursor) listType(t *Type, flags, depth int) (err error) {
	if flags&0xF == 1 {
		t.Class, t.BlankPadded = VarString, flags>>4&0xF == blankPadding
	}
	if t.Size < c.DescriptorSize() {
		return damagedType("a variable-length type has no room for its descriptor")
	}
	t.Base, err = c.datatype(depth + 1)
	return err
}

func (c *cursor) arrayType(t *Type, version, depth int) (err error) {
	rank := c.u8()
	if rank > MaxRank {
		return damagedType("an array has too many dimensions")
	}
	if version < 3 {
		c.skip(3)
	}
	for range rank {
		t.Dims = append(t.Dims, c.u32())
	}
	if version < 3 {
		c.skip(4 * rank) // a permutation, which was never implemented
	}
	t.Base, err = c.datatype(depth + 1)
	if err == nil && t.arraySize() != t.Size {
		return damagedType("an array's items do not fill it")
	}
	return err
}

func (c *cursor) complexType(t *Type, flags, depth int) (err error) {
	t.Polar = flags>>1&3 != 0
	t.Base, err = c.datatype(depth + 1)
	if err == nil && (t.Base.Class != Float || 2*t.Base.Size != t.Size) {
		return damagedType("a complex number is not two floats")
	}
	return err
}
