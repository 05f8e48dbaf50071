//go:build interop

package netcdf

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/model"
)

// showScript prints the last variable named v or t of each file, as netCDF4 decodes it.
const showScript = `
import sys, netCDF4, numpy
for path in sys.argv[1:]:
    with netCDF4.Dataset(path) as ds:
        v = ds.variables.get("v", ds.variables.get("t"))
        values = v[:]
        if "since" in getattr(v, "units", ""):
            values = [None if x is numpy.ma.masked else str(netCDF4.num2date(x, v.units, v.calendar)) for x in values]
        else:
            values = values.tolist()
        print(values)
`

func TestInteropNetCDF4ReadsWhatIsWritten(t *testing.T) {
	want := map[string]string{
		"int64": "[1]", "bool": "[1, 0]", "nulls": "[None, 1]", "null bytes": "[None, 255]", "null and NaN": "[None, nan]",
		"the default fill": "[65535, 1]", "no fill is free": "[65535, 65534, 65533, 0, None]",
		"default of bytes": "[-127, 1]", "saturated bytes": "[255, 254, 253, 0]",
		"times": "['1969-12-31 23:59:59', None]", "dates": "['1422-06-03 00:00:00']", "complex": "[[1.0, 2.0]]",
		"float16": "[-2.5]", "bits": "[[1, 0, 1]]", "text": "['東', '']", "attributes that decode": "[2]",
		"records": "[[1.0, 0.5, 0.0], [2.5, None, 1.5]]", "scalar": "2.5", "no records": "[]",
	}
	files := map[string][]byte{}
	for name, c := range conversions() {
		files[name] = written(t, datasetOf(c.v), model.Selection{})
	}
	for name, slice := range map[string]string{"records": ":,::-1", "scalar": "1,2", "no records": ":0"} {
		files[name] = written(t, open(t, station(t)), model.Selection{Slice: slice})
	}
	args, dir := []string{"-X", "utf8", "-W", "ignore", "-c", showScript}, t.TempDir()
	var lines []string
	for name, data := range files {
		path := filepath.Join(dir, name+".nc")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		out, err := exec.Command("ncdump", path).CombinedOutput()
		require.NoError(t, err, "%s: %s", name, out)
		args, lines = append(args, path), append(lines, want[name])
	}
	out, err := exec.Command(os.Getenv("DTIO_PYTHON"), args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, lines, strings.Split(strings.TrimSpace(string(out)), "\n"))
}
