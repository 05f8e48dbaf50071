// Package external32 converts basic values between the host's form and MPI's
// portable one (MPI 4.1, 14.5.2): big-endian, IEEE 754, without padding.
//
// For Go's own numbers that is a change of byte order at most, which [Append]
// and [Decode] make. The C types whose size or encoding changes as well each
// have a [Codec]. Package segment applies both to whole layouts, so most
// programs need this package only for [RangeError].
package external32

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/internal/rawbytes"
)

// ErrLength marks a source and a destination that do not hold the same number of whole values.
var ErrLength = errors.New("lengths do not match")

// A RangeError reports an integer that external32 cannot hold. MPI libraries
// drop its high bytes without a word.
type RangeError struct {
	Index int64  // of the element, from 0; in a layout, among all its basic elements
	Type  string // its basic type
	Value string // in decimal; empty if it arrived in pieces
}

// Error names the element and its value.
func (e *RangeError) Error() string {
	what := e.Type
	if e.Value != "" {
		what += " " + e.Value
	}
	return fmt.Sprintf("element %d (%s) is out of range for external32, where it would overflow", e.Index, what)
}

// Number is the Go types that keep every bit in external32.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Append appends the external32 form of the values to dst.
func Append[T Number](dst []byte, values []T) []byte {
	src := rawbytes.Of(values)
	all := slices.Grow(dst, len(src))[:len(dst)+len(src)]
	kernel.Move(all[len(dst):], src, swapWidth[T]())
	return all
}

// Decode fills dst from src, which holds as many values in external32.
func Decode[T Number](dst []T, src []byte) error {
	memory := rawbytes.Of(dst)
	if len(memory) != len(src) {
		return fmt.Errorf("%w: %d values take %d bytes, not %d", ErrLength, len(dst), len(memory), len(src))
	}
	kernel.Move(memory, src, swapWidth[T]())
	return nil
}

// swapWidth returns the width of the words to reverse in a T.
func swapWidth[T Number]() int {
	t := reflect.TypeFor[T]()
	switch {
	case rawbytes.BigEndian:
		return 1
	case t.Kind() == reflect.Complex64 || t.Kind() == reflect.Complex128:
		return int(t.Size() / 2)
	}
	return int(t.Size())
}
