package checkpoint

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/format/checksums"
)

// resign gives a changed header the checksums that it needs to be believed.
func resign(b []byte) {
	h, err := cdf.Parse(bytes.NewReader(b), int64(len(b)))
	if err != nil || len(h.Vars) == 0 {
		return
	}
	if begin := h.Vars[len(h.Vars)-1].Begin; begin <= int64(len(b))-8 {
		table := b[begin:]
		binary.BigEndian.PutUint32(table, checksums.Of(b[:h.Size]))
		binary.BigEndian.PutUint32(table[len(table)-4:], checksums.Of(table[:len(table)-4]))
	}
}

func TestASignedHeaderMustStillMakeSense(t *testing.T) {
	for old, changed := range map[string]string{"complex128": "complex129", "dtio_shape": "dtio_shapy"} {
		path, b := tempPath(t), bytes.Replace(readFile(t, version1("")), []byte(old), []byte(changed), 1)
		resign(b)
		require.NoError(t, os.WriteFile(path, b, 0o666))
		_, err := Open(t.Context(), path)
		assert.ErrorContains(t, err, "has an invalid dtio_type or dtio_shape")
	}
}

func TestRanksMustOpenTheSameCheckpoint(t *testing.T) {
	paths := []string{version1(""), savedGrid(t)}
	for _, err := range onRanks(2, func(ctx context.Context, c comm.Comm) error { return Load(ctx, paths[c.Rank()], nil, WithComm(c)) }) {
		assert.ErrorContains(t, err, "different checkpoints")
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(readFile(f, version1("")))
	path := tempPath(f)
	f.Fuzz(func(t *testing.T, b []byte) {
		b = bytes.Clone(b)
		resign(b)
		require.NoError(t, os.WriteFile(path, b, 0o666))
		file, err := Open(t.Context(), path)
		if err != nil {
			require.ErrorContains(t, err, path)
			return
		}
		defer file.Close()
		require.Len(t, file.Variables(), len(file.layout.Regions))
		_, flaw := Verify(t.Context(), path)
		for _, item := range (&sampler{}).items() {
			if err := file.Load(t.Context(), []Item{item}); flaw == nil {
				require.NotErrorIs(t, err, ErrDamaged)
			}
		}
	})
}
