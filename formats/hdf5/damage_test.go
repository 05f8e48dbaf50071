package hdf5_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestACutFileGivesTheRightValuesOrSaysThatItIsTruncated(t *testing.T) {
	for path, name := range map[string]string{
		sample("survey.h5"): "beams/right/surface", sharedFile(t, "made_groups.nc"): "model/t", sharedFile(t, "made_narrow_old.h5"): "g/names",
	} {
		data := load(t, path)
		want := formattest.Values(t, open(t, path), name)
		for n := 8; n < len(data); n += len(data)/150 + 1 {
			ds, err := openBytes(data[:n])
			got := ""
			if err == nil {
				got, err = formattest.Read(ds, name)
			}
			if err == nil {
				require.Equal(t, want, got, "%s cut at %d", path, n)
			} else {
				require.ErrorIs(t, err, formats.ErrTruncated, "%s cut at %d", path, n)
			}
		}
	}
}

// Files of the old form have no checksums, so damage reaches every part of the parser.
func TestRandomDamageGivesErrorsOfAKind(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"made_narrow_old.h5", "made_cf.h5", "pyfive_dim_scales.h5", "hdfgroup_tvldtypes1.h5", "pytables_smpl_compound_chunked.h5"} {
		data, refused := load(t, sharedFile(t, name)), 0
		for range 60 {
			damaged := slices.Clone(data)
			for range 20 {
				damaged[rng.IntN(len(data))] = byte(rng.Uint32())
			}
			ds, err := openBytes(damaged)
			formattest.RequireKind(t, err)
			if err != nil || len(formattest.Drain(t, ds)) < len(ds.Names()) {
				refused++
			}
		}
		assert.Positive(t, refused, name)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(load(f, sample("survey.h5")))
	paths, err := filepath.Glob(filepath.Join(sharedFile(f, "."), "*.[hnm][5ca]*"))
	require.NoError(f, err)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() < 24<<10 {
			f.Add(load(f, path))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		ds, err := openBytes(data)
		formattest.RequireKind(t, err)
		if err == nil {
			formattest.Drain(t, ds)
			require.NoError(t, ds.Close())
		}
	})
}
