package zarr

import (
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// maxDepth bounds the groups above a node that consolidated metadata lists.
const maxDepth = 64

// consolidated is the root's copy of every node's documents, still as text.
type consolidated struct {
	documents map[string]pyjson.Value // by the key that each has in the store
	members   map[string][]string     // by the path of their group, sorted
	listed    map[string]bool
}

func newConsolidated() *consolidated {
	return &consolidated{documents: map[string]pyjson.Value{}, members: map[string][]string{}, listed: map[string]bool{}}
}

// consolidateV2 reads the object whose members are the keys of documents.
func consolidateV2(list pyjson.Value) *consolidated {
	c := newConsolidated()
	for key, document := range list.Members() {
		at, name := split(key)
		c.add(at, name, document)
	}
	return c.sorted()
}

// consolidateV3 reads the object whose members are the paths of nodes. It
// returns nil if there are none, since zarr-python also marks so a group whose
// members another group lists.
func consolidateV3(list pyjson.Value) *consolidated {
	c := newConsolidated()
	for at, document := range list.Members() {
		c.add(at, meta.NodeV3, document)
	}
	if len(c.documents) == 0 {
		return nil
	}
	return c.sorted()
}

// add leaves out a path that would lead outside the store.
func (c *consolidated) add(at, name string, document pyjson.Value) {
	at = strings.TrimPrefix(at, "/")
	if at != "" && !isPath(at) || strings.Count(at, "/") > maxDepth {
		return
	}
	c.documents[prefixOf(at)+name] = document
	for at != "" && !c.listed[at] && name != meta.AttrsV2 {
		c.listed[at] = true
		group, member := split(at)
		c.members[group] = append(c.members[group], member)
		at = group
	}
}

func (c *consolidated) sorted() *consolidated {
	for _, names := range c.members {
		slices.Sort(names)
	}
	return c
}

// node returns the node at a path, or nil.
func (c *consolidated) node(at string) *node {
	prefix := prefixOf(at)
	if document, ok := c.documents[prefix+meta.NodeV3]; ok {
		return nodeV3(document, nil)
	}
	document, isArray := c.documents[prefix+meta.ArrayV2]
	_, isGroup := c.documents[prefix+meta.GroupV2]
	if !isArray && !isGroup && c.members[at] == nil {
		return nil
	}
	return &node{version: 2, isArray: isArray, document: document, attrs: c.documents[prefix+meta.AttrsV2]}
}
