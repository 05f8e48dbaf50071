package storage

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/parallel"
)

const (
	// A local call costs as much as copying localGap bytes, so a shorter gap
	// between chunks is read rather than skipped.
	localGap = 4 << 10
	// localFetch bytes, packed and decoded, stay in the L2 cache.
	localFetch = 192 << 10
	// Decoding less than minParallel bytes takes no longer than waking a thread.
	minParallel = 32 << 10

	remoteGap   = 64 << 10
	remoteFetch = 1 << 20
	// maxRequests are in flight at once.
	maxRequests = 64

	// maxPlainSpan bytes of a plain chunk are read whole. More go through a view,
	// which skips what is not wanted.
	maxPlainSpan = 1 << 20
)

// A wanted chunk is one of those in hand, with the bytes to fetch for it.
type wanted struct {
	span
	ref  int
	view bool // it is plain, and read through a view
	// followers is how many of the next chunks in hand form a train with this one.
	followers int
}

// A fetch is one call for bytes, and the chunks that lie in them. It may also
// be chunks that need no call.
type fetch struct {
	span
	chunks []wanted
	object *sharedObject // nil unless the bytes are a part of a local store's object
}

// planFetches finds the bytes that each located chunk needs, and merges neighbours.
func (r *chunkedRead) planFetches() ([]fetch, error) {
	w := workers.Get().(*worker)
	defer w.release()
	gap, most := int64(localGap), max(min(localFetch, r.bytes*int64(len(r.refs))/int64(4*runtime.GOMAXPROCS(0))), minParallel/2)
	if r.remote {
		gap, most = remoteGap, remoteFetch
	}
	r.wanted = r.wanted[:0]
	for i := 0; i < len(r.refs); i++ {
		one, err := r.want(w, i)
		if err != nil {
			return nil, r.named(&r.refs[i], err)
		}
		r.couple(&one, gap, most)
		r.wanted, i = append(r.wanted, one), i+one.followers
	}
	all := r.wanted
	slices.SortFunc(all, func(a, b wanted) int {
		return cmp.Or(strings.Compare(r.refs[a.ref].Key, r.refs[b.ref].Key), cmp.Compare(a.lo, b.lo), a.ref-b.ref)
	})
	r.fetches = r.fetches[:0]
	for len(all) > 0 {
		f, n, chunks := fetch{span: all[0].span}, 1, 1+all[0].followers
		for ; n < len(all) && r.joins(all[0], all[n], f.hi+gap); n++ {
			merged := f.union(all[n].span)
			chunks += 1 + all[n].followers
			if merged.len() > most || !r.remote && int64(chunks)*r.bytes > most {
				break
			}
			f.span = merged
		}
		f.chunks, all = all[:n], all[n:]
		r.fetches = append(r.fetches, f)
	}
	return r.fetches, nil
}

// joins reports whether next may be fetched with first, if it starts by limit.
func (r *chunkedRead) joins(first, next wanted, limit int64) bool {
	a, b := &r.refs[first.ref], &r.refs[next.ref]
	if a.Absent || b.Absent {
		return a.Absent && b.Absent
	}
	return first.len() > 0 && next.len() > 0 && a.Key == b.Key && next.lo <= limit
}

func (r *chunkedRead) want(w *worker, i int) (wanted, error) {
	ref := &r.refs[i]
	switch {
	case ref.Absent:
		return wanted{ref: i}, nil
	case ref.Length != Whole && (ref.Offset < 0 || ref.Length < 0 || ref.Offset+ref.Length < 0):
		return wanted{}, errkind.Errorf(errkind.ErrMalformed, "%d bytes at offset %d are no place in a file", ref.Length, ref.Offset)
	case !ref.Plain && ref.Length > r.maxPacked():
		return wanted{}, errkind.Errorf(errkind.ErrMalformed, "it is said to take %s bytes, far more than the %s that it decodes to",
			display.Thousands(ref.Length), display.Thousands(r.bytes))
	case !ref.Plain:
		return wanted{span: span{ref.Offset, ref.Offset + max(ref.Length, 0)}, ref: i}, r.checkDecodable()
	case ref.Length == Whole:
		return wanted{ref: i, view: r.bytes > maxPlainSpan}, nil
	}
	w.locate(r, ref)
	if ref.Length != w.bytes {
		return wanted{}, wrongSize(ref.Length, w.bytes)
	}
	used := w.used(r, i)
	if used.len() > maxPlainSpan {
		return wanted{ref: i, view: true}, nil
	}
	return wanted{span: span{ref.Offset + used.lo, ref.Offset + used.hi}, ref: i}, nil
}

// maxPacked is more than any codec makes of one chunk.
func (r *chunkedRead) maxPacked() int64 {
	if r.ItemBytes > 0 {
		return r.bytes + MaxItemBytes
	}
	return 16*r.bytes + 1<<20
}

func wrongSize(got, want int64) error {
	return errkind.Errorf(errkind.ErrMalformed, "it holds %s bytes, but its shape needs %s", display.Thousands(got), display.Thousands(want))
}

// run carries out the fetches: on all cores, and over a network many at once.
func (r *chunkedRead) run(ctx context.Context, fetches []fetch) error {
	// A worker holds a packed chunk, the decoded one, and a stage between them.
	decoders := int(max(min(r.Resources.Memory()/(3*r.bytes), int64(runtime.GOMAXPROCS(0))), 1))
	if r.remote && len(fetches) > 1 {
		return r.runRemote(ctx, fetches, decoders)
	}
	if !r.remote {
		closeAll := r.shareObjects(fetches)
		defer closeAll()
	}
	if r.bytes*int64(len(r.refs)) < minParallel {
		decoders = 1
	}
	return parallel.DoAtMost(ctx, len(fetches), decoders, func(i int) error {
		w := workers.Get().(*worker)
		defer w.release()
		packed, err := r.fetch(ctx, &fetches[i], &w.packed)
		if err != nil {
			return err
		}
		return w.finish(ctx, r, &fetches[i], packed)
	})
}

func (r *chunkedRead) runRemote(ctx context.Context, fetches []fetch, decoders int) error {
	room := r.Resources.Memory() / 4
	inFlight, cores := semaphore.NewWeighted(room), semaphore.NewWeighted(int64(decoders))
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(maxRequests)
	for i := range fetches {
		f := &fetches[i]
		weight := f.len()
		if ref := &r.refs[f.chunks[0].ref]; weight == 0 && !ref.Absent {
			weight = r.bytes / 2 // the length is not known yet
		}
		weight = min(weight, room)
		if inFlight.Acquire(inner, weight) != nil {
			break
		}
		group.Go(func() error {
			defer inFlight.Release(weight)
			packed, err := r.fetch(inner, f, new([]byte))
			if err != nil {
				return err
			}
			if f.len() > 0 || packed != nil { // other chunks wait for requests of their own
				if err := cores.Acquire(inner, 1); err != nil {
					return err
				}
				defer cores.Release(1)
			}
			w := workers.Get().(*worker)
			defer w.release()
			return w.finish(inner, r, f, packed)
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
