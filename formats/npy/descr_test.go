package npy

import (
	"testing"

	"github.com/klauspost/compress/zip"
	"github.com/stretchr/testify/assert"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/testkit/formattest"
)

func TestDTypes(t *testing.T) {
	for _, c := range [][3]string{
		{"'|b1'", "\x01", "true"},
		{"'>f2'", "\x3e\x00", "1.5"},
		{"'|S3'", "a \x00", "'a '"},
		{"'|S4'", "a\x00b\x00", "'a\x00b'"},
		{"'<U3'", "\x00\x00\x00\x00x\x00\x00\x00\x00\x00\x00\x00", "'\x00x'"},
		{"'>U2'", "\x00\x00\x03\xbb\x00\x00\x00\x00", "'λ'"},
		{"'|V2'", "\x01\x02", "1 2"},
		{"'>M8[15m]'", "\x00\x00\x00\x00\x00\x00\x00\x03", "1970-01-01T00:45:00"},
		{"'>M8'", "\x80\x00\x00\x00\x00\x00\x00\x00", "null"},
		{"'>m8[ms]'", "\x00\x00\x00\x00\x00\x00\x00\x03", "3000000ns"},
		{"[('a', '>i2'), ('', '|V1'), ('b', '<i2'), ('', '|u1')]", "\x00\x01.\x02\x00\x03", "{1 2 3}"},
		{"[('a', [('', '|V1'), ('b', '|u1', (2,))], (2,))]", ".\x01\x02.\x03\x04", "{{1 2} {3 4}}"},
		{"[('a', ('|S1', {'h5py_encoding': 'ascii'})), ('b', ('|u1', (2,)), 1)]", "x\x01\x02", "{'x' 1 2}"},
	} {
		assert.Equal(t, c[2], formattest.Values(t, mustOpen(t, fileOf(c[0], "(1,)", c[1])), "data"), c[0])
	}
}

func TestFortranOrderLeavesCellsAlone(t *testing.T) {
	for _, descr := range []string{"('|u1', (2,))", "[('\xe9', '|u1', (2,))]"} {
		ds := mustOpen(t, withHeader("{'descr': "+descr+", 'fortran_order': True, 'shape': (2, 2)}", "\x00\x01\x02\x03\x04\x05\x06\x07"))
		names := []string{"data"}
		if descr[0] == '[' {
			names = append(names, "é")
		}
		assert.Equal(t, "0 1 4 5 2 3 6 7", formattest.Values(t, ds, names...))
	}
}

func TestRefusedDTypes(t *testing.T) {
	_, err := read(fileOf("[('n', '|u1'), ('in', [('o', '|O')])]", "(1,)", "pickle..."), "data", "n")
	assert.ErrorIs(t, err, formats.ErrUnsupported)
	assert.ErrorContains(t, err, "pickled")

	ds := mustOpen(t, fileOf("[('long', '<f16'), ('n', '|u1')]", "(1,)", "0123456789abcdef\x07"))
	assert.Equal(t, "7", formattest.Values(t, ds, "data", "n"))
	_, err = formattest.Read(ds, "data", "long")
	assert.ErrorContains(t, err, "long doubles")
}

func TestEndlessValuesOfNoBytes(t *testing.T) {
	for _, field := range []string{"'|S0'", "[]"} {
		file := fileOf("[('a', "+field+", (1000000000000,)), ('b', '|u1')]", "(1,)", "\x07")
		for _, file := range [][]byte{file, zipOf(t, zip.Deflate, "data.npy", string(file))} {
			ds := mustOpen(t, file)
			_, err := formattest.Read(ds, "data", "a")
			assert.ErrorContains(t, err, "of no bytes", field)
			assert.Equal(t, "7", formattest.Values(t, ds, "data", "b"))
		}
	}
}
