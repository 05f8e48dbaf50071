package model

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

// A Tree is the groups of a file, which it parses only when they are asked for.
// Paths start at the root and have no slash at either end; the root's is empty.
// It is safe for concurrent use, and its errors need not name the file.
type Tree interface {
	// Group returns a group, or nil and no error if the path names none. A store
	// that cannot be listed gives an [errkind.ErrUnsupported].
	Group(path string) (*Group, error)
	// Variable returns a variable, the same each time, or nil and no error if the
	// path names none. What is wrong with the variable itself is its Refusal.
	Variable(path string) (*Variable, error)
}

// An AttrTree is a [Tree] that finds a group's attributes faster than its members.
type AttrTree interface {
	Attrs(group string) (value.Attrs, error)
}

// A Link is another name for a group.
type Link struct{ Name, Target string }

// A Group is a folder of variables.
type Group struct {
	Attrs value.Attrs
	Dims  []Dim // those that it declares
	// Variables and Groups name its members, in the file's order.
	Variables, Groups []string
	// Links lead to groups that are listed under their own names.
	Links []Link
	// ID, if not zero, is the same for every path to the group. It is comparable.
	ID any
}

// MaxGroupDepth bounds a walk through groups whose links form a cycle.
const MaxGroupDepth = 256

func joinPath(group, name string) string {
	if group == "" {
		return name
	}
	return group + "/" + name
}

// resolvePath returns the path of a name that is given in a group, or from the root.
func resolvePath(group, name string) string {
	if strings.HasPrefix(name, "/") {
		group = ""
	}
	return path.Join("/", group, name)[1:]
}

func parentOf(group string) string { return group[:max(strings.LastIndexByte(group, '/'), 0)] }

// resolveGroup returns the path of a group that a user names.
func (d *Dataset) resolveGroup(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	group := resolvePath("", name)
	switch {
	case group == "":
		return "", nil
	case d.header.Tree == nil:
		return "", d.wrap(errkind.Errorf(errkind.ErrSelection, "there is no group %q: the format %s has no groups", name, d.header.Format))
	}
	g, err := d.header.Tree.Group(group)
	switch {
	case g != nil || errors.Is(err, errkind.ErrUnsupported): // its variables may still be found by name
		return group, nil
	case err != nil:
		return "", d.wrap(err)
	}
	return "", d.wrap(notFound("group", name, d.membersNear(group, func(g *Group) []string { return g.Groups })))
}

// Group returns the path and the members of a group that a user names. The root
// of a format without groups is none.
func (d *Dataset) Group(name string) (string, *Group, error) {
	path, err := d.resolveGroup(name)
	if err != nil {
		return "", nil, err
	}
	if d.header.Tree == nil {
		return "", nil, d.wrap(errkind.Errorf(errkind.ErrSelection, "the format %s has no groups", d.header.Format))
	}
	g, err := d.header.Tree.Group(path)
	switch {
	case err != nil:
		return path, nil, d.wrap(err)
	case g == nil:
		return path, nil, d.wrap(errkind.Errorf(errkind.ErrNotFound, "there is no group %q", name))
	}
	return path, g, nil
}

// membersNear lists, for a message, some members of the deepest group along a path.
func (d *Dataset) membersNear(target string, members func(*Group) []string) []string {
	for group := parentOf(target); ; group = parentOf(group) {
		if g, _ := d.header.Tree.Group(group); g != nil {
			var paths []string
			for _, name := range members(g) {
				paths = append(paths, joinPath(group, name))
			}
			return paths
		}
		if group == "" {
			return nil
		}
	}
}

func (d *Dataset) lookupInTree(group, name string) (*Variable, error) {
	target := resolvePath(group, name)
	v, err := d.header.Tree.Variable(target)
	if v == nil && err == nil && !strings.Contains(name, "/") {
		v, err = d.near(group, name), d.lookupFailure()
		if err != nil {
			return nil, err
		}
	}
	switch {
	case err != nil:
		return nil, d.wrap(err)
	case v != nil:
		return v, nil
	}
	if g, _ := d.header.Tree.Group(target); g != nil {
		return nil, d.wrap(errkind.Errorf(errkind.ErrSelection, "%q is a group, not a variable; it holds %s", name,
			display.Names(slices.Concat(g.Variables, withSlashes(g.Groups)))))
	}
	members := d.membersNear(target, func(g *Group) []string { return slices.Concat(g.Variables, withSlashes(g.Groups)) })
	if members == nil {
		return nil, d.wrap(errkind.Errorf(errkind.ErrNotFound, "there is no variable %q", name))
	}
	return nil, d.wrap(notFound("variable", name, members))
}

