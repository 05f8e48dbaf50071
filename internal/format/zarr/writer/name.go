package writer

import (
	"strings"
	"unicode"

	"github.com/dtio/dtio/internal/format/zarr/meta"
)

// maxName leaves room for a number after a name, in a file system's 255 bytes.
const maxName = 240

// safeName returns a name that a node may have (Zarr core specification 3, "Node
// names"), and that is one visible folder on every system.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(name[:min(len(name), maxName)], "_"))
	if name == "" || name == meta.NodeV3 || strings.HasPrefix(name, ".") {
		return "_" + name
	}
	return name
}
