package model

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob/compressed"
)

// A Header is all that a parser learns of a file.
type Header struct {
	Name   string // of the file, for messages
	Format string
	Detail string // the format's variant, for a listing
	Attrs  Attrs
	Dims   []Dim // those that the file itself declares
	Vars   []*Variable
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
	Notes       []string // for the user
}

// A Dataset is an open file. It is safe for concurrent use.
type Dataset struct {
	header Header
	byName func() map[string]*Variable

	closed  atomic.Bool
	mu      sync.Mutex
	closers []io.Closer

	spoolLimit, spooled int64 // bytes of temporary files for scans
}

// NewDataset returns the dataset that h describes.
func NewDataset(h Header) *Dataset {
	return &Dataset{header: h, byName: sync.OnceValue(func() map[string]*Variable {
		byName := make(map[string]*Variable, len(h.Vars))
		for _, v := range slices.Backward(h.Vars) {
			byName[v.Name] = v
		}
		return byName
	})}
}

// Header returns the dataset's description, which the caller must not change.
func (d *Dataset) Header() *Header { return &d.header }

// OnClose has c closed with the dataset, or at once if that is already closed.
func (d *Dataset) OnClose(c io.Closer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed.Load() {
		c.Close()
		return
	}
	d.closers = append(d.closers, c)
}

// LimitSpool bounds the temporary files that scans may make; 0 is the default.
func (d *Dataset) LimitSpool(bytes int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.spoolLimit = bytes
}

// reserveSpool counts so many more bytes of them, if the limit allows.
func (d *Dataset) reserveSpool(bytes int64) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if bytes > cmp.Or(d.spoolLimit, compressed.DefaultLimit)-d.spooled {
		return false
	}
	d.spooled += bytes
	return true
}

// Close releases the dataset's files. A second call does nothing.
func (d *Dataset) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed.Store(true)
	var err error
	for _, c := range d.closers {
		err = errors.Join(err, c.Close())
	}
	d.closers = nil
	return err
}

// Names returns the names of the listed variables.
func (d *Dataset) Names() []string { return namesOf(d.header.Vars) }

// Arrays returns every listed variable, also those that cannot be read.
func (d *Dataset) Arrays() []*Array {
	arrays := make([]*Array, len(d.header.Vars))
	for i, v := range d.header.Vars {
		arrays[i] = newArray(d, v)
	}
	return arrays
}

// Array returns the whole of a variable, by its name or an alias.
func (d *Dataset) Array(name string) (*Array, error) {
	v, err := d.lookup(name)
	if err != nil {
		return nil, err
	}
	a := newArray(d, v)
	if err := a.Err(); err != nil {
		return nil, err
	}
	return a, nil
}

func (d *Dataset) lookup(name string) (*Variable, error) {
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
