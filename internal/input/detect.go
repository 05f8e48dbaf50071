package input

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/dtio/dtio/formats/fortran"
)

const hdf5Magic = "\x89HDF\r\n\x1a\n"

var magics = []struct {
	format string
	offset int
	magic  string
}{
	{"netcdf", 0, "CDF\x01"}, {"netcdf", 0, "CDF\x02"}, {"netcdf", 0, "CDF\x05"},
	{"fits", 0, "SIMPLE  ="},
	{"npy", 0, "\x93NUMPY"},
	{"npz", 0, "PK\x03\x04"}, {"npz", 0, "PK\x05\x06"},
	{"parquet", 0, "PAR1"},
	{"arrow", 0, "ARROW1"},
	// HDF5 may follow a user block, as it does in MATLAB's files.
	{"hdf5", 0, hdf5Magic}, {"hdf5", 512, hdf5Magic}, {"hdf5", 1024, hdf5Magic}, {"hdf5", 2048, hdf5Magic},
	{"hdf4", 0, "\x0e\x03\x13\x01"},
	{"lfs", 0, "version https://git-lfs"},
	{"bzip2", 4, "1AY&SY"},
	{"xz", 0, "\xfd7zXZ\x00"},
	{"tar", 257, "ustar"},
}

var patterns = []struct {
	format  string
	pattern *regexp.Regexp
}{
	// A GRIB message may follow a bulletin's heading; its eighth byte is its edition.
	{"grib", regexp.MustCompile(`(?s)^[\x01\r\n -~]{0,80}GRIB.{1,3}[\x01\x02]`)},
	{"html", regexp.MustCompile(`(?is)^\x{FEFF}?\s*(?:<[?!].*?>\s*)*<(?:!doctype\s+html|html|head|body|title|meta|script)\b`)},
	{"xml", regexp.MustCompile(`^\x{FEFF}?\s*<\?xml\s`)},
}

// Detect names the format of a file by its contents: "netcdf", "fits", "npy",
// "npz" or "fortran"; one that only package arrowio reads, "parquet", "arrow"
// or "arrows"; or one that is not read, "hdf5", "hdf4", "grib", "html", "xml",
// "lfs", "bzip2", "xz", "tar" or "empty". It returns "" for any other.
func Detect(r io.ReaderAt, size int64) string {
	if size == 0 {
		return "empty"
	}
	start := head(r, size, 4096)
	for _, m := range magics {
		if len(start) > m.offset && bytes.HasPrefix(start[m.offset:], []byte(m.magic)) {
			return m.format
		}
	}
	for _, p := range patterns {
		if p.pattern.Match(start) {
			return p.format
		}
	}
	if isArrowStream(start, size) {
		return "arrows"
	}
	if fortran.Detect(r, size) {
		return "fortran"
	}
	// What is left of a file that was cut inside its magic number.
	for _, m := range magics {
		if m.offset == 0 && len(start) >= 3 && bytes.HasPrefix([]byte(m.magic), start) {
			return m.format
		}
	}
	return ""
}

// Hint returns a clause about a file that [Detect] does not know, or "". What it
// goes by is too common in bare values to refuse a file for.
func Hint(r io.ReaderAt, size int64) string {
	start := head(r, size, 4096)
	text := strings.TrimSpace(strings.TrimPrefix(string(start), "\uFEFF"))
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x9d")):
		return ": it starts like a .Z file, which gzip -dc unpacks"
	case bytes.Count(start, []byte{0}) == len(start):
		return ": it starts with zeros, as a download that never began does"
	case text != "" && !strings.ContainsFunc(text, isBinary) && strings.Count(strings.ToValidUTF8(text, "\x00"), "\x00")*50 <= len(text):
		return fmt.Sprintf(": it is text, starting %.60q", strings.Join(strings.Fields(text), " "))
	}
	return ""
}

// isArrowStream looks past the continuation mark, which is also a bare -1, for
// a padded length and then a flatbuffer whose root table has a vtable.
func isArrowStream(start []byte, size int64) bool {
	le := binary.LittleEndian
	if len(start) < 24 || le.Uint32(start) != 0xFFFFFFFF {
		return false
	}
	length, message := int64(le.Uint32(start[4:])), start[8:]
	root := int64(le.Uint32(message))
	if length%8 != 0 || length > size || root < 8 || root%4 != 0 || root+4 > min(length, int64(len(message))) {
		return false
	}
	vtable := root - int64(int32(le.Uint32(message[root:])))
	if vtable < 4 || vtable+2 > int64(len(message)) {
		return false
	}
	vtableSize := le.Uint16(message[vtable:])
	return vtableSize >= 10 && vtableSize <= 16 && vtableSize%2 == 0
}
