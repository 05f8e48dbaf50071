package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/display"
)

// maxTypeFile leaves room for some fifty million indices.
const maxTypeFile = 512 << 20

// parseType reads a datatype from its notation or, for "@file", from that
// file; "@-" is standard input.
func (c *console) parseType(text string) (*datatype.Type, error) {
	place := "type"
	if name, ok := strings.CutPrefix(text, "@"); ok {
		var err error
		if text, err = c.readTypeFile(name); err != nil {
			return nil, err
		}
		place = name
	}
	t, err := datatype.Parse(text)
	if err != nil {
		return nil, usagef("%s: %w", place, err)
	}
	return t, nil
}

func (c *console) readTypeFile(name string) (string, error) {
	r := c.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > maxTypeFile {
			return "", typeFileTooLong(name)
		}
		r = file
	}
	// Windows editors save a byte order mark, and may save UTF-16.
	var text strings.Builder
	n, err := io.Copy(&text, transform.NewReader(io.LimitReader(r, maxTypeFile+1), unicode.BOMOverride(transform.Nop)))
	if n > maxTypeFile {
		return "", typeFileTooLong(name)
	}
	return text.String(), err
}

func typeFileTooLong(name string) error {
	return fmt.Errorf("%s: a file that holds a type may have at most %s", name, display.Bytes(maxTypeFile))
}

// A repFlag is a representation by name.
type repFlag struct {
	rep   datatype.Rep
	given bool
}

func (f *repFlag) UnmarshalText(text []byte) (err error) {
	f.rep, err = datatype.ParseRep(string(text))
	f.given = true
	return err
}

// typeFiles returns the file that a type is read from, if any.
func typeFiles(text string) []string {
	if name, ok := strings.CutPrefix(text, "@"); ok {
		return []string{name}
	}
	return nil
}
