package checkpoint

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
)

// A small has a chunk boundary, padding, a label and a variable without values.
type small struct {
	Step  int32
	U     []float64
	Flags []bool
	None  []int8
}

func newSmall() *small { return &small{3, ramp(1, 3), []bool{true, false, true}, nil} }

func (s *small) items() []Item {
	return []Item{Attr("step", &s.Step), Slice("u", &s.U), Slice("flags", &s.Flags), Slice("none", &s.None)}
}

// forBothForms gives damage a small checkpoint, plain and then compressed.
func forBothForms(t *testing.T, damage func(t *testing.T, path string, sound []byte, file *os.File)) {
	for _, name := range []string{"plain.nc", "packed.nc.zst"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name)
			require.NoError(t, Save(t.Context(), path, newSmall().items(), withChunk(16)))
			_, err := Verify(t.Context(), path)
			require.NoError(t, err)
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			require.NoError(t, err)
			defer file.Close()
			damage(t, path, readFile(t, path), file)
		})
	}
}

func requireCaught(t *testing.T, path string, place int) {
	_, err := Verify(t.Context(), path)
	require.ErrorContains(t, err, path, "at %d", place)
	require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrNotCheckpoint) || errors.Is(err, ErrVersion), "at %d: %v", place, err)
	got := &small{}
	if Load(t.Context(), path, got.items()) == nil {
		require.Equal(t, ".zst", filepath.Ext(path), "only a compressed file has bits that no value depends on")
		require.Equal(t, newSmall(), got, "at %d", place)
	}
}

func TestEveryFlippedBitIsCaught(t *testing.T) {
	forBothForms(t, func(t *testing.T, path string, sound []byte, file *os.File) {
		for bit := range 8 * len(sound) {
			if testing.Short() && bit%9 != 0 {
				continue
			}
			at := bit / 8
			_, err := file.WriteAt([]byte{sound[at] ^ 1<<(bit%8)}, int64(at))
			require.NoError(t, err)
			requireCaught(t, path, bit)
			_, err = file.WriteAt(sound[at:at+1], int64(at))
			require.NoError(t, err)
		}
	})
}

func TestEveryOtherLengthIsCaught(t *testing.T) {
	forBothForms(t, func(t *testing.T, path string, sound []byte, file *os.File) {
		for length := len(sound) + 8; length >= 0; length-- {
			require.NoError(t, file.Truncate(int64(length)))
			if length != len(sound) {
				requireCaught(t, path, length)
			}
		}
	})
}

func TestVerifyNamesEachDamagedRange(t *testing.T) {
	path := savedGrid(t)
	f, err := Open(t.Context(), path)
	require.NoError(t, err)
	u, alive := f.layout.Regions[0], f.layout.Regions[1]
	require.NoError(t, f.Close())
	b := readFile(t, path)
	for _, at := range []int64{u.Begin + 64, u.Begin + 191, u.Begin + u.Size - 1, alive.Begin + 11} {
		b[at] ^= 0x10
	}
	require.NoError(t, os.WriteFile(path, b, 0o666))

	report, err := Verify(t.Context(), path)
	assert.ErrorContains(t, err, `variable "u" is damaged in bytes`)
	assert.ErrorContains(t, err, "the first of 3")
	var got [][]any
	for _, d := range report.Damage {
		got = append(got, []any{d.Variable, d.Start - u.Begin, d.End - u.Begin})
	}
	assert.Equal(t, [][]any{{"u", int64(64), int64(192)}, {"u", int64(320), int64(384)}, {"p.Alive", int64(384), int64(396)}}, got)
}

func TestVerifyFindsAnySetOfDamagedChunks(t *testing.T) {
	const chunks = 1500 // more than one task's
	path, values, random := tempPath(t), shared.Pattern(chunks*usualChunk), rand.New(rand.NewPCG(5, 5))
	require.NoError(t, Save(t.Context(), path, []Item{Slice("u", &values)}))
	b := readFile(t, path)
	begin, damaged := bytes.Index(b, values), make([]bool, chunks)
	for range 40 {
		for i, n := random.IntN(chunks), random.IntN(4); i < chunks && n >= 0; i, n = i+1, n-1 {
			b[begin+i*usualChunk+random.IntN(usualChunk)]++
			damaged[i] = true
		}
	}
	require.NoError(t, os.WriteFile(path, b, 0o666))

	report, err := Verify(t.Context(), path)
	require.ErrorIs(t, err, ErrDamaged)
	reported := make([]bool, chunks)
	for _, d := range report.Damage {
		for at := d.Start; at < d.End; at += usualChunk {
			reported[(int(at)-begin)/usualChunk] = true
		}
	}
	assert.Equal(t, damaged, reported)
}

func TestDamageInAZstdFrameNamesTheVariable(t *testing.T) {
	path, first, second := tempPath(t), shared.Pattern(1<<20), shared.Pattern(1<<20)
	require.NoError(t, Save(t.Context(), path, []Item{Slice("first", &first), Slice("second", &second), Slice("third", &first)}, WithCompression()))
	b := readFile(t, path)
	b[len(b)/2] ^= 1
	require.NoError(t, os.WriteFile(path, b, 0o666))
	report, err := Verify(t.Context(), path)
	require.ErrorContains(t, err, "zstd frame")
	assert.Equal(t, "second", report.Damage[len(report.Damage)-1].Variable)
}

func TestOtherFilesAreNamed(t *testing.T) {
	for name, want := range map[string]string{
		"netcdf/made_types_cdf5.nc": "this NetCDF file has no attribute dtio_checkpoint",
		"netcdf/tiny.nc":            `it starts with "CDF\x01"`,
		"awkward/nothing.nc":        "the file is empty",
	} {
		_, err := Verify(t.Context(), shared.Path(t, "files/"+name))
		assert.ErrorIs(t, err, ErrNotCheckpoint)
		assert.ErrorContains(t, err, want)
	}
	_, err := Verify(t.Context(), tempPath(t))
	assert.ErrorIs(t, err, os.ErrNotExist)
}
