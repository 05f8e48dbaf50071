package hdf5_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/hdf5"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/testkit/shared"
)

func sample(name string) string { return filepath.Join(shared.Root(), "testdata", name) }

func sharedFile(t testing.TB, name string) string { return shared.Path(t, "files/hdf5/"+name) }

func load(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func open(t testing.TB, path string) *formats.Dataset {
	ds, err := dtio.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { ds.Close() })
	return ds
}

func openBytes(data []byte) (*formats.Dataset, error) {
	return hdf5.Open(context.Background(), "test.h5", bytes.NewReader(data), int64(len(data)))
}

// A farFile passes for a remote one, and counts what is asked of it. The call
// numbered failAt, from 1, fails.
type farFile struct {
	r                    io.ReaderAt
	size                 int64
	isLocal              bool
	calls, bytes, failAt atomic.Int64
}

var errNetwork = errors.New("the network is down")

func newFarFile(t testing.TB, path string) *farFile {
	data := load(t, path)
	return &farFile{r: bytes.NewReader(data), size: int64(len(data))}
}

func (f *farFile) open(t testing.TB) *formats.Dataset {
	ds, err := hdf5.Open(t.Context(), "far.h5", f, f.size)
	require.NoError(t, err)
	return ds
}

func (f *farFile) reset() {
	f.calls.Store(0)
	f.bytes.Store(0)
}

func (f *farFile) Remote() bool { return !f.isLocal }

func (f *farFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.ReadRanges(context.Background(), []blob.Range{{Offset: offset, Data: p}}); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (f *farFile) ReadRanges(ctx context.Context, ranges []blob.Range) error {
	if f.calls.Add(1) == f.failAt.Load() {
		return errNetwork
	}
	for _, r := range ranges {
		f.bytes.Add(int64(len(r.Data)))
	}
	return blob.ReadRanges(ctx, f.r, ranges)
}

// spellTable spells every column of a variable's table.
func spellTable(ds *formats.Dataset, name string) (string, error) {
	table, err := (*model.Dataset)(ds).Select(context.Background(), model.Selection{Vars: []string{name}})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, c := range table.Columns() {
		words, err := formattest.Words(c.Array)
		if err != nil {
			return "", err
		}
		text.WriteString(c.Name + ": " + strings.Join(words, " ") + "\n")
	}
	return text.String(), nil
}

func TestTheSampleHoldsWhatItsClassicTwinDoes(t *testing.T) {
	classic, chunked := open(t, sample("sst.nc")), open(t, sample("sst4.nc"))
	assert.Equal(t, "hdf5", chunked.Format())
	assert.Equal(t, classic.Attrs(), chunked.Attrs())
	assert.ElementsMatch(t, classic.Names(), chunked.Names())
	want, err := spellTable(classic, "sst")
	require.NoError(t, err)
	got, err := spellTable(chunked, "sst")
	require.NoError(t, err)
	assert.True(t, want == got)
}

func TestNamesArePathsAndListEachGroupOnce(t *testing.T) {
	ds := open(t, sample("survey.h5"))
	assert.Equal(t, []string{
		"events", "beams/left/time", "beams/left/height", "beams/left/surface", "beams/right/time", "beams/right/height", "beams/right/surface",
	}, ds.Names())
	want, err := spellTable(ds, "/beams/right/height")
	require.NoError(t, err)
	got, err := spellTable(ds, "latest/height")
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.True(t, strings.HasPrefix(got, "time: 2021-03-05T12:00:00 2021-03-05T12:00:00.25 "))
}

func TestAVariableIsFoundWithoutListingItsGroup(t *testing.T) {
	for _, name := range []string{"made_groups_old.h5", "made_groups_new.h5"} {
		names := open(t, sharedFile(t, name)).Names()
		last := names[len(names)/2]
		require.True(t, strings.HasPrefix(last, "many/"), last)
		file := newFarFile(t, sharedFile(t, name))
		_, err := spellTable(file.open(t), last)
		require.NoError(t, err)
		assert.Less(t, file.bytes.Load(), file.size/5, name)
	}
}

func TestOnlyWantedChunksAreRead(t *testing.T) {
	file := newFarFile(t, sample("sst4.nc"))
	file.isLocal = true // so that nothing is fetched ahead
	sst, err := file.open(t).Array("sst")
	require.NoError(t, err)
	point, err := sst.Slice("2,50,100")
	require.NoError(t, err)
	file.reset()
	_, err = dtio.Read[float32](t.Context(), point)
	require.NoError(t, err)
	assert.LessOrEqual(t, file.calls.Load(), int64(2), "one for the index, and one for the chunk")
	assert.Less(t, file.bytes.Load(), file.size/8)
}

// A failed call must not pass for an absent attribute, scale or chunk.
func TestAFailedCallIsAnErrorOrHarmless(t *testing.T) {
	for path, name := range map[string]string{
		sharedFile(t, "made_groups.nc"): "model/t", sharedFile(t, "pyfive_issue23_A.nc"): "q", sample("survey.h5"): "events",
	} {
		file := newFarFile(t, path)
		want, err := spellTable(file.open(t), name)
		require.NoError(t, err)
		failures := 0
		for call := range file.calls.Load() {
			file.reset()
			file.failAt.Store(call + 1)
			ds, err := hdf5.Open(t.Context(), "far.h5", file, file.size)
			got := ""
			if err == nil {
				got, err = spellTable(ds, name)
			}
			if err == nil {
				require.Equal(t, want, got, "%s, call %d", path, call)
			} else {
				require.ErrorIs(t, err, errNetwork)
				failures++
			}
		}
		assert.Positive(t, failures)
	}
}

func TestManyGoroutinesReadOneFile(t *testing.T) {
	for _, name := range []string{"made_groups.nc", "made_unlimited.nc", "made_elsewhere.h5", "made_narrow_old.h5"} {
		alone, together := open(t, sharedFile(t, name)), open(t, sharedFile(t, name))
		var all sync.WaitGroup
		for _, variable := range alone.Names() {
			want, wantErr := spellTable(alone, variable)
			for range 3 {
				all.Go(func() {
					got, err := spellTable(together, variable)
					assert.Equal(t, wantErr != nil, err != nil, variable)
					assert.Equal(t, want, got, variable)
				})
			}
		}
		all.Wait()
	}
}

func TestOtherFilesNeedAFolder(t *testing.T) {
	ds, err := openBytes(load(t, sharedFile(t, "made_elsewhere.h5")))
	require.NoError(t, err)
	for _, name := range []string{"link/v", "stored", "joined"} {
		_, err := formattest.Read(ds, name)
		assert.ErrorIs(t, err, formats.ErrUnsupported, name)
		assert.ErrorContains(t, err, "has no folder", name)
	}
}

func TestASymbolicLinkDoesNotLeadOutOfTheFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.h5"), load(t, sharedFile(t, "made_elsewhere.h5")), 0o666))
	for _, name := range []string{"made_links_target.h5", "made_links_values.bin"} {
		if err := os.Symlink(sharedFile(t, name), filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	ds := open(t, filepath.Join(dir, "main.h5"))
	for _, name := range []string{"link/v", "stored", "joined"} {
		_, err := formattest.Read(ds, name)
		assert.ErrorContains(t, err, "outside", name)
	}
}
