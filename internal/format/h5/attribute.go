package h5

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/checked"
)

// An Attribute is a named value in an object's header. Its type and shape are
// parsed only by [Attribute.Value], so that an odd one harms no other.
type Attribute struct {
	Name string

	file              *File
	order             int
	flags             int
	kind, space, data []byte
}

// A Value is the content of an attribute.
type Value struct {
	Type  *Type
	Shape []int64
	// Data holds the elements as they are stored. The caller must not change it.
	Data []byte
}

// Len returns the number of elements.
func (v Value) Len() int { return int(int64(len(v.Data)) / v.Type.Size) }

// Element returns the bytes of one element.
func (v Value) Element(i int) []byte { return v.Data[int64(i)*v.Type.Size:][:v.Type.Size] }

// Attributes returns all of an object's attributes, in the order of their
// creation if that is tracked, and else by name.
func (o *Object) Attributes() ([]Attribute, error) {
	attrs, err := o.candidateAttributes("")
	slices.SortFunc(attrs, func(a, b Attribute) int {
		if o.TracksOrder() && a.order != b.order {
			return cmp.Compare(a.order, b.order)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return attrs, err
}

// Attribute returns the attribute of a name, or nil.
func (o *Object) Attribute(name string) (*Attribute, error) {
	attrs, err := o.candidateAttributes(name)
	return Find(attrs, name), err
}

// Find returns the one of attrs that has a name, or nil.
func Find(attrs []Attribute, name string) *Attribute {
	for i := range attrs {
		if attrs[i].Name == name {
			return &attrs[i]
		}
	}
	return nil
}

func (o *Object) candidateAttributes(name string) ([]Attribute, error) {
	messages, err := o.named(&denseAttributes, name)
	if err != nil {
		return nil, err
	}
	attrs := make([]Attribute, len(messages))
	for i, m := range messages {
		data, err := o.File.unshare(msgAttribute, m.data, m.flags&flagShared != 0)
		if err != nil {
			return nil, err
		}
		attrs[i] = Attribute{file: o.File, order: m.order}
		if err := attrs[i].split(data); err != nil {
			return nil, err
		}
	}
	return attrs, nil
}

// split finds the parts of an attribute message (section IV.A.2.m).
func (a *Attribute) split(message []byte) error {
	c := a.file.cursor(message)
	version, flags := c.u8(), c.u8()
	nameSize, typeSize, spaceSize := c.u16(), c.u16(), c.u16()
	align := int64(1)
	switch version {
	case 1:
		align = 8
	case 2:
		a.flags = flags
	case 3:
		a.flags = flags
		c.skip(1) // the name's character set
	default:
		return malformed("an attribute is damaged: it has version %d", version)
	}
	part := func(size int) []byte {
		b := c.take(roundUp(int64(size), align))
		return b[:min(size, len(b))]
	}
	a.Name = string(untilNUL(part(nameSize)))
	a.kind, a.space = part(typeSize), part(spaceSize)
	a.data = c.rest
	return c.check("attribute")
}

// Value parses the attribute's type and shape.
func (a *Attribute) Value() (Value, error) {
	const typeIsShared, spaceIsShared = 1, 2
	f := a.file
	data, err := f.unshare(msgDatatype, a.kind, a.flags&typeIsShared != 0)
	if err != nil {
		return Value{}, err
	}
	t, err := f.parseType(data)
	if err != nil {
		return Value{}, err
	}
	data, err = f.unshare(msgDataspace, a.space, a.flags&spaceIsShared != 0)
	if err != nil {
		return Value{}, err
	}
	space, err := f.parseSpace(data)
	if err != nil || space.Null {
		return Value{Type: t}, err
	}
	count, _ := checked.Product(space.Shape...)
	if count > int64(len(a.data))/t.Size {
		return Value{}, malformed("it is damaged: it has fewer values than its shape says")
	}
	return Value{t, space.Shape, a.data[:count*t.Size]}, nil
}
