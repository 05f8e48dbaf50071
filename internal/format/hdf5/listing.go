package hdf5

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/h5"
	"github.com/dtio/dtio/internal/parallel"
	"github.com/dtio/dtio/internal/value"
)

// A listing is all the links of a group, whose names are UTF-8.
type listing struct {
	links     []h5.Link
	byName    func() map[string]int
	byAddress func() map[h5.Address]int // the first hard link to each object
}

func (p *place) listing() (*listing, error) {
	return p.file.listings.get(p.Address, func() (*listing, error) {
		links, err := p.Links()
		if slices.ContainsFunc(links, hasWildName) {
			return nil, errkind.Errorf(errkind.ErrMalformed, "the group is damaged: a link's name is empty or holds a slash")
		}
		for i := range links {
			links[i].Name = value.UTF8([]byte(links[i].Name))
		}
		return &listing{
			links:     links,
			byName:    indexBy(links, func(l h5.Link) (string, bool) { return l.Name, true }),
			byAddress: indexBy(links, func(l h5.Link) (h5.Address, bool) { return l.Address, l.Kind == h5.Hard }),
		}, err
	})
}

func hasWildName(l h5.Link) bool { return l.Name == "" || strings.Contains(l.Name, "/") }

func indexBy[K comparable](links []h5.Link, keyOf func(h5.Link) (K, bool)) func() map[K]int {
	return sync.OnceValue(func() map[K]int {
		index := make(map[K]int, len(links))
		for i := len(links) - 1; i >= 0; i-- {
			if key, ok := keyOf(links[i]); ok {
				index[key] = i
			}
		}
		return index
	})
}

// link returns a group's link of a name. It lists the group only for a name
// that the file may spell in Latin-1.
func (p *place) link(name string) (h5.Link, bool, error) {
	l, listed := p.file.listings.peek(p.Address)
	if !listed {
		link, found, err := p.Link(name)
		if found || err != nil || isASCII(name) {
			return link, found, err
		}
		l, err = p.listing()
		if err != nil {
			return link, false, err
		}
	}
	i, found := l.byName()[name]
	if !found {
		return h5.Link{}, false, nil
	}
	return l.links[i], true, nil
}

func isASCII(s string) bool {
	for _, r := range s {
		if r >= 0x80 {
			return false
		}
	}
	return true
}

// remoteWorkers objects of a remote file are read at once.
const remoteWorkers = 64

// each calls visit with every number below n until one fails. For a remote
// file many calls run at once, so that their round trips overlap. A local file's
// run on all cores if they are many.
func (f *file) each(n int, visit func(i int) error) error {
	if f.Remote() && n > 1 {
		var group errgroup.Group
		group.SetLimit(remoteWorkers)
		for i := range n {
			group.Go(func() error { return visit(i) })
		}
		return group.Wait()
	}
	const worthCores = 1000
	if n >= worthCores {
		return parallel.Do(context.Background(), n, visit)
	}
	for i := range n {
		if err := visit(i); err != nil {
			return err
		}
	}
	return nil
}

// members returns the objects of a group's hard links, in order. It leaves out
// those that are skipped, and those that are damaged, which spoil nothing else.
func (p *place) members(skipped map[h5.Address]bool) ([]*place, error) {
	l, err := p.listing()
	if err != nil {
		return nil, unlessFaultOfFile(err)
	}
	members := make([]*place, len(l.links))
	err = p.file.each(len(members), func(i int) error {
		if l.links[i].Kind != h5.Hard || skipped[l.links[i].Address] {
			return nil
		}
		var err error
		members[i], err = (&journey{ctx: context.Background()}).follow(p, l.links[i])
		return unlessFaultOfFile(err)
	})
	return slices.DeleteFunc(members, func(m *place) bool { return m == nil }), err
}

func unlessFaultOfFile(err error) error {
	if isFaultOfFile(err) {
		return nil
	}
	return err
}
