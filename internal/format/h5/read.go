package h5

import (
	"context"
	"runtime"
	"sync"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/parallel"
)

func (f *File) beyondEnd(what string, at Address, n int64) error {
	return errkind.Errorf(errkind.ErrTruncated, "the %s needs bytes up to %s but the file ends at %s: it is truncated",
		what, display.Thousands(f.Offset(at)+min(n, Unlimited/4)), display.Thousands(f.Size))
}

// available returns how many bytes the file has from an address on.
func (f *File) available(at Address) int64 { return f.Size - f.Offset(at) }

// within tests that n bytes of a structure can be read.
func (f *File) within(s structure, at Address, n int64) error {
	switch {
	case at == Undefined:
		return malformed("the file is damaged: the %s has no address", s.name)
	case n > f.available(at):
		return f.beyondEnd(s.name, at, n)
	case n > maxStructureBytes:
		return unsupported("the %s at byte %d is over the limit of %s", s.name, f.Offset(at), display.Bytes(maxStructureBytes))
	}
	return nil
}

// headBytes at the start of a file are read at once. They hold most or all of
// the metadata of a file with few objects.
const headBytes = 8 << 10

// inHead returns n bytes from an address if they lie in the file's head, and else nil.
func (f *File) inHead(at Address, n int64) []byte {
	if end := f.Offset(at) + n; end <= int64(len(f.head)) {
		return f.head[end-n : end : end]
	}
	return nil
}

// read returns n bytes of a structure, which the caller may keep but must not change.
func (f *File) read(s structure, at Address, n int64) ([]byte, error) {
	if err := f.within(s, at, n); err != nil {
		return nil, err
	}
	if b := f.inHead(at, n); b != nil {
		return b, nil
	}
	b := make([]byte, n)
	return b, blob.ReadFull(f.Reader, b, f.Offset(at))
}

// readUpTo is read for a structure whose length is not yet known. It returns
// fewer than n bytes where the file ends.
func (f *File) readUpTo(s structure, at Address, n int64) ([]byte, error) {
	return f.read(s, at, f.clip(at, n))
}

// clip returns n, or fewer where the file ends, but at least 1.
func (f *File) clip(at Address, n int64) int64 { return max(min(n, f.available(at)), 1) }

// extend returns the first n bytes of a structure of which b is the beginning.
func (f *File) extend(s structure, at Address, b []byte, n int64) ([]byte, error) {
	if n <= int64(len(b)) {
		return b[:n], nil
	}
	return f.read(s, at, n)
}

// A node is a block of an index that is to be read, and the part of a sorted
// list of keys, from lo up to hi, that it answers.
type node struct {
	at     Address
	size   int64
	lo, hi int
	// detail is what its parent knows of it, such as its count of records.
	detail int64
}

var nodeBuffers = sync.Pool{New: func() any { return new([]byte) }}

// readNodes calls visit with the bytes of each node in turn, which are valid
// only during the call. A remote file is asked for many nodes at once.
func (f *File) readNodes(ctx context.Context, s structure, nodes []node, visit func(n *node, b []byte) error) error {
	for i := range nodes {
		if err := f.within(s, nodes[i].at, nodes[i].size); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if f.remote {
		return f.fetchNodes(ctx, nodes, visit)
	}
	buffer := nodeBuffers.Get().(*[]byte)
	defer nodeBuffers.Put(buffer)
	for i := range nodes {
		n := &nodes[i]
		b := f.inHead(n.at, n.size)
		if b == nil {
			if int64(cap(*buffer)) < n.size {
				*buffer = make([]byte, n.size)
			}
			b = (*buffer)[:n.size]
			if err := blob.ReadFull(f.Reader, b, f.Offset(n.at)); err != nil {
				return err
			}
		}
		if err := visit(n, b); err != nil {
			return err
		}
	}
	return nil
}

// spreads reports whether nodes are worth reading on all cores.
func (f *File) spreads(nodes []node) bool {
	const fewest = 12
	return !f.remote && len(nodes) >= fewest
}

// readNodesAtOnce is readNodes, on all cores if the file spreads the nodes. Their
// visits must then be safe for concurrent use.
func (f *File) readNodesAtOnce(ctx context.Context, s structure, nodes []node, visit func(n *node, b []byte) error) error {
	if !f.spreads(nodes) {
		return f.readNodes(ctx, s, nodes, visit)
	}
	tasks := min(len(nodes), 8*runtime.GOMAXPROCS(0))
	return parallel.Do(ctx, tasks, func(i int) error {
		return f.readNodes(ctx, s, nodes[len(nodes)*i/tasks:len(nodes)*(i+1)/tasks], visit)
	})
}

// fetchNodes is readNodes for a remote file. It keeps the nodes, since the
// next read starts from the same ones.
func (f *File) fetchNodes(ctx context.Context, nodes []node, visit func(n *node, b []byte) error) error {
	for len(nodes) > 0 {
		var blocks [][]byte
		var missing []blob.Range
		for bytes := int64(0); len(blocks) < len(nodes) && bytes < cacheBytes; {
			n := nodes[len(blocks)]
			b := f.inHead(n.at, n.size)
			if b == nil {
				b, _ = f.fetched.get(n.at)
			}
			if int64(len(b)) != n.size {
				b = make([]byte, n.size)
				missing = append(missing, blob.Range{Offset: f.Offset(n.at), Data: b})
			}
			blocks, bytes = append(blocks, b), bytes+n.size
		}
		if err := f.fetch(ctx, missing); err != nil {
			return err
		}
		for i, b := range blocks {
			if err := visit(&nodes[i], b); err != nil {
				return err
			}
		}
		nodes = nodes[len(blocks):]
	}
	return nil
}

func (f *File) fetch(ctx context.Context, ranges []blob.Range) error {
	if len(ranges) == 0 {
		return nil
	}
	if err := blob.ReadRanges(ctx, f.Reader, ranges); err != nil {
		return err
	}
	for _, r := range ranges {
		f.fetched.put(Address(r.Offset-f.base), r.Data, int64(len(r.Data)))
	}
	return nil
}
