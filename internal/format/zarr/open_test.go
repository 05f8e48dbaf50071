package zarr

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

// files are the objects of a store, by key.
type files map[string]string

func (f files) store() blob.Store {
	fsys := fstest.MapFS{}
	for key, text := range f {
		fsys[key] = &fstest.MapFile{Data: []byte(text)}
	}
	return blob.FS{Files: fsys}
}

func (f files) open(t *testing.T) *formats.Dataset {
	t.Helper()
	ds, err := Open(t.Context(), "store", f.store())
	require.NoError(t, err)
	t.Cleanup(func() { ds.Close() })
	return (*formats.Dataset)(ds)
}

const groupV2, groupV3 = `{"zarr_format": 2}`, `{"zarr_format": 3, "node_type": "group"}`

func arrayV2(shape, dtype string) string {
	return fmt.Sprintf(`{"zarr_format": 2, "shape": %s, "chunks": %[1]s, "dtype": %s, "order": "C", "fill_value": null, "dimension_separator": "."}`, shape, dtype)
}

// with adds a version 2 array of bytes in one chunk, with more attributes.
func (f files) with(at, dim, values string, attrs ...string) files {
	f[at+"/.zarray"], f[at+"/0"] = arrayV2(fmt.Sprintf("[%d]", len(values)), `"|u1"`), values
	f[at+"/.zattrs"] = "{" + strings.Join(append(attrs, fmt.Sprintf(`"_ARRAY_DIMENSIONS": [%q]`, dim)), ",") + "}"
	return f
}

// consolidate adds the .zmetadata of version 2.
func (f files) consolidate() files {
	var members []string
	for key, text := range f {
		if strings.Contains(key, ".z") {
			members = append(members, fmt.Sprintf("%q: %s", key, text))
		}
	}
	f[".zmetadata"] = `{"zarr_consolidated_format": 1, "metadata": {` + strings.Join(members, ",") + "}}"
	return f
}

// A server is a store without listings, in which each request takes a second.
type server struct {
	blob.Store
	failures map[string]error
	absent   error // in place of fs.ErrNotExist

	mu   sync.Mutex
	keys []string
}

func (*server) Remote() bool { return true }

func (s *server) Get(ctx context.Context, key string, buf []byte, limit int64) ([]byte, error) {
	s.mu.Lock()
	s.keys = append(s.keys, key)
	s.mu.Unlock()
	time.Sleep(time.Second)
	if err := s.failures[key]; err != nil {
		return nil, err
	}
	data, err := s.Store.Get(ctx, key, buf, limit)
	if s.absent != nil && errors.Is(err, fs.ErrNotExist) {
		return nil, s.absent
	}
	return data, err
}

func (*server) List(context.Context, string) ([]string, error) { return nil, errors.ErrUnsupported }

func cube() files {
	f := files{".zgroup": groupV2, "v/.zarray": arrayV2("[1, 1, 1]", `"|u1"`), "v/0.0.0": "\x07"}
	f["v/.zattrs"] = `{"_ARRAY_DIMENSIONS": ["t", "y", "x"], "units": "m"}`
	return f.with("t", "t", "\x01").with("y", "y", "\x02").with("x", "x", "\x03").with("other", "x", "\x04")
}

func TestRoundTrips(t *testing.T) {
	// The root, then without consolidated metadata the array and its coordinates, then the chunk.
	for want, f := range map[time.Duration]files{2: cube().consolidate(), 4: cube()} {
		synctest.Test(t, func(t *testing.T) {
			start, store := time.Now(), &server{Store: f.store()}
			ds, err := Open(t.Context(), "store", store)
			require.NoError(t, err)
			defer ds.Close()
			table, err := ds.Select(t.Context(), model.Selection{Vars: []string{"v"}})
			require.NoError(t, err)
			assert.False(t, table.Axis(2).IsIndex())
			assert.Equal(t, "7", formattest.Values(t, (*formats.Dataset)(ds), "v"))
			assert.Equal(t, want, time.Since(start)/time.Second)
			assert.NotContains(t, store.keys, "other/.zarray")
		})
	}
}

