package cdf

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxName is the C library's NC_MAX_NAME, in bytes.
const maxName = 256

// CheckName reports whether the NetCDF library accepts name for a dimension,
// variable or attribute (NetCDF classic format, "Note on names").
func CheckName(name string) error {
	if safe := SafeName(name); safe != name {
		return fmt.Errorf("%q is not a valid NetCDF name, but %q would be: a name has 1 to %d bytes of normalised UTF-8, "+
			"starts with a letter, a digit or _, and has no /, control character or trailing space", name, safe, maxName)
	}
	return nil
}

// SafeName returns name if it is valid, and else a valid name that is like it.
func SafeName(name string) string {
	name = norm.NFC.String(strings.Map(func(r rune) rune {
		if r < ' ' || r == '/' || r == 0x7f {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(name, "_")))
	if name == "" || !startsName(name[0]) {
		name = "_" + name
	}
	if len(name) > maxName {
		name = strings.ToValidUTF8(name[:maxName], "")
	}
	if trimmed, ok := strings.CutSuffix(name, " "); ok {
		name = trimmed + "_"
	}
	return name
}

func startsName(c byte) bool {
	return c >= utf8.RuneSelf || c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
