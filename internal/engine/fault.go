package engine

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrFault is exported by package segment.
var ErrFault = errors.New("memory fault")

// Guarded calls move with faults turned into errors. The setting holds only
// for the goroutine that makes it, so every task makes it again.
func Guarded(move func(from, to int64) (int64, error), from, to int64) (n int64, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fmt.Errorf("%w at address %#x", ErrFault, cause.Addr())
		default:
			panic(cause)
		}
	}()
	return move(from, to)
}
