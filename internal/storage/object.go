package storage

import (
	"context"
	"sync"

	"github.com/dtio/dtio/internal/blob"
)

// A sharedObject is an object of a local store that several fetches of a read need,
// such as a shard. Opening it for each would add a tenth to the time of a chunk. The
// first fetch opens it and the last closes it, so a read has few files open at once.
type sharedObject struct {
	mu      sync.Mutex
	object  blob.Object // nil unless it is open
	fetches int         // that are yet to finish
}

// shareObjects gives a sharedObject to the fetches that need one. They are in the order
// of their keys. It returns what closes the objects that a failed read leaves open.
func (r *chunkedRead) shareObjects(fetches []fetch) (closeAll func()) {
	var all []*sharedObject
	var key string
	for i := range fetches {
		f := &fetches[i]
		ref := &r.refs[f.chunks[0].ref]
		if ref.Key == "" || f.len() == 0 {
			continue
		}
		if ref.Key != key {
			all, key = append(all, new(sharedObject)), ref.Key
		}
		f.object = all[len(all)-1]
		f.object.fetches++
	}
	return func() {
		for _, shared := range all {
			shared.close()
		}
	}
}

// read fills p from an offset on, as one of the object's fetches.
func (s *sharedObject) read(ctx context.Context, store blob.Store, key string, p []byte, offset int64) error {
	object, err := s.open(ctx, store, key)
	if err != nil {
		return err
	}
	err = blob.ReadFull(object, p, offset)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetches--
	if s.fetches == 0 {
		s.close()
	}
	return err
}

func (s *sharedObject) open(ctx context.Context, store blob.Store, key string) (blob.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.object == nil {
		object, err := store.Open(ctx, key)
		if err != nil {
			return nil, err
		}
		s.object = object
	}
	return s.object, nil
}

func (s *sharedObject) close() {
	if s.object != nil {
		s.object.Close()
		s.object = nil
	}
}
