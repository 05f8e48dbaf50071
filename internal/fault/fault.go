// Package fault turns a memory fault, as in the mapping of a truncated file,
// into an error.
package fault

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Err is exported as segment.ErrFault.
var Err = errors.New("memory fault")

// Guard calls move with faults turned into errors; other panics pass through. The
// setting holds only for the goroutine that makes it, so every task makes it again.
func Guard[N any](move func() (N, error)) (n N, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("%w at address %#x", Err, cause.Addr())
		default:
			panic(cause)
		}
	}()
	return move()
}
