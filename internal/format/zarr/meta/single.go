package meta

import (
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// singleMark ends a number that is a float32. JSON has no such type, but that of
// the packing attributes is the type of the unpacked values (CF 1.11, section 8.1).
// An exponent of minus zero changes nothing for other readers, and no usual
// formatting of a float writes one.
const singleMark = "E-0"

// IsPacking reports whether an attribute is one of the two that unpack values.
func IsPacking(name string) bool { return name == "scale_factor" || name == "add_offset" }

// FormatSingle spells a finite float32 as a JSON number with its exact value and its type.
func FormatSingle(x float32) string { return strconv.FormatFloat(float64(x), 'f', -1, 64) + singleMark }

// parseSingle reads what [FormatSingle] writes.
func parseSingle(v pyjson.Value) (float32, bool) {
	x, ok := v.Float()
	return float32(x), ok && strings.HasSuffix(string(v), singleMark) && float64(float32(x)) == x
}
