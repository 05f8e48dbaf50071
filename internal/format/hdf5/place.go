package hdf5

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
)

// maxHops bounds the soft and external links on the way to one object.
const maxHops = 40

// A place is an object, and the way by which it was reached.
type place struct {
	*h5.Object
	file   *file
	parent *place // nil for a root
	name   string
	path   string // from the root, without a first slash
	target string // of the soft or external link that it was reached by, or ""
}

// root returns f's root group. In any file but the first, paths begin with the file's key.
func (f *file) root() (*place, error) {
	o, err := f.Root()
	p := &place{Object: o, file: f}
	if f != f.family.main {
		p.path = f.key + ":"
	}
	return p, err
}

// pathTo returns the path of a name in a group.
func (p *place) pathTo(name string) string {
	if p.path == "" {
		return name
	}
	return p.path + "/" + name
}

func (p *place) child(name string, f *file, o *h5.Object) *place {
	return &place{Object: o, file: f, parent: p, name: name, path: p.pathTo(name)}
}

// errAbsent says that a path names nothing. A link that dangles is another error.
var errAbsent = errors.New("no such link")

func unlessAbsent(err error) error {
	if errors.Is(err, errAbsent) {
		return nil
	}
	return err
}

// A journey follows links, and counts those that could form a loop.
type journey struct {
	ctx  context.Context
	hops int
}

var errLoop = errkind.Errorf(errkind.ErrMalformed, "its links form a loop, or a chain of over %d", maxHops)

// walk returns what a path leads to from a group, or from the root if it begins with a slash.
func (j *journey) walk(p *place, path string) (*place, error) {
	var err error
	if strings.HasPrefix(path, "/") {
		p, err = p.file.root()
	}
	for name := range strings.SplitSeq(path, "/") {
		if err == nil && name != "" && name != "." {
			p, err = j.step(p, name)
		}
	}
	return p, err
}

func (j *journey) step(group *place, name string) (*place, error) {
	link, found, err := group.link(name)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errAbsent
	}
	return j.follow(group, link)
}

// follow returns the object of one of a group's links, under the link's own name.
func (j *journey) follow(group *place, link h5.Link) (*place, error) {
	if link.Kind == h5.Hard {
		o, err := group.file.Object(link.Address)
		if err != nil {
			return nil, err
		}
		return group.child(link.Name, group.file, o), nil
	}
	j.hops++
	if j.hops > maxHops {
		return nil, errLoop
	}
	target, err := j.leap(group, link)
	switch {
	case err == nil:
		p := group.child(link.Name, target.file, target.Object)
		p.target = link.Path
		if link.Kind == h5.External {
			p.target = link.File + ":" + link.Path
		}
		return p, nil
	case errors.Is(err, errLoop):
		return nil, err
	case errors.Is(err, errAbsent):
		return nil, errkind.Errorf(errkind.ErrNotFound, "%s dangles: there is nothing at %q", describeLink(link), link.Path)
	}
	return nil, fmt.Errorf("%s: %w", describeLink(link), err)
}

func (j *journey) leap(group *place, link h5.Link) (*place, error) {
	switch link.Kind {
	case h5.Soft:
		return j.walk(group, link.Path)
	case h5.External:
		other, err := group.file.openHDF5(j.ctx, link.File)
		if err != nil {
			return nil, err
		}
		return j.walk(&place{file: other}, "/"+link.Path)
	}
	return nil, errkind.Errorf(errkind.ErrUnsupported, "it is of the type %d, which only its own application knows", link.Kind)
}

func describeLink(link h5.Link) string {
	if link.Kind == h5.External {
		return fmt.Sprintf("the external link %q to %q", link.Name, link.File)
	}
	return fmt.Sprintf("the link %q", link.Name)
}

// isFaultOfFile reports whether an error will recur however often the read is
// tried, unlike that of a network or a cancellation.
func isFaultOfFile(err error) bool {
	for _, kind := range []error{errkind.ErrMalformed, errkind.ErrTruncated, errkind.ErrUnsupported, errkind.ErrNotFound} {
		if errors.Is(err, kind) {
			return true
		}
	}
	return false
}