func TestAStoreWithoutListingsSaysHowToReadIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ds, err := Open(t.Context(), "store", &server{Store: cube().store()})
		require.NoError(t, err)
		_, err = ds.Select(t.Context(), model.Selection{})
		assert.Regexp(t, "no consolidated metadata.*--var", errkind.Explain(err))

		_, err = Open(t.Context(), "store", &server{Store: files{}.store()})
		assert.ErrorIs(t, err, fs.ErrNotExist)
	})
}

func TestAFailedRequestIsNoAbsence(t *testing.T) {
	errBusy := errors.New("the server is busy")
	f := cube().with("t", "t", "\x01", `"units": "days since 2000-01-01"`, `"calendar": "360_day"`).
		with("seen", "t", "\x3b", `"units": "days since 2000-01-01"`)
	for _, key := range []string{"seen/.zattrs", "seen/.zarray", "t/.zattrs", "seen/0"} {
		synctest.Test(t, func(t *testing.T) {
			ds, err := Open(t.Context(), "store", &server{Store: f.store(), failures: map[string]error{key: errBusy}})
			require.NoError(t, err)
			_, err = formattest.Read((*formats.Dataset)(ds), "seen")
			assert.ErrorIs(t, err, errBusy, key)
			time.Sleep(time.Minute) // for the requests that nobody waits for
		})
	}
}

func TestForbiddenProbesDoNotHideTheMetadataThatIsThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ds, err := Open(t.Context(), "store", &server{Store: cube().consolidate().store(), absent: fs.ErrPermission})
		require.NoError(t, err)
		assert.Equal(t, "7", formattest.Values(t, (*formats.Dataset)(ds), "v"))

		_, err = Open(t.Context(), "store", &server{Store: files{}.store(), absent: fs.ErrPermission})
		assert.ErrorIs(t, err, fs.ErrPermission)
	})
}

func TestConsolidatedNamesStayInTheStore(t *testing.T) {
	f := files{".zgroup": groupV2}.with("../up", "x", "\x01").with("a/../../b", "x", "\x01").with("sound", "x", "\x02").consolidate()
	ds := files{".zmetadata": f[".zmetadata"]}.open(t)
	assert.Equal(t, []string{"sound"}, ds.Names())
}

func TestDamagedOrEmptyConsolidatedMetadataIsPassedOver(t *testing.T) {
	f := cube()
	f[".zmetadata"] = `{"zarr_consolidated_format": 1, "meta`
	ds := f.open(t)
	assert.Equal(t, "7", formattest.Values(t, ds, "v"))
	assert.Len(t, (*model.Dataset)(ds).Header().Notes, 1)

	ds = files{"zarr.json": `{"zarr_format": 3, "node_type": "group", "consolidated_metadata": {"kind": "inline", "metadata": {}}}`, "a/zarr.json": groupV3}.open(t)
	root, err := (*model.Dataset)(ds).Header().Tree.Group("")
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, root.Groups)
}

func TestArraysBelowARootWithoutMetadata(t *testing.T) {
	ds := files{"notes/readme.txt": ""}.with("a/b/v", "x", "\x05").open(t)
	assert.Equal(t, []string{"a/b/v"}, ds.Names())

	_, err := Open(t.Context(), "store", files{"notes/readme.txt": ""}.store())
	assert.ErrorIs(t, err, errkind.ErrUnsupported)
}

