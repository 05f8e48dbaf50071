package storage_test

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/grid"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// A countingStore has the same bytes under every key, and counts its open objects.
type countingStore struct {
	blob.Store
	data []byte

	mu                     sync.Mutex
	opened, open, mostOpen int
}

func (s *countingStore) Open(context.Context, string) (blob.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened, s.open, s.mostOpen = s.opened+1, s.open+1, max(s.mostOpen, s.open+1)
	return countedObject{store: s}, nil
}

type countedObject struct {
	blob.Object
	store *countingStore
}

func (o countedObject) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(o.store.data).ReadAt(p, offset)
}

func (o countedObject) Close() error {
	o.store.mu.Lock()
	defer o.store.mu.Unlock()
	o.store.open--
	return nil
}

func TestEachObjectIsOpenedOnceAndFewAtATime(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const objects = 50
	c, region := formattest.NewCounted([]int64{objects, 400}, []int64{1, 100}), grid.Whole(objects, 400)
	stored, file := storePlain(t, c, func() int { return 8 << 10 }) // too far apart to be fetched together
	chunks := stored.Chunks.(plainChunks)
	for cell, ref := range chunks {
		ref.Key = fmt.Sprint(ref.Cell[0])
		chunks[cell] = ref
	}
	got, store := make([]int32, region.Len()), &countingStore{data: file}
	stored.File, stored.Store = nil, store
	read := func() error {
		return storage.NewPlan(stored, region, bigInt32s, new(storage.Resources)).ReadAll(t.Context(), rawbytes.Of(got), nil)
	}
	require.NoError(t, read())
	assert.Equal(t, positions(c, region), got)
	assert.Equal(t, [2]int{objects, 0}, [2]int{store.opened, store.open})
	assert.LessOrEqual(t, store.mostOpen, 4)

	store.data = file[:len(file)/4]
	assert.ErrorIs(t, read(), errkind.ErrTruncated)
	assert.Zero(t, store.open, "a failed read closes them too")
}
