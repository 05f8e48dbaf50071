package pages

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestModuleVersion(t *testing.T) {
	for want, info := range map[string]*debug.BuildInfo{
		"1.2.3": {Main: debug.Module{Path: module, Version: "v1.2.3"}},
		"0.4.0": {Main: debug.Module{Path: "example.com/app", Version: "v9.0.0"}, Deps: []*debug.Module{{Path: module, Version: "v0.4.0"}}},
		"0.0.0": {Main: debug.Module{Path: module, Version: "(devel)"}},
	} {
		require.Equal(t, want, moduleVersion(info))
	}
}
