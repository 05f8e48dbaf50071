//go:build interop

package hdf5_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/formats/netcdf"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

var seed = flag.Int("seed", 1, "of the files that the peers write")

// python runs a script of testdata, and decodes the JSON that it prints.
func python(t *testing.T, result any, script string, args ...string) {
	t.Helper()
	python := os.Getenv("DTIO_PYTHON")
	require.NotEmpty(t, python, "DTIO_PYTHON must name a Python with h5py, hdf5plugin, netCDF4 and xarray")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), python, append([]string{filepath.Join("testdata", script)}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s", stderr.Bytes()[max(stderr.Len()-2000, 0):])
	require.NoError(t, json.Unmarshal(out, result))
}

// A peerCase is what h5py or netCDF4 reads from a slice.
type peerCase struct {
	File, Variable, Column, Slice string
	Shape                         []int64
	Numbers                       []float64
	Texts                         []string
}

func (c *peerCase) check(t *testing.T, ds *formats.Dataset) {
	label := fmt.Sprintf("%s %s %s [%s]", ds.Name(), c.Variable, c.Column, c.Slice)
	a, err := formattest.Array(ds, strings.Fields(c.Variable+" "+c.Column)...)
	require.NoError(t, err, label)
	a, err = a.Raw().Slice(c.Slice)
	require.NoError(t, err, label)
	require.Equal(t, c.Shape, a.Shape(), label)
	if c.Texts == nil {
		var got value.Values
		require.NoError(t, a.Read(t.Context(), &got, 0, a.Len()), label)
		assert.Equal(t, c.Numbers, got.Float64s(a.Type(), []float64{}), label)
		return
	}
	words, err := formattest.Words(a)
	require.NoError(t, err, label)
	assert.Equal(t, "'"+strings.Join(c.Texts, "' '")+"'", strings.Join(words, " "), label)
}

func TestInteropRandomFiles(t *testing.T) {
	dir := t.TempDir()
	var cases []peerCase
	python(t, &cases, "peer.py", dir, strconv.Itoa(*seed))
	require.Greater(t, len(cases), 500)
	byFile := map[string][]peerCase{}
	for _, c := range cases {
		byFile[c.File] = append(byFile[c.File], c)
	}
	checkAll := func(t *testing.T, name string, cases []peerCase) {
		ds := open(t, filepath.Join(dir, name))
		for _, c := range cases {
			c.check(t, ds)
		}
	}
	for name, cases := range byFile {
		t.Run(name, func(t *testing.T) { checkAll(t, name, cases) })
	}
	for i, options := range []string{
		"-f SHUF -f GZIP=1 -f FLET -L -c 2 -d 1 -s 8",
		"-l CONTI -f NONE -S PAGE -G 4096",
		"-f SZIP=8,NN -t 1 -a 64",
		"-f SOFF=0,IN -L -s 8:dtype -s 8:dspace -s 8:fill -s 8:pline -s 8:attr",
	} {
		t.Run("h5repack "+options, func(t *testing.T) {
			name := fmt.Sprintf("repacked%d.h5", i)
			cmd := exec.CommandContext(t.Context(), "h5repack", append(strings.Fields(options), "integers.h5", name)...)
			cmd.Dir = dir
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
			require.NotEmpty(t, byFile["integers.h5"])
			checkAll(t, name, byFile["integers.h5"])
		})
	}
}

// A point's series needs a few nodes of each index, of which each has some 100,000 entries.
func TestInteropASeriesReadsLittleOfAnIndex(t *testing.T) {
	dir := t.TempDir()
	var names []string
	python(t, &names, "large.py", dir)
	require.Len(t, names, 4)
	readSeries := func(name string, isLocal bool) *farFile {
		file := newFarFile(t, filepath.Join(dir, name))
		file.isLocal = isLocal
		a, err := file.open(t).Array("v")
		require.NoError(t, err)
		a, err = a.Slice(":,700")
		require.NoError(t, err)
		file.reset()
		got, err := dtio.Read[int32](t.Context(), a)
		require.NoError(t, err)
		assert.Equal(t, []int32{700, 10700, 20700, 30700, 40700, 50700, 60700, 70700, 80700, 90700}, got, name)
		return file
	}
	for _, name := range names {
		local := readSeries(name, true)
		assert.Less(t, local.bytes.Load(), local.size/8, name)
		// Four levels at most, and then the chunks, which lie too far apart for one request.
		assert.LessOrEqual(t, readSeries(name, false).calls.Load(), int64(4+10), name)
	}
}

var copied = flag.String("copy", "made_groups.nc made_kinds.nc made_names.nc made_classic.nc made_types_new.h5 era5_cds_instant.nc",
	"the shared files whose variables are copied to classic NetCDF")

func TestInteropClassicCopiesHaveTheSameValues(t *testing.T) {
	type copyCase struct{ Source, Variable, Copy string }
	var cases []copyCase
	dir := t.TempDir()
	for name := range strings.FieldsSeq(*copied) {
		ds := open(t, sharedFile(t, name))
		for _, variable := range ds.Names() {
			a, err := formattest.Array(ds, variable)
			if err != nil || a.Type().Kind == value.Struct || a.Type().Kind == value.List || a.Len() == 0 {
				continue
			}
			c := copyCase{ds.Name(), variable, filepath.Join(dir, fmt.Sprint(len(cases), ".nc"))}
			data, err := formattest.Convert(ds, netcdf.Write, formats.WithVars(variable))
			if assert.NoError(t, err) {
				require.NoError(t, os.WriteFile(c.Copy, data, 0o666))
				cases = append(cases, c)
			}
		}
	}
	require.Greater(t, len(cases), 50)
	list, err := json.Marshal(cases)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "list.json"), list, 0o666))
	var differences []string
	python(t, &differences, "copies.py", filepath.Join(dir, "list.json"))
	for _, difference := range differences {
		t.Error(difference)
	}
}
