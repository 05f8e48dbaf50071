package mmapio

import "runtime/debug"

// faults runs touch and reports whether it hit a page that the system could
// not supply. Other panics pass through.
func faults(touch func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if _, faulted = r.(interface{ Addr() uintptr }); r != nil && !faulted {
			panic(r)
		}
	}()
	touch()
	return false
}