func withSlashes(groups []string) []string {
	marked := make([]string, len(groups))
	for i, name := range groups {
		marked[i] = name + "/"
	}
	return marked
}

// near returns the variable that an attribute in a group names, or nil. A bare name
// is also sought in the groups around it (CF 1.11, section 2.7).
//
// A failure to look must not pass for an absence, which would turn coordinates
// into indices in silence. So it makes the dataset's later reads fail.
func (d *Dataset) near(group, name string) *Variable {
	if d.substitute != nil {
		return d.substitute(group, name)
	}
	if d.header.Tree == nil {
		return d.byName()[name]
	}
	for {
		v, err := d.header.Tree.Variable(resolvePath(group, name))
		if v != nil {
			err = v.Refusal
		}
		switch {
		case IsFaultOfFile(err):
			d.resources.Note(fmt.Sprintf("%s: %q cannot be read, so it is left out: %v", d.header.Name, name, err))
			return v
		case v != nil:
			return v
		case err != nil:
			d.failure.CompareAndSwap(nil, new(d.wrap(err)))
			return nil
		case group == "" || strings.Contains(name, "/"):
			return nil
		}
		group = parentOf(group)
	}
}

// IsFaultOfFile reports whether trying again would give the same error.
func IsFaultOfFile(err error) bool {
	return errors.Is(err, errkind.ErrMalformed) || errors.Is(err, errkind.ErrUnsupported) || errors.Is(err, errkind.ErrNotFound) || errors.Is(err, errkind.ErrTruncated)
}

func (d *Dataset) lookupFailure() error {
	if err := d.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// attrsAround returns the attributes of the file, with those of a group in place
// of any of the same name.
func (d *Dataset) attrsAround(group string) value.Attrs {
	if group == "" {
		return d.header.Attrs
	}
	attrs := d.attrsAround(parentOf(group))
	for _, attr := range d.ownAttrs(group) {
		attrs = append(slices.Clip(attrs.Without(attr.Name)), attr)
	}
	return attrs
}

// ownAttrs returns the attributes of a group, or none if it cannot be read.
func (d *Dataset) ownAttrs(group string) value.Attrs {
	if tree, ok := d.header.Tree.(AttrTree); ok {
		attrs, err := tree.Attrs(group)
		if err != nil && !IsFaultOfFile(err) {
			d.failure.CompareAndSwap(nil, new(d.wrap(err)))
		}
		return attrs
	}
	if g, _ := d.header.Tree.Group(group); g != nil {
		return g.Attrs
	}
	return nil
}

// walk visits a group and then those within it, each once, until visit returns
// false. It passes over groups that cannot be read.
func (d *Dataset) walk(start string, visit func(path string, g *Group) bool) {
	seen := map[any]bool{}
	var descend func(path string, depth int) bool
	descend = func(path string, depth int) bool {
		g, _ := d.header.Tree.Group(path)
		if g == nil || depth > MaxGroupDepth || g.ID != nil && seen[g.ID] {
			return true
		}
		seen[g.ID] = true
		return visit(path, g) && !slices.ContainsFunc(g.Groups, func(name string) bool { return !descend(joinPath(path, name), depth+1) })
	}
	descend(start, 0)
}

// firstVariables returns the variables of a group or, if it has none, of the first
// group within it that has.
func (d *Dataset) firstVariables(start string) (group string, vars []*Variable, err error) {
	if d.header.Tree == nil {
		return "", d.header.Vars, nil
	}
	if _, err := d.header.Tree.Group(start); err != nil {
		return start, nil, d.wrap(err)
	}
	group = start
	d.walk(start, func(path string, g *Group) bool {
		if len(g.Variables) > 0 {
			group = path
			vars, err = d.VariablesOf(path, g)
		}
		return len(g.Variables) == 0
	})
	return group, vars, err
}

// VariablesOf returns the variables of a group. One that is damaged has only its
// name and its Refusal. It asks for several at once, since each may take a round trip.
func (d *Dataset) VariablesOf(group string, g *Group) ([]*Variable, error) {
	const atOnce = 16
	vars, errs := make([]*Variable, len(g.Variables)), make([]error, atOnce)
	var all sync.WaitGroup
	for worker := range min(atOnce, len(vars)) {
		all.Go(func() {
			for i := worker; i < len(vars) && errs[worker] == nil; i += atOnce {
				var err error
				vars[i], err = d.header.Tree.Variable(joinPath(group, g.Variables[i]))
				if IsFaultOfFile(err) {
					vars[i] = &Variable{Name: g.Variables[i], Group: group, Refusal: err}
				} else {
					errs[worker] = err
				}
			}
		})
	}
	all.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, d.wrap(err)
	}
	return slices.DeleteFunc(vars, func(v *Variable) bool { return v == nil }), nil
}
