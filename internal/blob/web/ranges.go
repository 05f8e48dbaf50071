package web

import (
	"cmp"
	"context"
	"io/fs"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/blob"
)

const (
	// maxGap bytes between two ranges are fetched and dropped, to save a request.
	// A larger gap would fetch a whole file of records for one point's series.
	maxGap = 64 << 10
	// A call's bytes are shared among so many connections, in requests of
	// minRequest to maxRequest bytes.
	connections            = 32
	minRequest, maxRequest = 256 << 10, 8 << 20
	// A read of up to maxLoneRead bytes, with no other under way, goes through the
	// cache. It is a coordinate or a node of an index, and the next is often beside it.
	maxLoneRead = 16 << 10
)

// ReadRanges implements [blob.RangeReader]. Bytes go straight to their ranges,
// so it takes no memory for them.
func (o *object) ReadRanges(ctx context.Context, ranges []blob.Range) error {
	if err := cmp.Or(context.Cause(ctx), context.Cause(o.store.life)); err != nil {
		return err
	}
	v, _ := o.state()
	missing := make([]blob.Range, 0, len(ranges))
	for _, r := range ranges {
		switch {
		case len(r.Data) == 0:
			continue
		case r.Offset < 0 || r.Offset > math.MaxInt64-int64(len(r.Data)):
			return o.named(fs.ErrInvalid)
		case v != nil && endOf(r) > v.size:
			return o.named(beyondEnd(endOf(r), v.size))
		}
		if rest := o.store.client.cache.take(o, r); len(rest.Data) > 0 {
			missing = append(missing, rest)
		}
	}
	isAlone := o.store.reads.Add(1) == 1
	defer o.store.reads.Add(-1)
	if isAlone && v != nil && len(missing) == 1 && len(missing[0].Data) <= maxLoneRead && o.Remote() {
		r := missing[0]
		return o.named(copyBlocks(ctx, r.Data, r.Offset, o.store.client.cache.claim(o, r.Offset, endOf(r), v.size)))
	}
	parts, repeats := separate(missing)
	if err := o.fillAll(ctx, planRequests(parts)); err != nil {
		return o.named(err)
	}
	for _, r := range repeats {
		copy(r.to, r.from)
	}
	return nil
}

func (o *object) fillAll(ctx context.Context, requests [][]blob.Range) error {
	if len(requests) == 1 {
		return o.fill(ctx, requests[0])
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxInFlight)
	for _, parts := range requests {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return o.fill(ctx, parts)
		})
	}
	return group.Wait()
}

// A repeat is bytes that two ranges want, and that are fetched for the first.
type repeat struct{ to, from []byte }

// separate sorts ranges and takes their overlaps off. The repeats must be copied in order.
func separate(ranges []blob.Range) (parts []blob.Range, repeats []repeat) {
	slices.SortFunc(ranges, func(a, b blob.Range) int { return cmp.Compare(a.Offset, b.Offset) })
	var furthest blob.Range
	parts = ranges[:0]
	for _, r := range ranges {
		shared := max(min(endOf(furthest), endOf(r))-r.Offset, 0)
		if shared > 0 {
			repeats = append(repeats, repeat{r.Data[:shared], furthest.Data[r.Offset-furthest.Offset:]})
		}
		if shared < int64(len(r.Data)) {
			parts = append(parts, blob.Range{Offset: r.Offset + shared, Data: r.Data[shared:]})
			furthest = r
		}
	}
	return parts, repeats
}

// planRequests joins parts that are near and cuts those that are long. It
// returns the parts of each request.
func planRequests(parts []blob.Range) (requests [][]blob.Range) {
	var total int64
	for i, part := range parts {
		total += int64(len(part.Data))
		if i > 0 && part.Offset-endOf(parts[i-1]) <= maxGap {
			total += part.Offset - endOf(parts[i-1])
		}
	}
	count := min(max(total/minRequest, 1), connections)
	limit := min((total+count-1)/count, maxRequest)

	var request []blob.Range
	for _, part := range parts {
		for len(part.Data) > 0 {
			if len(request) > 0 && (part.Offset-endOf(request[len(request)-1]) > maxGap || part.Offset-request[0].Offset >= limit) {
				requests, request = append(requests, request), nil
			}
			n := limit
			if len(request) > 0 {
				n -= part.Offset - request[0].Offset
			}
			n = min(n, int64(len(part.Data)))
			request = append(request, blob.Range{Offset: part.Offset, Data: part.Data[:n]})
			part = blob.Range{Offset: part.Offset + n, Data: part.Data[n:]}
		}
	}
	if len(request) > 0 {
		requests = append(requests, request)
	}
	return requests
}
