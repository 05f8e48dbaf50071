package netcdf

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/format/cdf"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/mmapio"
)

// BenchmarkDecoding sets a read that looks for the default fill beside the bare
// copy of the same slice.
func BenchmarkDecoding(b *testing.B) {
	cube := openCube(b)
	for _, c := range [][2]string{
		{"plane_z", "7"}, {"plane_y", ":,7"}, {"plane_x", "...,7"}, {"box", "9:73,9:73,9:73"},
		{"series", ":,7,7"}, {"every4", "::4,::4,::4"}, {"whole", ""},
	} {
		a, err := cube.Slice(c[1])
		require.NoError(b, err)
		dst, ctx := rawbytes.Of(make([]float32, a.Len())), b.Context()
		for _, way := range []struct {
			name string
			read func() error
		}{
			{"copy", func() error { _, err := a.ReadStoredBox(ctx, dst, nil); return err }},
			{"decode", func() error { return a.ReadNumbers(ctx, dst, datatype.Float32, nil) }},
		} {
			b.Run(c[0]+"/"+way.name, func(b *testing.B) {
				b.ReportAllocs()
				require.NoError(b, way.read())
				for b.Loop() {
					if err := way.read(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func openCube(b *testing.B) *model.Array {
	h := cdf.Header{
		Dims: []cdf.Dim{{Name: "z", Len: 512}, {Name: "y", Len: 512}, {Name: "x", Len: 256}},
		Vars: []cdf.Var{{Name: "v", Dims: []int{0, 1, 2}, Type: cdf.Float}},
	}
	require.NoError(b, h.Layout())
	data := append(make([]byte, 0, h.FileSize()), h.Encode()...)
	for i := range 512 * 512 * 256 {
		data = binary.BigEndian.AppendUint32(data, math.Float32bits(float32(i+1)))
	}
	path := filepath.Join(b.TempDir(), "cube.nc")
	require.NoError(b, os.WriteFile(path, data, 0o600))
	f, err := mmapio.Open(path)
	require.NoError(b, err)
	b.Cleanup(func() { f.Close() })
	ds, err := Open(b.Context(), path, f, h.FileSize())
	require.NoError(b, err)
	a, err := (*model.Dataset)(ds).Array("v")
	require.NoError(b, err)
	return a
}
