// Package manual reads the project's own documentation, so that tests can run its
// examples and follow its links. CONTRIBUTING.md says how an example is written.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

// A Page is one Markdown file.
type Page struct {
	Path string // from the top of the checkout, with slashes
	Text string
}

// Pages returns the Markdown files at the top of the checkout, and all under docs.
func Pages(t testing.TB) (pages []Page) {
	checkout := os.DirFS(shared.Root())
	names, err := fs.Glob(checkout, "*.md")
	require.NoError(t, err)
	require.NoError(t, fs.WalkDir(checkout, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	require.Contains(t, names, "README.md")
	for _, name := range names {
		text, err := fs.ReadFile(checkout, name)
		require.NoError(t, err)
		pages = append(pages, Page{name, string(text)})
	}
	return pages
}

// A Block is a fenced block of code.
type Block struct{ Language, Text string }

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// Blocks returns the page's blocks in order.
func (p Page) Blocks() (blocks []Block) {
	for _, match := range fenced.FindAllStringSubmatch(p.Text, -1) {
		blocks = append(blocks, Block{match[1], match[2]})
	}
	return blocks
}

// Prose returns the page without its blocks.
func (p Page) Prose() string { return fenced.ReplaceAllString(p.Text, "") }
