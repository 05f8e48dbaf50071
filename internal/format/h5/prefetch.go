package h5

import "golang.org/x/sync/errgroup"

// The reader of a remote file keeps the blocks that it has fetched. These
// functions touch what is about to be needed, so that its round trips overlap.
// They ignore failures, which the real reads will meet and report.

const (
	// smallHeapRows hold some hundreds of links or attributes, in 16 blocks.
	smallHeapRows = 4
	prefetchers   = 64
)

// prefetchDense fetches a small heap while the tree that indexes it is being searched.
func (f *File) prefetchDense(form *denseForm, heapAt, treeAt Address) {
	go func() { // the heap has often grown beside the tree's root
		if tree, err := f.btree2(treeAt, form.record, form.recordSize); err == nil {
			_, _ = f.read(treeLeaf, tree.root, 1)
		}
	}()
	go func() {
		heap, err := f.fractalHeap(heapAt)
		if err != nil || heap.rootRows > smallHeapRows || heap.width*smallHeapRows > prefetchers {
			return
		}
		offset := int64(0)
		for row := range max(heap.rootRows, 1) {
			for range heap.width {
				go func(at int64) { _, _ = heap.managed(at, 0) }(offset)
				offset += heap.startSize << max(row-1, 0)
			}
		}
	}()
}

// prefetchObjects fetches the blocks that hold the objects of records, which are in the heap's order.
func (h *fractalHeap) prefetchObjects(form *denseForm, records [][]byte) {
	// More would push each other out of the reader's cache.
	const most = 4096
	if h.rootRows <= smallHeapRows {
		return
	}
	var group errgroup.Group
	share := (min(len(records), most) + prefetchers - 1) / prefetchers
	for first := 0; first < min(len(records), most); first += share {
		group.Go(func() error {
			for _, record := range records[first:min(first+share, len(records))] {
				if _, err := h.object(record[form.idAt:][:form.idSize]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	_ = group.Wait()
}
