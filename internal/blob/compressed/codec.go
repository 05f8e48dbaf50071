// Package compressed turns gzip, zstd, bzip2 and plain streams into bytes that
// can be read at any offset, and writes gzip and seekable zstd. Its errors do
// not name the file, which callers know.
package compressed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// The kinds of bad input. ErrTruncated is also an io.ErrUnexpectedEOF.
var (
	ErrTruncated = fmt.Errorf("it is truncated (%w)", io.ErrUnexpectedEOF)
	ErrCorrupt   = errors.New("the compressed data is damaged")
)

// A Codec is a kind of compression.
type Codec int

// The codecs.
const (
	None Codec = iota
	Gzip
	Zstd
	Bzip2 // only read
)

func (c Codec) String() string { return [...]string{"none", "gzip", "zstd", "bzip2"}[c] }

// magicSize is the number of bytes that Detect needs.
const magicSize = 10

// Detect returns the codec of a file that starts with head.
func Detect(head []byte) Codec {
	switch {
	case bytes.HasPrefix(head, []byte(gzipMagic)):
		return Gzip
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return Zstd
	case len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18":
		return Zstd // a skippable frame, with which pzstd starts
	case isBzip2(head):
		return Bzip2
	}
	return None
}

// isBzip2 looks past "BZh" and the block size, which text could start with, for
// the mark of a block or of the end of the stream.
func isBzip2(head []byte) bool {
	if len(head) < magicSize || string(head[:3]) != "BZh" || head[3] < '1' || head[3] > '9' {
		return false
	}
	mark := string(head[4:magicSize])
	return mark == "1AY&SY" || mark == "\x17\x72\x45\x38\x50\x90"
}

// ByExtension returns the codec that a file's name asks for, and the name
// without that extension.
func ByExtension(name string) (c Codec, rest string) {
	ext := filepath.Ext(name)
	switch strings.ToLower(ext) {
	case ".gz":
		return Gzip, strings.TrimSuffix(name, ext)
	case ".zst", ".zstd":
		return Zstd, strings.TrimSuffix(name, ext)
	}
	return None, name
}

// A Source is plain bytes that may be read concurrently. Close removes
// whatever was spooled, and leaves open what the Source was made from.
type Source interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// Open returns the plain bytes of r, which has size bytes. Seekable zstd is
// read in place. Anything else is spooled, up to limit bytes.
func Open(ctx context.Context, r io.ReaderAt, size, limit int64) (Source, error) {
	if s, ok := openSeekable(r, size); ok {
		return s, nil
	}
	s, _, err := OpenStream(ctx, io.NewSectionReader(r, 0, size), limit)
	return s, err
}
