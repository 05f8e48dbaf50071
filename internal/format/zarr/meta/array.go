// Package meta parses the metadata of Zarr arrays, versions 2 and 3, into one
// description. It does no I/O.
package meta

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr/pyjson"
)

// The names of the documents that describe a node.
const (
	NodeV3         = "zarr.json"
	ArrayV2        = ".zarray"
	GroupV2        = ".zgroup"
	AttrsV2        = ".zattrs"
	ConsolidatedV2 = ".zmetadata"
)

const (
	maxRank = 64
	// maxCodecs bounds a list of codecs, and maxNesting shards within shards and
	// records within records.
	maxCodecs  = 32
	maxNesting = 16
)

// An Array is what the metadata says of an array.
type Array struct {
	Version int
	Shape   []int64
	// Chunk is the shape of what lies under one key: a chunk, or a shard.
	Chunk []int64
	Type  *Type
	// Fill is one element as a chunk holds it, or the bytes of a string whose
	// length varies. It is nil for a fill value of null.
	Fill     []byte
	Keys     Keys
	Pipeline Pipeline
	// DimNames is nil if the array names no dimensions. A name may be empty.
	DimNames []string
	// Attrs is the object of attributes.
	Attrs pyjson.Value
}

// Keys says how a chunk's position becomes its key.
type Keys struct {
	// Prefixed puts "c" before the numbers, as version 3 does by default.
	Prefixed  bool
	Separator byte
	// Unstated says that the metadata leaves the separator open, as that of
	// nested stores did before the field for it existed.
	Unstated bool
}

// Append appends the key of the chunk at cell.
func (k Keys) Append(key []byte, cell []int64) []byte {
	switch {
	case k.Prefixed:
		key = append(key, 'c')
	case len(cell) == 0:
		key = append(key, '0')
	}
	for i, n := range cell {
		if i > 0 || k.Prefixed {
			key = append(key, k.Separator)
		}
		key = strconv.AppendInt(key, n, 10)
	}
	return key
}

func malformed(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMalformed, format, args...)
}

func unsupported(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrUnsupported, format, args...)
}

// CheckVersion fails unless a document's zarr_format is the given one.
func CheckVersion(format pyjson.Value, version int64) error {
	if n, ok := format.Int(); ok && n == version {
		return nil
	}
	if text, _ := format.Text(); strings.Contains(text, "://") { // the draft named its specification by a URL
		return unsupported("its zarr_format is %v: that is a draft of version 3, which was abandoned", format)
	}
	return unsupported("its zarr_format is %v, where version %d is expected", format, version)
}

func parseShape(v pyjson.Value) ([]int64, error) {
	shape, ok := v.Ints()
	switch {
	case !ok:
		return nil, malformed("its shape is %v, not a list of integers", v)
	case len(shape) > maxRank:
		return nil, unsupported("its shape has %d dimensions, more than the limit of %d", len(shape), maxRank)
	case slices.ContainsFunc(shape, func(n int64) bool { return n < 0 }):
		return nil, malformed("its shape %v has a negative length", v)
	}
	return shape, nil
}

// parseChunkShape reads the shape of the chunks that cut a box. Writers give a
// dimension of length 0 chunks of length 0, which then become 1.
func parseChunkShape(v pyjson.Value, box []int64) ([]int64, error) {
	chunk, ok := v.Ints()
	switch {
	case !ok:
		return nil, malformed("its chunk shape is %v, not a list of integers", v)
	case len(chunk) != len(box):
		return nil, malformed("its chunk shape %v has %d dimensions, but the array has %d", v, len(chunk), len(box))
	}
	for i, n := range chunk {
		if n < 0 || n == 0 && box[i] > 0 {
			return nil, malformed("its chunk shape %v has a length below 1", v)
		}
		chunk[i] = max(n, 1)
		if _, fits := checked.Add(box[i], chunk[i]); !fits {
			return nil, malformed("its last chunk ends beyond what 64 bits can count")
		}
	}
	return chunk, nil
}

// checkSize makes sure that later arithmetic on a chunk's bytes cannot overflow.
func (a *Array) checkSize() error {
	const most = 1 << 56
	if size, _ := checked.Product(append([]int64{max(a.Type.Size, 1)}, a.Chunk...)...); size > most {
		return malformed("its chunks of shape %v are larger than any file", a.Chunk)
	}
	return nil
}

// dimNamesOf reads the attributes by which xarray and NCZarr name dimensions.
func dimNamesOf(attrs pyjson.Value, rank int) []string {
	members := attrs.Object()
	if names := parseDimNames(members["_ARRAY_DIMENSIONS"], rank); names != nil {
		return names
	}
	return dimReferences(members["_nczarr_array"], rank)
}

// parseDimNames returns nil unless v has a name or a null for every dimension.
func parseDimNames(v pyjson.Value, rank int) []string {
	items := v.Items()
	if !v.IsList() || len(items) != rank {
		return nil
	}
	names := make([]string, rank)
	for i, item := range items {
		var isText bool
		names[i], isText = item.Text()
		if !isText && !item.IsNull() {
			return nil
		}
	}
	return names
}
