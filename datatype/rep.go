package datatype

import (
	"fmt"
	"strings"
)

// A Rep is a way of storing basic values.
type Rep uint8

const (
	// Native has the host's byte order, and on every host the sizes and
	// alignment of Linux on x86-64.
	Native Rep = iota
	// External32 is MPI's portable form: big-endian, IEEE, and without padding.
	// A long takes 4 bytes, a wchar 2, and a long double is binary128.
	External32
	// LittleEndian is External32 with the bytes of each value reversed.
	LittleEndian
)

var repNames = [...]string{"native", "external32", "little-endian"}

// String returns the name that [ParseRep] reads.
func (r Rep) String() string {
	if int(r) >= len(repNames) {
		return fmt.Sprintf("Rep(%d)", r)
	}
	return repNames[r]
}

func (r Rep) check() error {
	if int(r) >= len(repNames) {
		return fmt.Errorf("%w: %v is not a representation", ErrInvalid, r)
	}
	return nil
}

// ParseRep returns the representation called native, external32 or little-endian.
func ParseRep(name string) (Rep, error) {
	for r, known := range repNames {
		if strings.EqualFold(name, known) {
			return Rep(r), nil
		}
	}
	return 0, fmt.Errorf("%w: representation %q is not native, external32 or little-endian", ErrInvalid, name)
}