func TestDimensionsWithOtherCoordinatesAreNotShared(t *testing.T) {
	f := files{".zgroup": groupV2, "a/.zgroup": groupV2, "b/.zgroup": groupV2, "c/.zgroup": groupV2}.with("x", "x", "\x01").with("v", "x", "\x00")
	ds := f.with("a/x", "x", "\x02").with("a/v", "x", "\x00").with("b/v", "x", "\x00").with("c/v", "x", "\x00").open(t)
	_, err := ds.Select(t.Context(), formats.WithVars("a/v", "b/v"))
	assert.ErrorIs(t, err, formats.ErrSelection)
	_, err = ds.Select(t.Context(), formats.WithVars("v", "b/v", "c/v"))
	assert.NoError(t, err)
}

func TestBytesThatAreNoText(t *testing.T) {
	ds := files{
		".zgroup":       groupV2,
		"plain/.zarray": arrayV2("[2]", `"|V3"`), "plain/0": "\x01\x02\x03\x04\x05\x06",
		"blobs/.zarray": arrayV2("[1]", `"|O", "filters": [{"id": "vlen-bytes"}]`), "blobs/0": "\x01\x00\x00\x00\x02\x00\x00\x00\xff\x00",
	}.open(t)
	assert.Equal(t, "[255 0]", formattest.Values(t, ds, "blobs"))
	plain, err := formattest.Array(ds, "plain")
	require.NoError(t, err)
	plain, err = plain.Slice("::-1,1:")
	require.NoError(t, err)
	words, err := formattest.Words(plain)
	require.NoError(t, err)
	assert.Equal(t, []string{"5", "6", "2", "3"}, words)
}

func zipOf(t *testing.T, f files) *bytes.Reader {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, key := range slices.Sorted(maps.Keys(f)) {
		member, err := w.Create(key)
		require.NoError(t, err)
		_, err = member.Write([]byte(f[key]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return bytes.NewReader(archive.Bytes())
}

func TestAStoreDeepInAZip(t *testing.T) {
	r := zipOf(t, files{"README": "", "out/run/.zgroup": groupV2}.with("out/run/v", "x", "\x09"))
	assert.True(t, IsZip(r, r.Size(), nil))
	ds, err := OpenZip(t.Context(), "store", r, r.Size(), 0)
	require.NoError(t, err)
	defer ds.Close()
	assert.Equal(t, "9", formattest.Values(t, (*formats.Dataset)(ds), "v"))

	r = zipOf(t, files{"README": ""})
	assert.False(t, IsZip(r, r.Size(), nil))
	_, err = OpenZip(t.Context(), "store", r, r.Size(), 0)
	assert.ErrorContains(t, err, "holds no Zarr store")
}

// FuzzStore reads a store of one document under each of the root's names, and one chunk.
func FuzzStore(f *testing.F) {
	arrayV3 := `{"zarr_format": 3, "node_type": "array", "shape": [2], "data_type": "int8", "fill_value": 1, "dimension_names": ["v"],
		"chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [2]}}, "chunk_key_encoding": "v2", "codecs": ["bytes"],
		"attributes": {"scale_factor": 0.5, "_FillValue": 2}}`
	f.Add(arrayV3, "\x01\x02")
	f.Add(`{"zarr_format": 3, "node_type": "group", "consolidated_metadata": {"metadata": {"v": `+arrayV3+`}}}`, "\x01\x02")
	f.Add(arrayV2("[1]", `[["a", "<i2", [1]], ["b", "|V1"]]`), "\x01\x02\x03")
	f.Add(arrayV2("[1]", `"|O", "filters": [{"id": "vlen-utf8"}]`), "\x01\x00\x00\x00\x01\x00\x00\x00a")
	f.Add(cube().consolidate()[".zmetadata"], "\x01")
	f.Fuzz(func(t *testing.T, document, chunk string) {
		for _, name := range []string{"zarr.json", ".zarray", ".zmetadata"} {
			ds, err := Open(t.Context(), "store", files{name: document, "0": chunk, "v/0": chunk}.store())
			formattest.RequireKind(t, err)
			if err == nil {
				formattest.Drain(t, (*formats.Dataset)(ds))
				require.NoError(t, ds.Close())
			}
		}
	})
}
