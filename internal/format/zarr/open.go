// Package zarr reads Zarr stores of versions 2 and 3 as datasets.
//
// Opening reads only the root's metadata. Package meta parses that of an array
// when it is asked for, and package chunks finds and decodes its chunks.
package zarr

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/meta"
	"github.com/dtio/dtio/internal/model"
)

// rootArray is the name of an array that lies at the root of its store.
const rootArray = "data"

// Open returns the dataset in a store, which must stay open while that is in use.
// The name appears in messages.
func Open(ctx context.Context, name string, store blob.Store) (*model.Dataset, error) {
	h, err := openHierarchy(ctx, store)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// Other nodes are read later, under the dataset's life and not the caller's context.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	t := &tree{hierarchy: h, ctx: lasting, cancel: cancel}
	header := model.Header{Name: name, Format: "zarr", Detail: h.detail(), Notes: h.notes, Coordinates: true}
	if h.root.isArray {
		v, err := t.describe("", rootArray, h.root)
		if err != nil {
			cancel()
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		header.Vars, header.Dims = []*model.Variable{v}, namedDims([]*model.Variable{v})
	} else {
		header.Tree, header.Attrs = t, meta.Attributes(h.root.attrs)
	}
	dataset := model.NewDataset(header)
	dataset.OnClose(t)
	return dataset, nil
}

// detail words the store's variant for a listing.
func (h *hierarchy) detail() string {
	switch {
	case h.version == 0:
		return "without a root group"
	case h.consolidated != nil:
		return fmt.Sprintf("version %d, consolidated", h.version)
	}
	return fmt.Sprintf("version %d", h.version)
}

// checkBareRoot fails unless there are nodes below a root without metadata. Some
// writers put an array deep in a store, and leave out the groups above it.
func (h *hierarchy) checkBareRoot(ctx context.Context) error {
	const documents = "zarr.json, .zgroup or .zarray"
	found, err := h.holdsNodes(ctx, "")
	switch {
	case found:
		return nil
	case err != nil && !errors.Is(err, errors.ErrUnsupported):
		return err
	case blob.IsRemote(h.store):
		return fmt.Errorf("no Zarr store is there: %w", blob.Absent(documents))
	}
	return errkind.Errorf(errkind.ErrUnsupported, "is a directory, and no Zarr store: it has no %s "+
		"(a copy may have left out the files whose names start with a dot)", documents)
}

// IsStore reports whether a store has the metadata of a group or an array at its root.
func IsStore(ctx context.Context, store blob.Store) (bool, error) {
	var failure error
	for _, name := range []string{meta.NodeV3, meta.GroupV2, meta.ArrayV2} {
		data, err := store.Get(ctx, name, nil, maxDocument)
		if !(probe{err: err}).isAbsent() {
			failure = cmp.Or(failure, err)
		}
		if document, err := parse(name, data); err == nil && !document.Get("zarr_format").IsNull() {
			return true, nil
		}
	}
	return false, failure
}

// IsDocument reports whether a file's name is that of a node's metadata.
func IsDocument(name string) bool {
	return name == meta.NodeV3 || name == meta.ArrayV2 || name == meta.GroupV2 || name == meta.ConsolidatedV2
}
