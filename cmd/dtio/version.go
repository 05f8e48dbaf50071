package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version gives the module's version, which the Go tool takes from the tag or
// the commit that it builds.
func version() string {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	return fmt.Sprintf("dtio %s %s %s/%s", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
