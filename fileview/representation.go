package fileview

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/engine/retype"
	"github.com/dtio/dtio/internal/fault"
	"github.com/dtio/dtio/segment"
)

// A Representation is a way of storing values that the program defines, such as
// floats in half their size or in an old machine's format. Its methods get only
// basic types, and never [datatype.Byte], which is stored as it is. They must be
// safe for concurrent use if the view is used so.
type Representation interface {
	// Size returns the bytes that the file takes for one value of a basic type.
	Size(basic *datatype.Type) (int64, error)

	// Encode converts the values in src into their stored form in dst. Both hold
	// the same number of values, side by side, and those in src are in the
	// view's [datatype.Rep], usually Native.
	Encode(basic *datatype.Type, dst, src []byte) error

	// Decode is the reverse of Encode.
	Decode(basic *datatype.Type, dst, src []byte) error
}

// storedType returns the layout of t in the file, as a type of bytes. As in
// external32, nothing is padded, and only displacements that count elements
// follow the stored sizes (MPI 4.1, 14.5.1).
func (v *View) storedType(t *datatype.Type) (*datatype.Type, error) {
	if v.representation == nil {
		return t, nil
	}
	return translator{v.representation, map[*datatype.Type]*datatype.Type{}}.translate(t)
}

// A translator translates each type once, however often its parents use it.
type translator struct {
	Representation
	done map[*datatype.Type]*datatype.Type
}

func (tr translator) translate(t *datatype.Type) (*datatype.Type, error) {
	if stored, ok := tr.done[t]; ok {
		return stored, nil
	}
	contents := t.Contents()
	if contents.Constructor == datatype.Named {
		for _, m := range t.Members(datatype.Native) { // only a pair has any
			contents.Types = append(contents.Types, m.Type)
		}
	}
	children := make([]*datatype.Type, len(contents.Types))
	for i, child := range contents.Types {
		stored, err := tr.translate(child)
		if err != nil {
			return nil, err
		}
		children[i] = stored
	}
	stored, err := tr.assemble(t, contents, children)
	if err == nil {
		tr.done[t] = stored
	}
	return stored, err
}

func (tr translator) assemble(t *datatype.Type, contents datatype.Contents, children []*datatype.Type) (*datatype.Type, error) {
	switch made := contents.Constructor; {
	case len(children) == 0 && t.Basic() == t:
		size, err := storedSize(tr, t)
		if err != nil {
			return nil, err
		}
		return datatype.Contiguous(size, datatype.Byte)
	case len(children) == 0:
		return t, nil
	case made == datatype.ByResized:
		return datatype.Resized(children[0], contents.Ints[0], contents.Ints[1])
	case made == datatype.ByRecord || made == datatype.Named:
		fields := make([]datatype.Field, len(children))
		for i, child := range children {
			fields[i] = datatype.Field{Name: strconv.Itoa(i), Type: child}
		}
		return datatype.Record(fields...)
	}
	return retype.Rebuild(contents, children)
}

func storedSize(r Representation, basic *datatype.Type) (int64, error) {
	if basic == datatype.Byte {
		return 1, nil
	}
	size, err := r.Size(basic)
	if err != nil {
		return 0, fmt.Errorf("the representation's size of %v: %w", basic, err)
	}
	if size < 1 {
		return 0, invalid("the representation stores a %v in %d bytes", basic, size)
	}
	return size, nil
}

// A conversion stands between the caller's memory and a transfer of stored bytes.
type conversion struct {
	Representation
	values  segment.Buffer // the caller's
	stored  []byte
	rep     datatype.Rep
	members map[*datatype.Type][]datatype.Member
	encoded bool
}

// convertedAtOnce is the most values that one call of a Representation gets.
const convertedAtOnce = 4096

// startConversion makes the stored form of the caller's values the transfer's memory.
func (t *transfer) startConversion() error {
	item, err := t.storedType(t.memory.Type)
	if err != nil {
		return err
	}
	n, ok := checked.Mul(t.memory.Count, item.Size())
	if !ok || n > math.MaxInt {
		return fmt.Errorf("the stored size of %d items %w", t.memory.Count, datatype.ErrOverflow)
	}
	t.conversion = &conversion{
		Representation: t.representation, values: t.memory, stored: make([]byte, n), rep: t.rep,
		members: map[*datatype.Type][]datatype.Member{},
	}
	t.memory = bytesIn(t.conversion.stored, t.rep)
	return nil
}

