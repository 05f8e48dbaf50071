package hdf5

import (
	"slices"
	"strings"
	"sync"

	"github.com/dtio/dtio/internal/format/h5"
)

// A catalogue gives an object's address a path. HDF5 keeps no such index, so it
// walks the groups breadth first, only as far as the objects asked for lie.
type catalogue struct {
	mu      sync.Mutex
	entries map[h5.Address]catalogueEntry
	pending []h5.Address // objects that may be groups, and have not been listed
	opened  int
}

type catalogueEntry struct {
	parent h5.Address // Undefined for the root
	name   string
}

// pathOf returns the shortest path to an address, with a first slash. It gives
// "" if no link leads there, or none within the first limit objects.
func (f *file) pathOf(at h5.Address, limit int) (string, error) {
	c := &f.catalogue
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		root, err := f.Root()
		if err != nil {
			return "", err
		}
		c.entries, c.pending = map[h5.Address]catalogueEntry{root.Address: {parent: h5.Undefined}}, []h5.Address{root.Address}
	}
	for {
		if _, ok := c.entries[at]; ok {
			return c.spell(at), nil
		}
		if len(c.pending) == 0 || c.opened >= limit {
			return "", nil
		}
		if err := c.advance(f); err != nil {
			return "", err
		}
	}
}

// advance lists the next few pending objects.
func (c *catalogue) advance(f *file) error {
	batch := c.pending[:min(len(c.pending), remoteWorkers)]
	links := make([][]h5.Link, len(batch))
	err := f.each(len(batch), func(i int) error {
		o, err := f.Object(batch[i])
		if err != nil || !o.IsGroup() {
			return unlessFaultOfFile(err)
		}
		l, err := (&place{Object: o, file: f}).listing()
		if err == nil {
			links[i] = l.links
		}
		return unlessFaultOfFile(err)
	})
	if err != nil {
		return err
	}
	for i, group := range batch {
		for _, link := range links[i] {
			if _, seen := c.entries[link.Address]; link.Kind == h5.Hard && !seen {
				c.entries[link.Address], c.pending = catalogueEntry{group, link.Name}, append(c.pending, link.Address)
			}
		}
	}
	c.pending, c.opened = c.pending[len(batch):], c.opened+len(batch)
	return nil
}

func (c *catalogue) spell(at h5.Address) string {
	var names []string
	for entry := c.entries[at]; entry.parent != h5.Undefined; entry = c.entries[entry.parent] {
		names = append(names, entry.name)
	}
	slices.Reverse(names)
	return "/" + strings.Join(names, "/")
}
