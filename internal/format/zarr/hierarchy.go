package zarr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/format/zarr/meta"
)

// maxDocument bounds a document of metadata, consolidated or not.
const maxDocument = 256 << 20

// A hierarchy finds the nodes of a store by their paths, of which the root's is "".
// It reads each document once, and only when it is asked for. It is safe for
// concurrent use.
type hierarchy struct {
	store blob.Store
	// version is the root's, or 0 if the root has no metadata of its own.
	version int
	// consolidated is nil unless the root lists every node.
	consolidated *consolidated
	notes        []string

	root  *node
	nodes memo[*node]
}

// A probe is the answer to the request for a document that may not exist.
type probe struct {
	data []byte
	err  error
}

func (p probe) isAbsent() bool { return errors.Is(p.err, fs.ErrNotExist) }

// prober returns a function that gets one of the named documents in a folder. A
// remote store is asked for all at once, and a local one only for those needed.
func (h *hierarchy) prober(ctx context.Context, folder string, names ...string) func(name string) probe {
	get := func(name string) probe {
		data, err := h.store.Get(ctx, path.Join(folder, name), nil, maxDocument)
		return probe{data, err}
	}
	if !blob.IsRemote(h.store) {
		return get
	}
	// No answer is waited for unless it is needed, so each has room to arrive in.
	answers := map[string]chan probe{}
	for _, name := range names {
		answer := make(chan probe, 1)
		answers[name] = answer
		go func() { answer <- get(name) }()
	}
	return func(name string) probe { return <-answers[name] }
}

// isForbidden reports whether a probe may have failed only because the key is
// absent: without the right to list a bucket, S3 answers so.
func (h *hierarchy) isForbidden(p probe) bool {
	return errors.Is(p.err, fs.ErrPermission) && blob.IsRemote(h.store)
}

// openHierarchy reads the root's metadata.
func openHierarchy(ctx context.Context, store blob.Store) (*hierarchy, error) {
	h := &hierarchy{store: store}
	root, err := h.load(ctx, "", []string{meta.NodeV3, meta.ConsolidatedV2, meta.ArrayV2, meta.GroupV2, meta.AttrsV2})
	switch {
	case err != nil:
		return nil, err
	case root == nil:
		h.root = &node{}
		return h, h.checkBareRoot(ctx)
	case root.err != nil:
		return nil, root.err
	}
	h.root, h.version = root, root.version
	if root.version == 3 && !root.isArray {
		h.consolidated = consolidateV3(root.document.Get("consolidated_metadata").Get("metadata"))
	}
	return h, nil
}

// node returns the node at a path, or nil if there is none.
func (h *hierarchy) node(ctx context.Context, at string) (*node, error) {
	if at == "" {
		return h.root, nil
	}
	return h.nodes.get(at, func() (*node, error) { return h.find(ctx, at) })
}

func (h *hierarchy) find(ctx context.Context, at string) (*node, error) {
	switch {
	case !isPath(at):
		return nil, nil
	case h.consolidated != nil:
		return h.consolidated.node(at), nil
	case h.version == 3:
		return h.load(ctx, at, []string{meta.NodeV3})
	case h.version == 2:
		return h.load(ctx, at, []string{meta.ArrayV2, meta.GroupV2, meta.AttrsV2})
	}
	return h.load(ctx, at, []string{meta.NodeV3, meta.ArrayV2, meta.GroupV2, meta.AttrsV2})
}

// isPath reports whether a name stays inside the store.
func isPath(at string) bool { return at != "." && blob.CheckKey(at) == nil }

// load returns the node that the first of the named documents describes. If there
// is none, a server's refusal to say so is an error.
func (h *hierarchy) load(ctx context.Context, at string, names []string) (*node, error) {
	get := h.prober(ctx, at, names...)
	var forbidden error
	for _, name := range names {
		if name == meta.AttrsV2 {
			continue
		}
		switch p := get(name); {
		case p.isAbsent():
		case h.isForbidden(p):
			forbidden = cmp.Or(forbidden, p.err)
		case p.err != nil:
			return nil, p.err
		case name == meta.NodeV3:
			return nodeV3(parse(path.Join(at, name), p.data)), nil
		case name == meta.ConsolidatedV2:
			if root := h.useConsolidatedV2(p.data); root != nil {
				return root, nil
			}
		default:
			return h.nodeV2(at, name, p.data, get(meta.AttrsV2))
		}
	}
	return nil, forbidden
}

// useConsolidatedV2 returns the root that a .zmetadata describes. Every node has
// documents of its own too, so a damaged one only costs time.
func (h *hierarchy) useConsolidatedV2(data []byte) *node {
	document, err := parse(meta.ConsolidatedV2, data)
	if err == nil && (document.Get("zarr_consolidated_format") != "1" || !document.Get("metadata").IsObject()) {
		err = fmt.Errorf("%s: its format is unknown", meta.ConsolidatedV2)
	}
	if err != nil {
		h.notes = append(h.notes, fmt.Sprintf("%v; so each array's own metadata is read", err))
		return nil
	}
	h.consolidated = consolidateV2(document.Get("metadata"))
	if root := h.consolidated.node(""); root != nil {
		return root
	}
	return &node{version: 2}
}

// prefixOf returns what the keys under a path start with.
func prefixOf(at string) string {
	if at == "" {
		return ""
	}
	return at + "/"
}
