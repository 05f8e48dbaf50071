package zarr

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/model"
)

// A tree presents a hierarchy as a [model.Tree].
type tree struct {
	*hierarchy
	ctx    context.Context // lasts until Close
	cancel context.CancelFunc

	variables memo[*model.Variable]
	groups    memo[*model.Group]
}

// Close stops the requests for metadata that are under way.
func (t *tree) Close() error {
	t.cancel()
	return nil
}

// split returns the path of a node's group, and the node's name in it.
func split(at string) (group, name string) {
	group, name = path.Split(at)
	return strings.TrimSuffix(group, "/"), name
}

// Variable implements [model.Tree].
func (t *tree) Variable(at string) (*model.Variable, error) {
	return t.variables.get(at, func() (*model.Variable, error) {
		n, err := t.node(t.ctx, at)
		if n == nil || !n.isArray {
			return nil, err
		}
		group, name := split(at)
		return t.describe(group, name, n)
	})
}

// Group implements [model.Tree].
func (t *tree) Group(at string) (*model.Group, error) {
	return t.groups.get(at, func() (*model.Group, error) {
		n, err := t.groupNode(t.ctx, at)
		if n == nil || n.isArray {
			return nil, err
		}
		return t.list(at, n)
	})
}

func (t *tree) list(at string, n *node) (*model.Group, error) {
	arrays, groups, err := t.members(t.ctx, at)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, errkind.WithHint(errkind.Errorf(errkind.ErrUnsupported,
			"its arrays cannot be listed, since the store has no consolidated metadata and its server lists no folders"),
			"var", "reads an array by its name")
	}
	if err != nil {
		return nil, err
	}
	var vars []*model.Variable
	for _, name := range arrays {
		// A failure shows again to whoever asks for that variable.
		if v, _ := t.Variable(path.Join(at, name)); v != nil {
			vars = append(vars, v)
		}
	}
	dims := slices.DeleteFunc(namedDims(vars), func(d model.Dim) bool { return t.belongsAbove(at, d) })
	return &model.Group{Attrs: meta.Attributes(n.attrs), Dims: dims, Variables: arrays, Groups: groups}, nil
}

// belongsAbove reports whether a dimension of a group's array has its coordinate
// in a group around that one.
func (t *tree) belongsAbove(group string, d model.Dim) bool {
	if d.Path != "" {
		return d.Path != path.Join(group, d.Name)
	}
	found, _ := t.hasCoordinate("", d) // only a listing depends on it
	return group != "" && found
}

// namedDims returns the dimensions that variables name, each once. Zarr declares none.
func namedDims(vars []*model.Variable) []model.Dim {
	var dims []model.Dim
	seen := map[model.Dim]bool{}
	for _, v := range vars {
		for _, d := range v.Dims {
			if d.Name != "" && !seen[d] {
				dims, seen[d] = append(dims, d), true
			}
		}
	}
	return dims
}
