// Package h5 parses the structures of an HDF5 file, after "HDF5 File Format
// Specification Version 4.0", whose sections the comments cite. It says where
// values lie and what type they have, and reads none of them.
//
// Nothing is parsed before it is wanted. Every type is safe for concurrent use,
// and no lock is held during a read.
package h5

import "github.com/dtio/dtio/internal/errkind"

// The limits on what a file may declare. Each is tested before memory is taken.
const (
	// MaxRank is HDF5's own limit on a dataspace's dimensions.
	MaxRank = 32
	// MaxChunkBytes bounds one chunk, before and after its filters.
	MaxChunkBytes = 1<<31 - 1
	// maxStructureBytes bounds one heap, one node, and all of an object's header.
	maxStructureBytes = 1 << 30
	// maxTypeDepth bounds the nesting of datatypes.
	maxTypeDepth = 32
	// maxTreeDepth bounds a B-tree. Even with two children to a node, a deeper
	// one would have more leaves than a file has bytes.
	maxTreeDepth = 63
	// maxEntries bounds the links of a group, the attributes of an object and
	// the mappings of a virtual dataset.
	maxEntries = 1 << 24
)

func malformed(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrMalformed, format, args...)
}

func unsupported(format string, args ...any) error {
	return errkind.Errorf(errkind.ErrUnsupported, format, args...)
}
