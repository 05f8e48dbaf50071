package fortran

import (
	"bytes"
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestEveryTruncation(t *testing.T) {
	for _, f := range framings {
		whole := f.file("ab", "cde|f")
		for n := len(f.file("ab")) + 1; n < len(whole); n++ {
			require.True(t, Detect(bytes.NewReader(whole[:n]), int64(n)))
			ds := mustOpen(t, whole[:n], letters)
			require.Equal(t, "'a' 'b'", formattest.Values(t, ds, "record0"))
			for _, name := range []string{"record1", "record0:", "data"} {
				_, err := ds.Array(name)
				require.ErrorIs(t, err, formats.ErrTruncated, "%s of %d bytes with %s markers", name, n, f)
			}
		}
	}
}

func TestDamage(t *testing.T) {
	mismatch := usual.file("ab", "cd")
	mismatch[len(mismatch)-4]++
	for cause, data := range map[string][]byte{
		"its closing marker is 3":  mismatch,
		"only the last may differ": usual.file("ab", "c|de|f"),
	} {
		_, err := mustOpen(t, data, letters).Array("record1")
		assert.ErrorContains(t, err, cause)
	}
	_, err := open([]byte("no markers here"))
	assert.Contains(t, errkind.Explain(err), "--from raw")
}

func TestLimitOnRuns(t *testing.T) {
	data := bytes.Repeat(usual.file("a", ""), maxRuns/2+1)
	_, err := mustOpen(t, data, letters).Array("record1048576")
	assert.ErrorIs(t, err, formats.ErrUnsupported)
}

func TestScanStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Open(ctx, "fort.1", bytes.NewReader(usual.file("a")), 9)
	assert.ErrorIs(t, err, context.Canceled)
}
