package listing

import (
	"errors"
	"path"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// The most that a brief description reads of a file with groups.
const (
	briefGroups    = 300
	briefSubgroups = 100 // of one group
	briefVariables = 300
)

// contents is what a file or a group holds.
type contents struct {
	Dimensions []dimension `json:"dimensions"`
	Variables  []variable  `json:"variables"`
	Attributes attributes  `json:"attributes"`
	Groups     []*group    `json:"groups,omitempty"`

	// A brief description may lack some of the variables and the groups that these stand for.
	variableNames []string
	groupCount    int
}

type group struct {
	Name string `json:"name"`
	// Link is the path of the group that this is another name for.
	Link  string `json:"link,omitempty"`
	Error string `json:"error,omitempty"`
	*contents

	path   string
	rank   int // among the file's groups, breadth first
	source *model.Group
}

func newContents(attrs value.Attrs, dims []model.Dim) *contents {
	c := &contents{Dimensions: []dimension{}, Variables: []variable{}, Attributes: attributes(attrs)}
	for _, dim := range dims {
		c.Dimensions = append(c.Dimensions, dimension{dim.Name, dim.Len, dim.Unlimited})
	}
	return c
}

// A survey reads the groups of a file a level at a time, since each may take round trips.
type survey struct {
	dataset *model.Dataset
	brief   bool
	groups  []*group       // breadth first
	paths   map[any]string // of the groups that have an ID
}

// describeTree returns the contents of a group, and of all within it.
func describeTree(d *model.Dataset, start string, brief bool) (*contents, error) {
	start, source, err := d.Group(start)
	if err != nil {
		return nil, err
	}
	s := &survey{dataset: d, brief: brief, groups: []*group{{path: start, source: source}}, paths: map[any]string{}}
	for done, depth := 0, 0; done < len(s.groups); depth++ {
		level := s.groups[done:]
		done = len(s.groups)
		if err := eachGroup(level, s.read); err != nil {
			return nil, err
		}
		for _, g := range level {
			s.enter(g, depth)
		}
	}
	wanted, variables := s.groups, 0
	for _, g := range s.groups[1:] {
		if g.contents != nil {
			variables += len(g.variableNames)
		}
	}
	if brief && variables > briefVariables {
		wanted = wanted[:1]
	}
	return s.groups[0].contents, eachGroup(wanted, s.describeVariables)
}

func eachGroup(groups []*group, visit func(*group) error) error {
	const atOnce = 16
	var all errgroup.Group
	all.SetLimit(atOnce)
	for _, g := range groups {
		all.Go(func() error { return visit(g) })
	}
	return all.Wait()
}

// read lists a group. One that the file spoils gets an Error, and harms no other.
func (s *survey) read(g *group) (err error) {
	if g.source != nil || g.Link != "" {
		return nil
	}
	_, g.source, err = s.dataset.Group(g.path)
	if model.IsFaultOfFile(err) {
		g.Error = errkind.Explain(errors.Unwrap(err)) // without the file's name
		return nil
	}
	return err
}

// enter gives a group its contents, and its subgroups their turn.
func (s *survey) enter(g *group, depth int) {
	if g.source == nil {
		return
	}
	if first, seen := s.paths[g.source.ID]; seen {
		g.Link = "/" + first
		return
	}
	if depth > model.MaxGroupDepth {
		g.Error = "it lies deeper than groups are listed"
		return
	}
	if g.source.ID != nil {
		s.paths[g.source.ID] = g.path
	}
	g.contents = newContents(g.source.Attrs, g.source.Dims)
	g.variableNames, g.groupCount = g.source.Variables, len(g.source.Groups)+len(g.source.Links)
	for i := range g.groupCount {
		if s.brief && (i == briefSubgroups || len(s.groups) > briefGroups) {
			break
		}
		sub := &group{rank: len(s.groups)}
		if link := i - len(g.source.Groups); link >= 0 {
			sub.Name, sub.Link = g.source.Links[link].Name, g.source.Links[link].Target
		} else {
			sub.Name = g.source.Groups[i]
		}
		sub.path = path.Join(g.path, sub.Name)
		g.Groups, s.groups = append(g.Groups, sub), append(s.groups, sub)
	}
}

func (s *survey) describeVariables(g *group) error {
	if g.contents == nil {
		return nil
	}
	names := g.variableNames
	if s.brief {
		names = names[:min(len(names), briefVariables)]
	}
	vars, err := s.dataset.VariablesOf(g.path, &model.Group{Variables: names})
	// Those that turn out to be no variables lose their names too.
	rest := g.variableNames[len(names):]
	g.variableNames = nil
	for _, v := range vars {
		g.variableNames = append(g.variableNames, v.Name)
		g.Variables = append(g.Variables, describeArray(s.dataset.ArrayOf(v)))
	}
	g.variableNames = append(g.variableNames, rest...)
	return err
}
