package npy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

func TestWriteBytes(t *testing.T) {
	got, err := formattest.Convert(mustOpen(t, fileOf("'>i2'", "(3,)", "\x00\x01\x00\x02\x00\x03")), Write, formats.WithSlice("::-2"))
	require.NoError(t, err)
	header := fmt.Sprintf("%-117s\n", "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }")
	assert.Equal(t, magic+"\x01\x00\x76\x00"+header+"\x03\x00\x01\x00", string(got))
}

func TestWriteRoundTrip(t *testing.T) {
	for _, c := range [][3]string{
		{"'|S3'", "ab\x00", "'|S3'"},
		{"'|S3'", "a\x00b", "'|S3'"},
		{"'|S2'", "\xe9a", "'<U2'"},
		{"'>M8[M]'", "\x00\x00\x00\x00\x00\x00\x00\x0e", "'<M8[D]'"},
		{"'>M8[D]'", "\x80\x00\x00\x00\x00\x00\x00\x00", "'<M8[D]'"},
		{"'>m8[h]'", "\x00\x00\x00\x00\x00\x00\x00\x02", "'<m8[s]'"},
		{"'>M8[us]'", "\x00\x00\x00\x00\x00\x00\x00\x02", "'<M8[us]'"},
		{`[("'", '|b1')]`, "\x01", `[("'", '|b1')]`},
		{"[('a', '|u1'), ('', '|V1'), ('n', [('b', '>i2'), ('', '|V1'), ('s', '|S1', (2,))], (2,))]", "\x01.\x00\x02.ab\x00\x03.cd",
			"[('a', '|u1'), ('n', [('b', '<i2'), ('s', '|S1', (2,))], (2,))]"},
	} {
		ds := mustOpen(t, fileOf(c[0], "(2,)", c[1]+c[1]))
		out, err := formattest.Convert(ds, Write)
		require.NoError(t, err)
		assert.Contains(t, string(out), "'descr': "+c[2]+",")
		assert.Equal(t, formattest.Values(t, ds, "data"), formattest.Values(t, mustOpen(t, out), "data"))
	}
}

func TestWriteManyBatches(t *testing.T) {
	const n = 100_000
	ints, floats := make([]int32, n), make([]float64, n)
	for i := range ints {
		ints[i], floats[i] = int32(i), float64(-i)
	}
	ds := formattest.Dataset(formattest.Numbers("i", datatype.Int32, ints), formattest.Numbers("f", datatype.Float64, floats))
	out, err := formattest.Convert(ds, Write, formats.WithVars("i", "f"))
	require.NoError(t, err)
	for _, name := range []string{"i", "f"} {
		assert.True(t, formattest.Values(t, ds, name) == formattest.Values(t, mustOpen(t, out), "data", name), name)
	}
}

func TestWriteNulls(t *testing.T) {
	out, err := formattest.Convert(formattest.Dataset(formattest.Numbers("x", datatype.Float32, []float32{1, 2}, 1)), Write)
	require.NoError(t, err)
	assert.Equal(t, "1 nan", formattest.Values(t, mustOpen(t, out), "data"))

	_, err = formattest.Convert(formattest.Dataset(formattest.Numbers("x", datatype.Int16, []int16{1, 2}, 1)), Write)
	assert.ErrorIs(t, err, formats.ErrValue)
	assert.ErrorContains(t, err, "value 1 is missing")
}

func TestWriteRefusesLists(t *testing.T) {
	v := formattest.Numbers("x", datatype.Int32, [][2]int32{{0, 0}})
	v.Kind, v.Item = value.List, &model.Variable{Type: datatype.Uint8}
	_, err := formattest.Convert(formattest.Dataset(v), Write)
	assert.ErrorIs(t, err, formats.ErrUnsupported)
}

func TestLongHeaderTakesVersion2(t *testing.T) {
	header, err := encodeHeader("[('"+strings.Repeat("n", 1<<16)+"', '|u1')]", []int64{0})
	require.NoError(t, err)
	assert.EqualValues(t, 2, header[6])
	assert.Zero(t, len(header)%alignment)
	assert.Empty(t, formattest.Values(t, mustOpen(t, header), "data"))
}
