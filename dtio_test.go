package dtio_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/formats"
)

func openBytes(t *testing.T, data string, opts ...dtio.Option) (*dtio.Dataset, error) {
	return dtio.OpenReader(t.Context(), "in", bytes.NewReader([]byte(data)), int64(len(data)), opts...)
}

func sample(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(data)
}

func TestFormatComesFromTheContentsUnlessGiven(t *testing.T) {
	bare := dtio.WithDType("u1")
	for _, c := range []struct {
		data string
		opts []dtio.Option
		want string
	}{
		{sample(t, "sst.nc"), nil, "netcdf"},
		{sample(t, "catalogue.fits"), nil, "fits"},
		{sample(t, "run.dat"), nil, "fortran"},
		{"just some bytes", []dtio.Option{bare}, "raw"},
		{sample(t, "run.dat"), []dtio.Option{bare, dtio.WithFormat("raw")}, "raw"},
		{"PAR1 by chance", []dtio.Option{bare, dtio.WithFormat("raw")}, "raw"},
	} {
		ds, err := openBytes(t, c.data, c.opts...)
		require.NoError(t, err)
		assert.Equal(t, c.want, ds.Format())
		assert.NoError(t, ds.Close())
	}
}

func TestOpenThatFails(t *testing.T) {
	for _, c := range []struct {
		data string
		opts []dtio.Option
		kind error
		want string
	}{
		{"just some bytes", nil, formats.ErrSelection, "its 15 bytes are bare values, describe them"},
		{"404:\r\n Not Found\n", nil, formats.ErrSelection, `Fortran: it is text, starting "404: Not Found"; if`},
		{"\x1f\x9d\x90abc", nil, formats.ErrSelection, "like a .Z file"},
		{"FEA1\x00\x00\x00\x00\x01", nil, formats.ErrSelection, "Feather file of version 1"},
		{"MATLAB 5.0 MAT-file, Platform: GLNXA64", nil, formats.ErrSelection, "save -v7.3"},
		{"\x00\x00\x00\x00\x00", nil, formats.ErrSelection, "starts with zeros"},
		{"AB\xc8\xf1CD\xe0\x41", nil, formats.ErrSelection, "Fortran; if"},
		{sample(t, "sst.nc"), []dtio.Option{dtio.WithShape(3)}, formats.ErrSelection, "describes its own values"},
		{sample(t, "sst.nc"), []dtio.Option{dtio.WithFormat("tiff")}, formats.ErrSelection, `"tiff" is not one of the formats`},
		{sample(t, "run.dat"), []dtio.Option{dtio.WithFormat("netcdf")}, formats.ErrMalformed, "NetCDF"},
		{"CDF", nil, formats.ErrTruncated, "truncated"},
		{"<html>", []dtio.Option{dtio.WithDType("u1")}, formats.ErrUnsupported, "HTML page"},
	} {
		_, err := openBytes(t, c.data, c.opts...)
		assert.ErrorIs(t, err, c.kind)
		assert.ErrorContains(t, err, c.want)
	}
	_, err := dtio.Open("testdata/absent.nc")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = dtio.Open("testdata")
	assert.ErrorContains(t, err, "directory")
}

func TestFormatErrorNamesTheFormat(t *testing.T) {
	_, err := openBytes(t, "PAR1....PAR1")
	var refusal *dtio.FormatError
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, dtio.FormatError{Name: "in", Format: "parquet"}, *refusal)
	assert.ErrorContains(t, err, "in: this is a Parquet file")
}

func TestContextOnlyGovernsOpening(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ds, err := dtio.OpenContext(ctx, "testdata/sst.nc")
	require.NoError(t, err)
	defer ds.Close()
	cancel()
	lat, err := ds.Array("lat")
	require.NoError(t, err)
	assert.Len(t, read[float32](t, lat), 90)

	_, err = dtio.OpenContext(ctx, "testdata/sst.nc")
	assert.ErrorIs(t, err, context.Canceled)
}
