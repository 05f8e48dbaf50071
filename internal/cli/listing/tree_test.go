package listing

import (
	"fmt"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A regularTree has so many variables in each group, and so many groups in each
// down to a depth. It counts what is asked of it.
type regularTree struct {
	variables, groups, depth int
	prefix                   string
	broken                   string // the path of a group that cannot be read
	asked                    atomic.Int64
}

func (r *regularTree) Group(at string) (*model.Group, error) {
	r.asked.Add(1)
	if at != "" && at == r.broken {
		return nil, errkind.Errorf(errkind.ErrMalformed, "its heap is damaged")
	}
	g := &model.Group{Attrs: value.Attrs{{Name: "note", Value: "kept"}}}
	for i := range r.variables {
		g.Variables = append(g.Variables, fmt.Sprint(r.prefix, "v", i))
	}
	if at == "" || strings.Count(at, "/")+1 < r.depth {
		for i := range r.groups {
			g.Groups = append(g.Groups, fmt.Sprint(r.prefix, "g", i))
		}
	}
	return g, nil
}

func (r *regularTree) Variable(at string) (*model.Variable, error) {
	r.asked.Add(1)
	return &model.Variable{Name: path.Base(at), Type: datatype.Float32}, nil
}

func (r *regularTree) lines(t *testing.T, all bool) []string {
	info, err := Describe(model.NewDataset(model.Header{Tree: r}), Scope{Brief: !all})
	require.NoError(t, err)
	return info.Lines(all)
}

func TestATreeOfAnySizeIsBrief(t *testing.T) {
	for shows, tree := range map[string]*regularTree{
		"… 99,900 more variables": {variables: 100_000},
		"… 99,900 more groups":    {groups: 100_000, depth: 1},
		"v28, v29":                {variables: 30, groups: 20, depth: 1},
		"g9/  (100 variables":     {variables: 100, groups: 10, depth: 3},
		"(2 groups)":              {groups: 2, depth: 20},
		"xxg0/":                   {variables: 5, groups: 1, depth: 1000, prefix: strings.Repeat("x", 100)},
	} {
		lines := tree.lines(t, false)
		assert.LessOrEqual(t, len(lines), treeLines, shows)
		assert.Contains(t, strings.Join(lines, "\n"), shows)
		assert.Contains(t, lines[len(lines)-1], "--all")
		assert.Less(t, tree.asked.Load(), int64(1500), shows)
	}
}

func TestAllOfATreeIsListedButForABrokenGroup(t *testing.T) {
	text := strings.Join((&regularTree{variables: 3, groups: 20, depth: 2, broken: "g7"}).lines(t, true), "\n")
	const groups = 1 + 19*21
	assert.Equal(t, 3*groups, strings.Count(text, "float32"))
	assert.Equal(t, groups, strings.Count(text, `note = "kept"`))
	assert.Contains(t, text, "\n  g7/  (its heap is damaged)\n")
	assert.NotContains(t, text, "Shortened")
}

func TestTheNamesInATreeAreEscaped(t *testing.T) {
	for _, variables := range []int{1, 200} {
		text := strings.Join((&regularTree{variables: variables, groups: 2, depth: 1, prefix: "\x1b[2J\n"}).lines(t, false), "")
		assert.False(t, strings.ContainsAny(text, "\x1b\n"), "%q", text)
	}
}
