package manual

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/internal/testkit/shared"
)

var (
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
)

// anchors returns the names that GitHub gives a page's headings.
func anchors(p Page) (names []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(p.Prose(), -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		seen[name]++
		if seen[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

// A target is where a link within the checkout leads.
type target struct{ path, anchor string }

func targets(p Page) (found []target) {
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.Prose(), ""), -1) {
		switch file, anchor, _ := strings.Cut(match[1], "#"); {
		case strings.Contains(file, "://"):
		case file == "":
			found = append(found, target{p.Path, anchor})
		default:
			found = append(found, target{path.Join(path.Dir(p.Path), file), anchor})
		}
	}
	return found
}

func TestLinksAndHeadingsAreFound(t *testing.T) {
	p := Page{"docs/a.md", "# A `--b`, c\n## Times\n## Times\n[x](#times) [y](../b.md#c) `f[T](x)` [z](https://example.org)\n```sh\n# no\n```\n"}
	assert.Equal(t, []string{"a---b-c", "times", "times-1"}, anchors(p))
	assert.Equal(t, []target{{"docs/a.md", "times"}, {"b.md", "c"}}, targets(p))
}

func TestEveryLinkResolves(t *testing.T) {
	pages, headings := Pages(t), map[string][]string{}
	for _, p := range pages {
		headings[p.Path] = anchors(p)
	}
	for _, p := range pages {
		for _, to := range targets(p) {
			_, err := fs.Stat(os.DirFS(shared.Root()), to.path)
			if assert.NoError(t, err, "a link in %s", p.Path) && to.anchor != "" {
				assert.Contains(t, headings[to.path], to.anchor, "a link from %s to %s", p.Path, to.path)
			}
		}
	}
}

func TestTheReadmeLinksEveryPage(t *testing.T) {
	pages, linked := Pages(t), map[string]bool{"README.md": true}
	for _, p := range pages {
		if p.Path != "README.md" {
			continue
		}
		for _, to := range targets(p) {
			linked[to.path] = true
		}
	}
	for _, p := range pages {
		assert.True(t, linked[p.Path], "the README has no link to %s", p.Path)
	}
}

func TestNoExampleEscapesTheTests(t *testing.T) {
	unfenced := regexp.MustCompile("(?m)^(    (\\$|go|dtio) | *```).*")
	runnable := regexp.MustCompile(`(?m)^((\$ )?dtio |package \w+$).*`)
	for _, p := range Pages(t) {
		assert.Empty(t, unfenced.FindString(p.Prose()), "%s needs a fence at the start of a line", p.Path)
		languages := []string{"console", "sh", "sql", "go", "text"}
		if p.Path == "docs/python.md" { // it has a test of its own
			languages = append(languages, "python")
		}
		for _, block := range p.Blocks() {
			assert.Contains(t, languages, block.Language, "a block in %s", p.Path)
			if block.Language == "text" {
				assert.Empty(t, runnable.FindString(block.Text), "%s marks as text what could be run", p.Path)
			}
		}
	}
}
