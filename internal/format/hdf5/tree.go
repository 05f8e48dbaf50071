// Package hdf5 lays dtio's model over the structures that package h5 parses:
// links become paths, datasets variables, and dimension scales dimensions, by
// NetCDF's rules where the file is NetCDF-4.
package hdf5

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/value"
)

// A tree is the [model.Tree] of a family's first file.
type tree struct {
	*family
	// ctx is for the other files that a path may lead to. It is never cancelled.
	ctx  context.Context
	root *place

	groups    memo[string, *model.Group]
	variables memo[string, *model.Variable]
}

// Open reads the superblock and the root's attributes of a file of the given size.
func Open(ctx context.Context, name string, r io.ReaderAt, size int64, folder Folder) (*model.Dataset, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t := &tree{family: &family{Folder: folder, name: name}, ctx: context.WithoutCancel(ctx)}
	header, err := t.open(r, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	dataset := model.NewDataset(header)
	t.resources = dataset.Resources()
	t.prefetchMembers()
	return dataset, nil
}

func (t *tree) open(r io.ReaderAt, size int64) (h model.Header, err error) {
	h = model.Header{Name: t.name, Format: "hdf5", Tree: t, Coordinates: true}
	t.main, err = t.newFile(t.Key, r, size)
	if err != nil {
		return h, err
	}
	t.root, err = t.main.root()
	if err != nil {
		return h, err
	}
	if !t.root.IsGroup() {
		return h, errkind.Errorf(errkind.ErrMalformed, "the file is damaged: its root is no group")
	}
	if t.main.Unclosed {
		h.Notes = append(h.Notes, t.name+": its writer has not closed it, so it may be incomplete")
	}
	stored, err := t.root.Attributes()
	if err == nil {
		h.Detail = netcdfVariant(stored)
		t.main.isMarkedNetCDF = h.Detail != ""
		h.Attrs, err = t.main.attrs(stored, t.main.isMarkedNetCDF)
	}
	if isFaultOfFile(err) {
		h.Notes = append(h.Notes, fmt.Sprintf("%s: the file's attributes cannot be read: %v", t.name, err))
		return h, nil
	}
	return h, err
}

// find returns what a path leads to, or nil.
func (t *tree) find(path string) (*place, error) {
	if hidden, ok := t.hidden.Load(path); ok {
		return hidden.(*place), nil
	}
	p, err := (&journey{ctx: t.ctx}).walk(t.root, path)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	return p, nil
}

// about puts an object's path before an error.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%q: %w", "/"+path, err)
}

// Variable implements [model.Tree].
func (t *tree) Variable(path string) (*model.Variable, error) {
	return t.variables.get(path, func() (*model.Variable, error) {
		slash := strings.LastIndexByte(path, '/')
		group, name := path[:max(slash, 0)], path[slash+1:]
		d, err := t.datasetNamed(path, name)
		if d == nil && err == nil && name != "" {
			d, err = t.datasetNamed(path[:slash+1]+shadowPrefix+name, name)
		}
		if d == nil && err == nil {
			return nil, nil
		}
		v := &model.Variable{Name: name, Group: group}
		if err == nil {
			err = d.describe(t.ctx, v)
		}
		if isFaultOfFile(err) {
			v.Refusal, err = err, nil
		}
		if err != nil {
			return nil, about(path, err)
		}
		return v, nil
	})
}

// datasetNamed returns the dataset at a path if that is the variable of a name, and else nil.
func (t *tree) datasetNamed(path, name string) (*dataset, error) {
	p, err := t.find(path)
	if p == nil || !p.IsDataset() {
		return nil, err
	}
	d, err := p.dataset()
	if err != nil {
		return nil, err
	}
	own, err := d.variableName()
	if own != name {
		return nil, err
	}
	return d, err
}

// Attrs implements [model.AttrTree].
func (t *tree) Attrs(path string) (value.Attrs, error) {
	p, err := t.find(path)
	if p == nil || !p.IsGroup() {
		return nil, about(path, err)
	}
	attrs, err := p.groupAttrs()
	return attrs, about(path, err)
}

func (p *place) groupAttrs() (value.Attrs, error) {
	stored, err := p.Attributes()
	if err != nil {
		return nil, err
	}
	return p.file.attrs(stored, p.parent == nil && netcdfVariant(stored) != "")
}

// Group implements [model.Tree].
func (t *tree) Group(path string) (*model.Group, error) {
	return t.groups.get(path, func() (*model.Group, error) {
		p, err := t.find(path)
		if p == nil || !p.IsGroup() {
			return nil, about(path, err)
		}
		g, err := t.listGroup(p)
		return g, about(path, err)
	})
}

// An objectID is the same for every path to an object.
type objectID struct {
	file *file
	at   h5.Address
}

// A member is what one link adds to its group: a variable, a dimension, both, a group or nothing.
type member struct {
	variable string
	dim      *model.Dim
	isGroup  bool
}

func (t *tree) listGroup(p *place) (*model.Group, error) {
	l, err := p.listing()
	if err != nil {
		return nil, err
	}
	g := &model.Group{ID: objectID{p.file, p.Address}}
	g.Attrs, err = p.groupAttrs()
	if isFaultOfFile(err) {
		t.resources.Note(fmt.Sprintf("%s: the attributes of the group %q cannot be read: %v", t.name, "/"+p.path, err))
	} else if err != nil {
		return nil, err
	}
	members := make([]member, len(l.links))
	err = p.file.each(len(members), func(i int) (err error) {
		members[i], err = t.classify(p, l.links[i])
		if isFaultOfFile(err) {
			// As a variable it is listed with what is wrong with it.
			members[i], err = member{variable: l.links[i].Name}, nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, m := range members {
		switch link := l.links[i]; {
		case m.variable != "":
			g.Variables = append(g.Variables, m.variable)
		case m.isGroup && link.Kind == h5.Soft:
			g.Links = append(g.Links, model.Link{Name: link.Name, Target: value.UTF8([]byte(link.Path))})
		case m.isGroup:
			g.Groups = append(g.Groups, link.Name)
		}
		if m.dim != nil {
			g.Dims = append(g.Dims, *m.dim)
		}
	}
	return g, nil
}

func (t *tree) classify(group *place, link h5.Link) (m member, err error) {
	p, err := (&journey{ctx: t.ctx}).follow(group, link)
	if err != nil {
		return m, err
	}
	if !p.IsDataset() {
		return member{isGroup: p.IsGroup()}, nil
	}
	d, err := p.dataset()
	if err != nil {
		return m, err
	}
	m.variable, err = d.variableName()
	if err != nil || !d.isScale {
		return m, err
	}
	netcdf, err := d.isNetCDF()
	if err != nil || !netcdf && len(d.space.Shape) > 1 {
		return m, err
	}
	dim, err := d.dimension(netcdf, nil)
	m.dim = &dim
	return m, err
}
