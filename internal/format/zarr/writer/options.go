package writer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/gridded"
)

// Whole is the length of a chunk or a shard that spans its dimension.
const Whole = -1

// Options say how a store is laid out. The zero value has the defaults.
type Options struct {
	Version int // 2 or 3
	// Chunks and Shards give lengths by the names of dimensions. One that they
	// leave out is [Whole].
	Chunks, Shards map[string]int64
	Compression    string // blosc, zstd, gzip or none
	// Progress, if not nil, receives the fraction that is done, one call at a time.
	Progress func(fraction float64)
	// Budget, if not nil, receives the bytes that buffers may take, before any is taken.
	Budget func(bytes int64)
}

func (o Options) version() int { return cmp.Or(o.Version, 3) }

func invalid(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrSelection, format, args...)
}

// Check returns what is wrong with the options, whatever is to be written.
func (o Options) Check() error {
	switch {
	case o.version() != 2 && o.version() != 3:
		return invalid("Zarr's versions are 2 and 3, not %d", o.Version)
	case o.version() == 2 && len(o.Shards) > 0:
		return invalid("Zarr version 2 has no shards: they need version 3")
	}
	for _, lengths := range []map[string]int64{o.Chunks, o.Shards} {
		for _, name := range slices.Sorted(maps.Keys(lengths)) {
			if n := lengths[name]; n < 1 && n != Whole {
				return invalid("chunks and shards cannot have the length %d along %q: a length is at least 1, or -1 for the whole", n, name)
			}
		}
	}
	_, err := newCodec(o.Compression, 1)
	return err
}

// checkNames fails if the options name a dimension along which nothing can be cut.
func (o Options) checkNames(plan *gridded.Plan) error {
	var known []string
	for _, v := range plan.Vars {
		for _, d := range v.Dims[:len(v.Array.Dims())] {
			if !slices.Contains(known, d.Name) {
				known = append(known, d.Name)
			}
		}
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(o.Chunks)), slices.Sorted(maps.Keys(o.Shards))) {
		if !slices.Contains(known, name) {
			return invalid("there is no dimension %q to cut into chunks or shards; the selection has %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return nil
}
