package zarr

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// members returns the names of the arrays and the groups in a group. The error
// is an [errors.ErrUnsupported] if the store has no listings.
func (h *hierarchy) members(ctx context.Context, at string) (arrays, groups []string, err error) {
	names, err := h.folders(ctx, at)
	if err != nil {
		return nil, nil, err
	}
	nodes := make([]*node, len(names))
	err = blob.Each(ctx, h.store, len(names), func(running context.Context, i int) error {
		// Others may wait for the same node, so its context must outlast this listing.
		n, err := h.groupNode(ctx, path.Join(at, names[i]))
		// What cannot be read is listed as an array, and spoils only itself.
		if err != nil {
			n = &node{isArray: true}
		}
		nodes[i] = n
		return running.Err()
	})
	for i, n := range nodes {
		switch {
		case n == nil:
		case n.isArray:
			arrays = append(arrays, names[i])
		default:
			groups = append(groups, names[i])
		}
	}
	return arrays, groups, err
}

// groupNode is node, but where the root has no metadata, any folder above a node
// is a group.
func (h *hierarchy) groupNode(ctx context.Context, at string) (*node, error) {
	n, err := h.node(ctx, at)
	if n != nil || err != nil || h.version != 0 || !isPath(at) {
		return n, err
	}
	found, err := h.holdsNodes(ctx, at)
	if !found {
		return nil, err
	}
	return &node{}, nil
}

// holdsNodes looks for a node in the first few folders below a path. The bound
// keeps it quick in a folder that is no store.
func (h *hierarchy) holdsNodes(ctx context.Context, at string) (bool, error) {
	mostFolders := 64
	if blob.IsRemote(h.store) {
		mostFolders = 8
	}
	queue := []string{at}
	for next := 0; next < len(queue); next++ {
		names, err := h.folders(ctx, queue[next])
		if err != nil && next == 0 && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		for _, name := range names[:min(len(names), mostFolders-len(queue))] {
			folder := path.Join(queue[next], name)
			if n, _ := h.node(ctx, folder); n != nil {
				return true, nil
			}
			queue = append(queue, folder)
		}
	}
	return false, ctx.Err()
}

// folders returns the names in a group that may be nodes.
func (h *hierarchy) folders(ctx context.Context, at string) ([]string, error) {
	if h.consolidated != nil {
		return h.consolidated.members[at], nil
	}
	names, err := h.store.List(ctx, prefixOf(at))
	if h.isForbidden(probe{err: err}) {
		return nil, errkind.Errorf(errors.ErrUnsupported, "%w", err)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, "/") })
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	slices.Sort(names)
	return names, err
}
