package input

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dtio/dtio/internal/lazyregexp"
)

// A Magic is bytes that mark a format, and their offset within [File.Start].
type Magic struct {
	Offset int
	Bytes  string
}

// Detect returns the format that the contents of f show, or nil.
func (t Table) Detect(f *File) *Format {
	if f.Reader == nil {
		return t.first(func(format *Format) bool { return format.Folders })
	}
	isThere := func(m Magic) bool {
		end := m.Offset + len(m.Bytes)
		return end <= len(f.Start) && string(f.Start[m.Offset:end]) == m.Bytes
	}
	if format := t.marked(f, isThere); format != nil {
		return format
	}
	if format := t.first(func(format *Format) bool { return format.Guess != nil && format.Guess(f) }); format != nil {
		return format
	}
	isCutShort := func(m Magic) bool {
		return m.Offset == 0 && len(f.Start) >= 3 && bytes.HasPrefix([]byte(m.Bytes), f.Start)
	}
	return t.marked(f, isCutShort)
}

// marked returns the first format that has a magic number that fits.
func (t Table) marked(f *File, fits func(Magic) bool) *Format {
	return t.first(func(format *Format) bool {
		return slices.ContainsFunc(format.Magic, fits) && (format.Confirm == nil || format.Confirm(f))
	})
}

var (
	// A GRIB message may follow a bulletin's heading; its eighth byte is its edition.
	isGRIB = startsLike(`(?s)^[\x01\r\n -~]{0,80}GRIB.{1,3}[\x01\x02]`)
	isHTML = startsLike(`(?is)^\x{FEFF}?\s*(?:<[?!].*?>\s*)*<(?:!doctype\s+html|html|head|body|title|meta|script)\b`)
	isXML  = startsLike(`^\x{FEFF}?\s*<\?xml\s`)
)

func startsLike(pattern string) func(*File) bool {
	start := lazyregexp.New(pattern)
	return func(f *File) bool { return start.Match(f.Start) }
}

// resemblance returns a clause about the start of a file of no known format, or
// "". What it goes by is too common in bare values to refuse a file for.
func resemblance(start []byte) string {
	text := strings.TrimSpace(strings.TrimPrefix(string(start), "\uFEFF"))
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x9d")):
		return ": it starts like a .Z file, which gzip -dc unpacks"
	case bytes.HasPrefix(start, []byte("FEA1")):
		return ": it starts like a Feather file of version 1, which pyarrow or R's arrow package can save as version 2"
	case bytes.HasPrefix(start, []byte("MATLAB 5.0 MAT-file")):
		return ": it starts like a MATLAB file of before version 7.3, and MATLAB's save -v7.3 makes one that dtio reads"
	case bytes.Count(start, []byte{0}) == len(start):
		return ": it starts with zeros, as a download that never began does"
	case text != "" && !strings.ContainsFunc(text, isBinary) && strings.Count(strings.ToValidUTF8(text, "\x00"), "\x00")*50 <= len(text):
		return fmt.Sprintf(": it is text, starting %.60q", strings.Join(strings.Fields(text), " "))
	}
	return ""
}

// isArrowStream looks past the continuation mark, which is also a bare -1, for
// a padded length and then a flatbuffer whose root table has a vtable.
func isArrowStream(f *File) bool {
	le, start, size := binary.LittleEndian, f.Start, f.Size
	if len(start) < 24 || le.Uint32(start) != 0xFFFFFFFF {
		return false
	}
	length, message := int64(le.Uint32(start[4:])), start[8:]
	root := int64(le.Uint32(message))
	if length%8 != 0 || length > size || root < 4 || root%4 != 0 || root+4 > min(length, int64(len(message))) {
		return false
	}
	vtable := root - int64(int32(le.Uint32(message[root:])))
	if vtable < 4 || vtable+2 > int64(len(message)) {
		return false
	}
	vtableSize := le.Uint16(message[vtable:])
	return vtableSize >= 10 && vtableSize <= 16 && vtableSize%2 == 0
}
