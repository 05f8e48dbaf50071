package writer

import (
	"math"
	"slices"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/display"
	"github.com/dtio/dtio/internal/format/zarr/chunks"
)

const (
	// usualChunk bounds the bytes of a chunk that nobody chose.
	usualChunk = 4 << 20
	// manyFiles is the count of chunks above which they go in shards unasked. Such
	// shards are about fewFiles, but each of leastShard to mostShard bytes before
	// compression, and of at most mostInShard chunks.
	manyFiles   = 4096
	fewFiles    = 512
	leastShard  = 32 << 20
	mostShard   = 1 << 30
	mostInShard = 1 << 14
)

func ceilDiv(n, by int64) int64 { return n/by + min(n%by, 1) }

// product is the greatest int64 if it overflows.
func product(first int64, rest []int64) int64 {
	n, _ := checked.Product(append([]int64{first}, rest...)...)
	return n
}

// clipped returns a shape that is no longer than the array's, and nowhere 0.
func (a *array) clipped(shape []int64) []int64 {
	inside := make([]int64, len(shape))
	for dim, n := range shape {
		inside[dim] = max(min(n, a.shape[dim]), 1)
	}
	return inside
}

// byName returns the shape that lengths give by the names of dimensions.
func (a *array) byName(lengths map[string]int64) []int64 {
	shape := slices.Clone(a.shape)
	for dim, name := range a.dims {
		if n := lengths[name]; n > 0 {
			shape[dim] = n
		}
	}
	return a.clipped(shape)
}

// usualChunks halves the longest side until a chunk is small enough, which makes
// maps and series about equally cheap to read.
func (a *array) usualChunks(within []int64, most int64) []int64 {
	chunk := a.clipped(within)
	for len(chunk) > 0 && product(a.typ.Size, chunk) > min(most, usualChunk) && slices.Max(chunk) > 1 {
		dim := slices.Index(chunk, slices.Max(chunk))
		chunk[dim] = ceilDiv(chunk[dim], 2)
	}
	return chunk
}

// chooseShapes sets the chunks and shards. A chunk that nobody chose has at most so many bytes.
func (a *array) chooseShapes(o Options, from *source, most int64) error {
	fits := func(shape []int64) bool { return product(a.typ.Size, shape) <= most }
	isValue := !from.v.IsCoordinate
	a.chunk = a.usualChunks(a.byName(o.Shards), most)
	switch asked, input := a.byName(o.Chunks), a.clipped(from.chunk); {
	case len(o.Chunks) > 0 && (isValue || len(a.shape) > 1 && fits(asked)):
		a.chunk = asked
	// Readers fetch the whole of a coordinate, so it is best in few pieces.
	case !isValue:
		a.chunk = a.usualChunks(a.shape, most)
	case from.chunk != nil && fits(input):
		copy(a.chunk, input)
	}
	copy(a.chunk[from.rank:], a.clipped(a.shape)[from.rank:])
	switch {
	case a.version == 2 || len(a.shape) == 0:
		return nil
	case len(o.Shards) > 0 && isValue:
		return a.useShards(a.byName(o.Shards), len(o.Chunks) > 0)
	}
	a.shard = a.usualShards()
	return nil
}

// useShards takes the shards that were asked for. Chunks that were not asked for
// are made to divide them.
func (a *array) useShards(shard []int64, chunksGiven bool) error {
	counts := make([]int64, len(shard))
	for dim, n := range shard {
		switch chunk := a.chunk[dim]; {
		case n >= a.shape[dim]:
			shard[dim] = ceilDiv(n, chunk) * chunk
		case n%chunk == 0:
		case chunksGiven:
			return invalid("along %q its shards of %d are no multiple of its chunks of %d", a.dims[dim], n, chunk)
		default:
			a.chunk[dim] = nearDivisor(n, chunk)
		}
		counts[dim] = shard[dim] / a.chunk[dim]
	}
	if n := product(1, counts); n > chunks.MaxEntries {
		return invalid("its shards would have %s chunks each, more than the limit of %s",
			display.Thousands(n), display.Thousands(chunks.MaxEntries))
	}
	a.shard = shard
	return nil
}

// nearDivisor returns the divisor of n that is the fewest times more or less than near.
func nearDivisor(n, near int64) int64 {
	ratio := func(divisor int64) float64 { return math.Abs(math.Log(float64(divisor) / float64(near))) }
	best := int64(1)
	// A chunk of a few MB may grow a little, but not without bound.
	for divisor := range min(n, 2*near) + 1 {
		if divisor > 0 && n%divisor == 0 && ratio(divisor) < ratio(best) {
			best = divisor
		}
	}
	return best
}

// usualShards returns nil unless the chunks are very many. Shards grow along the
// last dimensions first, so that few are open at a time while they are written.
func (a *array) usualShards() []int64 {
	counts := make([]int64, len(a.shape))
	for dim, n := range a.shape {
		counts[dim] = ceilDiv(n, a.chunk[dim])
	}
	total, bytes := product(1, counts), product(a.typ.Size, a.chunk)
	room := min(max(total/fewFiles, leastShard/bytes), mostShard/bytes, mostInShard)
	if total <= manyFiles || room < 2 {
		return nil
	}
	shard := make([]int64, len(counts))
	for dim, count := range slices.Backward(counts) {
		n := ceilDiv(count, ceilDiv(count, room)) // shards of about equal lengths
		shard[dim], room = n*a.chunk[dim], room/n
	}
	return shard
}
