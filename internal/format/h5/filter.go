package h5

import "github.com/dtio/dtio/internal/storage/filter"

// A Filter is one step of what a writer did to each chunk.
type Filter struct {
	ID     int
	Name   string // as the file gives it, if it does
	Values []uint32
}

// parseFilters reads a filter pipeline message (section IV.A.2.l).
func (f *File) parseFilters(data []byte) ([]Filter, error) {
	const maxFilters, firstUnreserved = 32, 256
	c := f.cursor(data)
	version, count := c.u8(), c.u8()
	if version != 1 && version != 2 || count > maxFilters {
		return nil, malformed("the list of filters is damaged: it has version %d and %d entries", version, count)
	}
	if version == 1 {
		c.skip(6)
	}
	var filters []Filter
	for range count {
		one, nameSize := Filter{ID: c.u16()}, 0
		if version == 1 || one.ID >= firstUnreserved {
			nameSize = c.u16()
		}
		c.skip(2) // whether it is optional, which each chunk's mask settles
		values := c.u16()
		one.Name = string(untilNUL(c.take(int64(nameSize))))
		for i := 0; i < values && !c.short; i++ {
			one.Values = append(one.Values, uint32(c.u32()))
		}
		if version == 1 && values%2 == 1 {
			c.skip(4)
		}
		filters = append(filters, one)
	}
	return filters, c.check("list of filters")
}

// Pipeline returns the codecs that undo filters. If one is unknown or has wrong
// parameters, the error says so, and its codec gives that error too: chunks
// that skip it can still be read.
func Pipeline(filters []Filter) (filter.Pipeline, error) {
	pipeline := make(filter.Pipeline, len(filters))
	var failure error
	for i, one := range filters {
		codec, err := filter.HDF5(one.ID, one.Name, one.Values)
		if err != nil {
			codec, failure = failingCodec{err}, err
		}
		pipeline[i] = codec
	}
	return pipeline, failure
}

type failingCodec struct{ err error }

func (c failingCodec) Decode(_, _ []byte, _ filter.Range) (int, error) { return 0, c.err }
func (failingCodec) MaxEncoded(n int) int                              { return n }

// unfilter returns the size bytes that packed encodes.
func unfilter(filters []Filter, mask uint32, packed []byte, size int64) ([]byte, error) {
	pipeline, err := Pipeline(filters)
	if err != nil {
		return nil, err
	}
	plain := make([]byte, size)
	return plain, pipeline.Decode(plain, packed, mask, filter.All)
}
