package chunks

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/dtio/dtio/internal/blob"
)

// eitherSeparator finds the chunks of a version 2 array whose metadata does not
// say whether its keys are like "1.0" or "1/0". Taking the first for granted
// would read a nested store as nothing but fill values. The first chunk that is
// found settles it, so an ordinary array costs no further request.
type eitherSeparator struct {
	blob.Store
	prefix         string
	dotted, nested atomic.Bool
}

func (s *eitherSeparator) Remote() bool { return blob.IsRemote(s.Store) }

// try calls use with each spelling of a dotted key that may be right, until one is there.
func (s *eitherSeparator) try(key string, use func(key string) error) error {
	nestedKey := s.prefix + strings.ReplaceAll(key[len(s.prefix):], ".", "/")
	if s.nested.Load() {
		return use(nestedKey)
	}
	err := use(key)
	if err == nil {
		s.dotted.Store(true)
	}
	if !errors.Is(err, fs.ErrNotExist) || s.dotted.Load() {
		return err
	}
	err = use(nestedKey)
	if err == nil {
		s.nested.Store(true)
	}
	return err
}

func (s *eitherSeparator) Get(ctx context.Context, key string, buf []byte, limit int64) (data []byte, err error) {
	err = s.try(key, func(key string) error {
		data, err = s.Store.Get(ctx, key, buf, limit)
		return err
	})
	return data, err
}

func (s *eitherSeparator) Open(ctx context.Context, key string) (object blob.Object, err error) {
	if s.dotted.Load() {
		return s.Store.Open(ctx, key)
	}
	err = s.try(key, func(key string) error {
		opened, err := s.Store.Open(ctx, key)
		if err != nil {
			return err
		}
		// A remote store has not yet asked whether the key exists.
		if _, err := opened.Size(ctx); err != nil {
			opened.Close()
			return err
		}
		object = opened
		return nil
	})
	return object, err
}
