package parquetread

import (
	"encoding/binary"
	"errors"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
)

// The types of Thrift's compact protocol.
const (
	thriftStop = iota
	thriftTrue
	thriftFalse
	thriftByte
	thriftInt16
	thriftInt32
	thriftInt64
	thriftDouble
	thriftBinary
	thriftList
	thriftSet
	thriftMap
	thriftStruct
	thriftUUID
)

var (
	errHeaderCut = errors.New("a header ends in the middle of a value")
	errNotThrift = errors.New("a header is not valid Thrift")
)

// A thrift reads the compact protocol. Each method takes the pending value if it
// has the method's type, and otherwise returns a zero. A value that nothing takes
// is skipped, so fields from later versions of the format do no harm. After an
// error all methods return zeros.
type thrift struct {
	data    []byte // what is left
	pending byte   // the type of the next value, or thriftStop once it is taken
	depth   int
	err     error
}

func newThrift(data []byte) *thrift { return &thrift{data: data, pending: thriftStruct} }

func (t *thrift) fail(err error) {
	if t.err == nil {
		t.err = err
	}
	t.data, t.pending = nil, thriftStop
}

// take claims the pending value, if its type lies between two.
func (t *thrift) take(first, last byte) bool {
	if t.err != nil || t.pending < first || t.pending > last {
		return false
	}
	t.pending = thriftStop
	return true
}

func (t *thrift) next(n uint64) []byte {
	if n > uint64(len(t.data)) {
		t.fail(errHeaderCut)
		return nil
	}
	p := t.data[:n:n]
	t.data = t.data[n:]
	return p
}

func (t *thrift) nextByte() byte {
	if p := t.next(1); p != nil {
		return p[0]
	}
	return 0
}

func (t *thrift) uvarint() uint64 {
	x, n := binary.Uvarint(t.data)
	switch {
	case n == 0:
		t.fail(errHeaderCut)
	case n < 0:
		t.fail(errNotThrift)
	default:
		t.data = t.data[n:]
	}
	return x
}

func unzigzag(x uint64) int64 { return int64(x>>1) ^ -int64(x&1) }

func (t *thrift) int() int64 {
	switch {
	case t.take(thriftByte, thriftByte):
		return int64(int8(t.nextByte()))
	case t.take(thriftInt16, thriftInt64):
		return unzigzag(t.uvarint())
	}
	return 0
}

// bool takes a field of a struct, whose type is its value.
func (t *thrift) bool() bool { return t.take(thriftTrue, thriftTrue) }

func (t *thrift) bytes() []byte {
	if !t.take(thriftBinary, thriftBinary) {
		return nil
	}
	return t.next(t.uvarint())
}

// fields calls visit with each field of a struct pending.
func (t *thrift) fields(visit func(id int)) {
	if !t.take(thriftStruct, thriftStruct) {
		return
	}
	for id := 0; t.err == nil; {
		head := t.nextByte()
		if head&15 == thriftStop {
			return
		}
		id += int(head >> 4)
		if head>>4 == 0 {
			id = int(int16(unzigzag(t.uvarint())))
		}
		t.enter(head & 15)
		visit(id)
		t.leave()
	}
}

// list calls visit with each item of a list pending.
func (t *thrift) list(visit func()) {
	if !t.take(thriftList, thriftSet) {
		return
	}
	head := t.nextByte()
	n := uint64(head >> 4)
	if n == 15 {
		n = t.uvarint()
	}
	for ; n > 0 && t.err == nil; n-- {
		t.item(head&15, visit)
	}
}

// item visits a value of a list or a map, where a bool takes a byte.
func (t *thrift) item(kind byte, visit func()) {
	switch kind {
	case thriftStop:
		t.fail(errNotThrift)
	case thriftTrue, thriftFalse:
		kind = thriftByte
	}
	t.enter(kind)
	visit()
	t.leave()
}

func (t *thrift) enter(kind byte) {
	t.pending = kind
	t.depth++
	if t.depth > columnar.MaxDepth {
		t.fail(errNotThrift)
	}
}

// leave skips the value that was entered, unless it has been taken.
func (t *thrift) leave() {
	switch t.pending {
	case thriftStop, thriftTrue, thriftFalse:
	case thriftByte, thriftInt16, thriftInt32, thriftInt64:
		t.int()
	case thriftDouble:
		t.next(8)
	case thriftUUID:
		t.next(16)
	case thriftBinary:
		t.bytes()
	case thriftList, thriftSet:
		t.list(func() {})
	case thriftStruct:
		t.fields(func(int) {})
	case thriftMap:
		t.skipMap()
	default:
		t.fail(errNotThrift)
	}
	t.pending = thriftStop
	t.depth--
}

func (t *thrift) skipMap() {
	n := t.uvarint()
	if n == 0 {
		return
	}
	for kinds := t.nextByte(); n > 0 && t.err == nil; n-- {
		t.item(kinds>>4, func() {})
		t.item(kinds&15, func() {})
	}
}
