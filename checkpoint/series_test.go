package checkpoint

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/format/checksums"
)

func mustSeries(t testing.TB, dir string, opts ...Option) *Series {
	s, err := NewSeries(dir, "run", opts...)
	require.NoError(t, err)
	return s
}

func saveSteps(t *testing.T, s *Series, steps ...int64) {
	for _, step := range steps {
		u := ramp(int(step), 20)
		require.NoError(t, s.Save(t.Context(), step, []Item{Slice("u", &u)}))
	}
}

func TestASeriesKeepsItsNewestAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	foreign := []string{".run-2-000001.nc.ABCDEFGHIJ.tmp", "run-000001.nc.bak", "run-0000001.nc", "run-1.nc", "run-2-000001.nc"}
	for _, name := range append(foreign, ".run-000009.nc.ABCDEFGHIJ.tmp", ".run-000009.nc.zst.ABCDEFGHIJ.3.tmp") {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	saveSteps(t, mustSeries(t, dir, WithKeep(3)), 0, 5, 999_999, 1_000_000)
	saveSteps(t, mustSeries(t, dir, WithKeep(3), WithCompression()), 1_000_000)
	assert.ElementsMatch(t, append(foreign, "run-000005.nc", "run-999999.nc", "run-1000000.nc.zst"), listDir(t, dir))
}

func TestASeriesPassesOverDamageAndDoesNotCountIt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	s := mustSeries(t, dir, WithKeep(3))
	_, err := s.Latest(t.Context())
	assert.ErrorIs(t, err, ErrNoCheckpoint)
	saveSteps(t, s, 10, 20, 30)
	require.NoError(t, os.Truncate(s.Path(30), 100))
	b := readFile(t, s.Path(20))
	b[len(b)-20] ^= 1
	require.NoError(t, os.WriteFile(s.Path(20), b, 0o666))

	require.NoError(t, comm.Run(t.Context(), 3, func(ctx context.Context, c comm.Comm) error {
		s := mustSeries(t, dir, WithComm(c))
		var u []float64
		found, err := s.Load(ctx, []Item{Slice("u", &u)})
		if assert.NoError(t, err) && assert.Len(t, found.PassedOver, 2) {
			assert.ErrorContains(t, found.PassedOver[0], "run-000030.nc: the header is damaged")
			assert.ErrorContains(t, found.PassedOver[1], `run-000020.nc: variable "u" is damaged`)
		}
		assert.Equal(t, int64(10), found.Step)
		assert.Equal(t, ramp(10, 20), u)
		return s.Save(ctx, 25, []Item{Slice("u", &u)})
	}))
	assert.Equal(t, []string{"run-000010.nc", "run-000020.nc", "run-000025.nc", "run-000030.nc"}, listDir(t, dir))
}

func TestASeriesWithoutASoundFileSaysWhy(t *testing.T) {
	s := mustSeries(t, t.TempDir())
	require.NoError(t, os.WriteFile(s.Path(1), nil, 0o666))
	found, err := s.Latest(t.Context())
	assert.ErrorIs(t, err, ErrNoCheckpoint)
	assert.ErrorContains(t, err, "the file is empty")
	assert.Len(t, found.PassedOver, 1)
}

func TestASeriesDoesNotStartAfreshOverANewerFormat(t *testing.T) {
	s, b := mustSeries(t, t.TempDir()), readFile(t, version1(""))
	b[bytes.Index(b, []byte(checksums.AttrVersion))+16+4+8+3] = 2
	require.NoError(t, os.WriteFile(s.Path(1), b, 0o666))
	require.NoError(t, os.WriteFile(s.Path(2), nil, 0o666))
	_, err := s.Latest(t.Context())
	assert.ErrorIs(t, err, ErrVersion)
	assert.NotErrorIs(t, err, ErrNoCheckpoint)
}

func TestASeriesResumesFromWhatAnotherProgramCompressed(t *testing.T) {
	s := mustSeries(t, t.TempDir())
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(s.Path(7)+".zst", encoder.EncodeAll(readFile(t, version1("")), nil), 0o666))
	found, err := s.Latest(t.Context())
	require.NoError(t, err)
	assert.Equal(t, int64(7), found.Step)
}

func TestBothFormsOfAStepCountOnce(t *testing.T) {
	dir := t.TempDir()
	s := mustSeries(t, dir, WithKeep(3))
	saveSteps(t, s, 1, 2)
	require.NoError(t, Save(t.Context(), s.Path(2)+".zst", nil))
	saveSteps(t, s, 3)
	assert.FileExists(t, s.Path(1))
}

func TestCancellingIsNotTakenForDamage(t *testing.T) {
	s := mustSeries(t, t.TempDir())
	saveSteps(t, s, 1)
	for exchanges := 0; ; exchanges++ {
		ctx, cancel := context.WithCancel(t.Context())
		faulty := &faultyComm{Comm: comm.Self(), left: exchanges, fault: func() error { cancel(); return nil }}
		found, err := mustSeries(t, s.dir, WithComm(faulty)).Latest(ctx)
		cancel()
		require.Empty(t, found.PassedOver)
		if err == nil {
			require.Greater(t, exchanges, 1)
			break
		}
		require.ErrorIs(t, err, context.Canceled)
	}
}

func TestInvalidSeries(t *testing.T) {
	for _, name := range []string{"", "a/b", "\xff"} {
		_, err := NewSeries("dir", name)
		assert.ErrorIs(t, err, ErrInvalid, name)
	}
	_, err := NewSeries("dir", "run", WithKeep(0))
	assert.ErrorIs(t, err, ErrInvalid)
	assert.ErrorContains(t, mustSeries(t, t.TempDir()).Save(t.Context(), -1, nil), "negative")
}

func TestRanksInDifferentCallsAreToldSo(t *testing.T) {
	path := tempPath(t)
	for _, err := range onRanks(2, func(ctx context.Context, c comm.Comm) error {
		if c.Rank() == 0 {
			return Save(ctx, path, nil, WithComm(c))
		}
		_, err := mustSeries(t, filepath.Dir(path), WithComm(c)).Latest(ctx)
		return err
	}) {
		assert.ErrorContains(t, err, "is in another collective call")
	}
}

func TestASeparatorNamesNoSeries(t *testing.T) {
	_, err := NewSeries(t.TempDir(), string(filepath.Separator))
	assert.ErrorIs(t, err, ErrInvalid)
}