// encode fills the transfer's memory from the caller's, if there is a conversion.
func (t *transfer) encode() error {
	c := t.conversion
	if c == nil || c.encoded {
		return nil
	}
	c.encoded = true
	_, _, err := c.eachBatch(t.n, func(b batch) error {
		if _, err := fault.Guard(func() (int, error) { return segment.Pack(b.values, c.values, b.first, c.rep) }); err != nil {
			return err
		}
		if b.basic == datatype.Byte {
			copy(b.stored, b.values)
			return nil
		}
		return c.Encode(b.basic, b.stored, b.values)
	})
	return err
}

// decode hands the caller the whole values among the bytes that have been read,
// if there is a conversion, and counts only those as done.
func (t *transfer) decode() (err error) {
	c := t.conversion
	if c == nil {
		return nil
	}
	_, t.done, err = c.eachBatch(t.done, func(b batch) error {
		if b.basic == datatype.Byte {
			copy(b.values, b.stored)
		} else if err := c.Decode(b.basic, b.values, b.stored); err != nil {
			return err
		}
		_, err := fault.Guard(func() (int, error) { return segment.Unpack(c.values, b.values, b.first, c.rep) })
		return err
	})
	return err
}

// inMemory returns the caller's bytes that the first n stored bytes stand for.
func (c *conversion) inMemory(n int64) int64 {
	if n == int64(len(c.stored)) {
		return c.values.Count * c.values.Type.Bounds(c.values.Rep).Size
	}
	packed, _, _ := c.eachBatch(n, func(batch) error { return nil }) // the sizes have been asked for before
	return resize(c.values.Type, packed, c.rep, c.values.Rep)
}

// A batch is some adjacent values of one basic type.
type batch struct {
	basic          *datatype.Type
	first          int64  // their place in the packed stream of the caller's memory
	values, stored []byte // room for them, and their place among the stored bytes
}

// errLimit stops a walk that has reached its last whole value.
var errLimit = errors.New("the limit is reached")

// eachBatch visits the whole values in the first limit stored bytes. It returns
// the length of those that it has passed, in the packed stream and as stored.
func (c *conversion) eachBatch(limit int64, visit func(batch) error) (packed, stored int64, err error) {
	var room []byte
	var passed int64
	err = c.eachRun(c.values.Type, c.values.Count, func(basic *datatype.Type, count int64) error {
		size, err := storedSize(c, basic)
		if err != nil {
			return err
		}
		for count > 0 {
			n := min(count, convertedAtOnce, (limit-stored)/size)
			if n == 0 {
				return errLimit
			}
			room = sized(room, n*basic.Bounds(c.rep).Size)
			if err := visit(batch{basic, packed, room, c.stored[stored : stored+n*size : stored+n*size]}); err != nil {
				return fmt.Errorf("converting the %d %v values from element %d on: %w", n, basic, passed, err)
			}
			packed, stored, passed, count = packed+int64(len(room)), stored+n*size, passed+n, count-n
		}
		return nil
	})
	if errors.Is(err, errLimit) {
		err = nil
	}
	return packed, stored, err
}

// eachRun visits the elements of count items of t in order, as runs of one basic type.
func (c *conversion) eachRun(t *datatype.Type, count int64, visit func(basic *datatype.Type, count int64) error) error {
	if count == 0 || t.Elements() == 0 {
		return nil
	}
	if basic := t.Basic(); basic != nil {
		return visit(basic, count*t.Elements())
	}
	members := c.membersOf(t)
	for range count {
		for _, m := range members {
			if err := c.eachRun(m.Type, m.Count, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// membersOf takes a type that only repeats its child for a struct of one member.
func (c *conversion) membersOf(t *datatype.Type) []datatype.Member {
	members, ok := c.members[t]
	if ok {
		return members
	}
	members = t.Members(datatype.Native)
	if members == nil {
		child := t.Contents().Types[0]
		members = []datatype.Member{{Count: t.Elements() / child.Elements(), Type: child}}
	}
	c.members[t] = members
	return members
}
