package storage

import (
	"sync"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/rawbytes"
)

// A shelf keeps the slabs that a scan will return to: the first few in memory,
// and the rest in a temporary file.
type shelf struct {
	resources *Resources

	mu     sync.Mutex
	room   int64 // in memory
	file   *Temporary
	failed bool
}

// shelved says where a block lies in the shelf's file.
type shelved struct {
	data, valid int64 // valid is -1 if the block has none
	size        int64 // of an element
	items       *shelved
}

// keep takes a slab's blocks. It returns their places if they went to the file,
// and false if there is room for them nowhere, which only makes the scan slower.
func (s *shelf) keep(blocks []Block, members []Member) (places []shelved, kept bool) {
	var bytes int64
	for i := range blocks {
		bytes += blocks[i].bytes()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if bytes <= s.room {
		s.room -= bytes
		return nil, true
	}
	var err error
	if s.file == nil && !s.failed {
		s.file, err = s.resources.NewTemporary()
	}
	places = make([]shelved, len(blocks))
	for i := 0; i < len(blocks) && err == nil && !s.failed; i++ {
		err = s.write(&places[i], &blocks[i], members[i].Size())
	}
	if err != nil {
		s.failed = true
		s.resources.Note("parts of the input are read more than once, which is slow: " + err.Error())
	}
	if s.failed {
		return nil, false
	}
	return places, true
}

func (s *shelf) write(place *shelved, b *Block, size int64) (err error) {
	*place = shelved{valid: -1, size: size}
	place.data, err = s.file.Append(b.Data)
	if err == nil && len(b.Valid) > 0 {
		place.valid, err = s.file.Append(b.Valid)
	}
	if err != nil || b.Items == nil || len(b.Items.Data) == 0 {
		return err
	}
	place.items = new(shelved)
	return s.write(place.items, b.Items, b.ItemSize)
}

// read is [Block.put] from a shelved block.
func (s *shelf) read(dst *Block, at int64, from *shelved, first, n int64, hasItems bool) error {
	part := Block{Data: dst.Data[at*from.size:][:n*from.size]}
	if from.valid >= 0 {
		part.Valid = dst.Valid[at:][:n]
	}
	if err := s.load(&part, from, first); err != nil || !hasItems {
		return err
	}
	return dst.adopt(&part, rawbytes.As[int64](part.Data))
}

// load fills b's Data and Valid from element first on, and gives it their items.
func (s *shelf) load(b *Block, from *shelved, first int64) error {
	err := blob.ReadFull(s.file, b.Data, from.data+first*from.size)
	if err == nil && from.valid >= 0 {
		err = blob.ReadFull(s.file, b.Valid, from.valid+first)
	}
	if err != nil || from.items == nil {
		return err
	}
	refs := rawbytes.As[int64](b.Data)
	var used span
	for i := 0; i < len(refs); i += 2 {
		used = used.union(span{refs[i+1], refs[i+1] + refs[i]})
	}
	for i := 0; i < len(refs); i += 2 {
		refs[i+1] -= used.lo
	}
	b.Items, b.ItemSize = new(Block), from.items.size
	b.Items.Reset(used.len(), b.ItemSize, Layout{Nullable: from.items.valid >= 0})
	if used.len() == 0 {
		return nil
	}
	return s.load(b.Items, from.items, used.lo)
}

func (s *shelf) close() error {
	if s.file == nil {
		return nil
	}
	file := s.file
	s.file = nil
	return file.Close()
}
