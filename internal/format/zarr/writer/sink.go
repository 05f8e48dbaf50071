package writer

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/dtio/dtio/internal/format/zarr/chunks"
	"github.com/dtio/dtio/internal/storage/filter"
)

// A sink encodes the chunks of one array and stores them. They may come in any
// order and from many goroutines, but each must come once.
type sink struct {
	*array
	folder Folder

	mu     sync.Mutex
	shards map[string]*openShard
}

// An openShard is one that still awaits chunks. Those that it has are in its file.
type openShard struct {
	index   []byte
	size    int64
	awaited int64
}

func (s *sink) key(cell []int64) string {
	return string(s.keys().Append([]byte(s.name+"/"), cell))
}

// write is the Write of a rechunk.Job.
func (s *sink) write(cell []int64, chunk []byte, spare *[]byte) error {
	encoded, err := s.encode(chunk, spare)
	switch {
	case err != nil:
		return err
	case s.shard != nil:
		return s.addToShard(cell, encoded)
	case encoded == nil:
		return nil
	}
	return s.folder.Put(s.key(cell), encoded)
}

// encode returns nil for a chunk that holds only the fill value.
func (s *sink) encode(chunk []byte, spare *[]byte) ([]byte, error) {
	size := len(s.fill)
	if size > 0 && bytes.Equal(chunk[:size], s.fill) && bytes.Equal(chunk[size:], chunk[:len(chunk)-size]) {
		return nil, nil
	}
	if s.typ.Varies() {
		chunk = packStrings(chunk, int(s.typ.Size))
	}
	if s.codec.encoder == nil {
		return chunk, nil
	}
	// With room for the worst case, no garbage is left by growing in steps.
	encoded, err := s.codec.encoder.Encode(slices.Grow((*spare)[:0], len(chunk)+len(chunk)/128+4096), chunk)
	*spare = encoded
	return encoded, err
}

// packStrings returns vlen-utf8: a count, and then each string after its length.
func packStrings(chunk []byte, width int) []byte {
	packed := binary.LittleEndian.AppendUint32(nil, uint32(len(chunk)/width))
	for element := range slices.Chunk(chunk, width) {
		text := bytes.TrimRight(element, "\x00")
		packed = append(binary.LittleEndian.AppendUint32(packed, uint32(len(text))), text...)
	}
	return packed
}

// addToShard appends a chunk to its shard's file, and the index after the last one.
func (s *sink) addToShard(cell []int64, encoded []byte) error {
	outer := make([]int64, len(cell))
	entry, entries, inArray := int64(0), int64(1), int64(1)
	for dim, n := range cell {
		count := s.shard[dim] / s.chunk[dim]
		outer[dim] = n / count
		entry, entries = entry*count+n%count, entries*count
		inArray *= min(count, ceilDiv(s.shape[dim], s.chunk[dim])-outer[dim]*count)
	}
	key := s.key(outer)
	offset, finished := s.reserve(key, entry, entries, inArray, int64(len(encoded)))
	if encoded != nil {
		if err := s.folder.PutAt(key, encoded, offset); err != nil {
			return err
		}
	}
	if finished == nil || finished.size == 0 {
		return nil
	}
	index, err := filter.CRC32C{}.Encode(nil, finished.index)
	if err != nil {
		return err
	}
	return s.folder.PutAt(key, index, finished.size)
}

// reserve returns the place for a chunk of a length, which is 0 if the chunk is
// absent. It also returns the shard, if that was the last chunk that it awaited.
func (s *sink) reserve(key string, entry, entries, inArray, length int64) (offset int64, finished *openShard) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shard := s.shards[key]
	if shard == nil {
		shard = &openShard{awaited: inArray}
		s.shards[key] = shard
	}
	offset = shard.size
	if length > 0 {
		if shard.index == nil {
			shard.index = bytes.Repeat([]byte{0xFF}, int(entries*chunks.EntrySize))
		}
		binary.LittleEndian.PutUint64(shard.index[entry*chunks.EntrySize:], uint64(offset))
		binary.LittleEndian.PutUint64(shard.index[entry*chunks.EntrySize+8:], uint64(length))
	}
	shard.size += length
	shard.awaited--
	if shard.awaited > 0 {
		return offset, nil
	}
	delete(s.shards, key)
	return offset, shard
}
