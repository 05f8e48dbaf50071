// Package storage says where the elements of an array lie, and has the engine
// copy them from there. It knows neither what they mean nor any file format.
//
// An [Array] is any place: [Strided] bytes, [Chunked] ones, or values that are
// worked out on demand. A [Plan] is a region of one, ready to be read in any
// range. A [Scan] reads plans from start to end, and decodes each chunk once
// however the ranges cut across the chunks.
package storage
