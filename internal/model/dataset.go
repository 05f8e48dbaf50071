package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

// A Header is all that a parser learns of a file.
type Header struct {
	Name   string // of the file, for messages
	Format string
	Detail string // the format's variant, for a listing
	Attrs  value.Attrs
	Dims   []Dim // those that the file itself declares
	Vars   []*Variable
	// Tree, if not nil, holds the variables of a file with groups, in place of Vars.
	// Attrs are then those of its root, and the dimensions are in its groups.
	Tree Tree
	// Lookup, if not nil, resolves a name that nothing in Vars answers to. It
	// returns nil and no error for one that it does not know either.
	Lookup func(name string) (*Variable, error)
	// Default, if not nil, chooses the variable for a selection that names
	// none. If it is nil or returns nil, the group with the most values is taken.
	Default func() (*Variable, error)
	// FoldCase lets names match without regard to case where none matches exactly.
	FoldCase bool
	// Coordinates says that the CF conventions link variables to coordinates.
	Coordinates bool
	// Inputs, unless nil, are the files that a selection joins. The rest describes the first.
	Inputs *Inputs
	// Derived says that the values are computed, by a join or a reduction, so that
	// attributes which summarise a file's values no longer hold.
	Derived bool
	Notes   []string // for the user
}

// A Dataset is an open file. It is safe for concurrent use.
type Dataset struct {
	header Header
	byName func() map[string]*Variable
	// substitute, unless nil, finds the variables of a dataset that is derived from another.
	substitute func(group, name string) *Variable
	*shared
}

// shared is what a dataset has in common with those that are derived from it.
type shared struct {
	unchanged func() error // or nil
	resources storage.Resources
	ranges    rangeWatches
	failure   atomic.Pointer[error] // see near
}

// NewDataset returns the dataset that h describes.
func NewDataset(h Header) *Dataset {
	return &Dataset{header: h, shared: new(shared), byName: sync.OnceValue(func() map[string]*Variable {
		byName := make(map[string]*Variable, len(h.Vars))
		for _, v := range slices.Backward(h.Vars) {
			byName[v.Name] = v
		}
		return byName
	})}
}

// Header returns the dataset's description, which the caller must not change.
func (d *Dataset) Header() *Header { return &d.header }

// Resources returns what the dataset's reads share.
func (d *Dataset) Resources() *storage.Resources { return &d.resources }

// OnClose has c closed with the dataset, or at once if that is already closed.
func (d *Dataset) OnClose(c io.Closer) { d.resources.OnClose(c) }

// LimitSpool bounds the temporary files that scans may make; 0 is the default.
func (d *Dataset) LimitSpool(bytes int64) { d.resources.LimitSpool(bytes) }

// LimitMemory sets the budget for the buffers of a scan; 0 is the default.
func (d *Dataset) LimitMemory(bytes int64) { d.resources.LimitMemory(bytes) }

// ReadNotes returns what reads have found so far that the user should know.
func (d *Dataset) ReadNotes() []string { return append(d.resources.Notes(), d.ranges.notes()...) }

// Watch gives the dataset a way to tell that its file has changed. It must come before any read.
func (d *Dataset) Watch(unchanged func() error) { d.unchanged = unchanged }

// Outcome returns the error of reading the dataset, which may be nil, unless its file
// has changed meanwhile: what was read is then a mixture, and any error a symptom.
func (d *Dataset) Outcome(err error) error {
	if d.unchanged == nil || errors.Is(err, context.Canceled) {
		return err
	}
	check := d.unchanged()
	if errors.Is(check, blob.ErrChanged) {
		return check
	}
	return cmp.Or(err, check)
}

// Close releases the dataset's files. A second call does nothing.
func (d *Dataset) Close() error { return d.resources.Close() }

// Names returns the names of the listed variables. In a file with groups they are
// paths, of the variables in every group that can be read.
func (d *Dataset) Names() []string {
	if d.header.Tree == nil {
		return namesOf(d.header.Vars)
	}
	var paths []string
	d.walk("", func(path string, g *Group) bool {
		for _, name := range g.Variables {
			paths = append(paths, joinPath(path, name))
		}
		return true
	})
	return paths
}

// Arrays returns every listed variable of a file without groups, also those that
// cannot be read.
func (d *Dataset) Arrays() []*Array { return d.arraysOf(d.header.Vars) }

// ArrayOf returns the whole of one of the dataset's variables, even if it cannot be read.
func (d *Dataset) ArrayOf(v *Variable) *Array { return newArray(d, v) }

func (d *Dataset) arraysOf(vars []*Variable) []*Array {
	arrays := make([]*Array, len(vars))
	for i, v := range vars {
		arrays[i] = newArray(d, v)
	}
	return arrays
}

// Array returns the whole of a variable, by its name, its path or an alias.
func (d *Dataset) Array(name string) (*Array, error) { return d.ArrayIn("", name) }

// ArrayIn is Array for a name that is given in a group.
func (d *Dataset) ArrayIn(group, name string) (*Array, error) {
	group, err := d.resolveGroup(group)
	if err != nil {
		return nil, err
	}
	v, err := d.lookup(group, name)
	if err != nil {
		return nil, err
	}
	a := newArray(d, v)
	if err := a.Err(); err != nil {
		return nil, err
	}
	return a, nil
}

// lookup returns the variable that a user names in a group.
func (d *Dataset) lookup(group, name string) (*Variable, error) {
	if d.header.Tree != nil {
		return d.lookupInTree(group, name)
	}
	if v := d.find(d.header.Vars, name); v != nil {
		return v, nil
	}
	if d.header.Lookup != nil {
		if v, err := d.header.Lookup(name); v != nil || err != nil {
			return v, err
		}
	}
	return nil, d.wrap(notFound("variable", name, d.Names()))
}

// find returns the first of vars that answers to name, or nil.
func (d *Dataset) find(vars []*Variable, name string) *Variable {
	for _, v := range vars {
		if v.Name == name || slices.Contains(v.Aliases, name) {
			return v
		}
	}
	like := func(s string) bool { return strings.EqualFold(s, name) }
	for _, v := range vars {
		if d.header.FoldCase && (like(v.Name) || slices.ContainsFunc(v.Aliases, like)) {
			return v
		}
	}
	return nil
}

// wrap puts the file's name before an error's message.
func (d *Dataset) wrap(err error) error { return fmt.Errorf("%s: %w", d.header.Name, err) }

func namesOf(vars []*Variable) []string {
	names := make([]string, len(vars))
	for i, v := range vars {
		names[i] = v.Name
	}
	return names
}
