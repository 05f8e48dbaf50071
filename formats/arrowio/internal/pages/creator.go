package pages

import (
	"runtime/debug"
	"strings"
)

const module = "github.com/dtio/dtio"

// creator names the writer in the footer. Java's reader ignores the statistics of
// strings unless it can parse this as "NAME version X".
func creator() string {
	info, _ := debug.ReadBuildInfo()
	return "dtio version " + moduleVersion(info)
}

// moduleVersion returns "0.0.0" for a build that has no version.
func moduleVersion(info *debug.BuildInfo) string {
	if info != nil {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if version, ok := strings.CutPrefix(m.Version, "v"); ok && m.Path == module {
				return version
			}
		}
	}
	return "0.0.0"
}
