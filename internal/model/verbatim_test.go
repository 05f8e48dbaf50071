package model

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

func TestFillsBecomeNaNsOnEveryPath(t *testing.T) {
	// The decoys are the fill with its bytes reversed, which only the file may hold.
	checkFills(t, -999, math.Float32frombits(0x00c079c4))
	checkFills(t, -999, math.Float64frombits(0x388fc0))
}

func checkFills[F float32 | float64](t *testing.T, fill, decoy F) {
	values := make([]F, 301*1003)
	for i := range values {
		values[i] = [...]F{F(i), fill, decoy}[i%13%3]
	}
	for _, rep := range []datatype.Rep{datatype.Native, datatype.External32, datatype.LittleEndian} {
		data, err := segment.PackSlice(values, rep)
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), "values")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		file, err := mmapio.Open(path)
		require.NoError(t, err)
		defer file.Close()
		for _, source := range []*storage.Source{sourceOf(data), storage.NewSource(file, int64(len(data)))} {
			v := coded(stored("v", values, Dim{Name: "y", Len: 301}, Dim{Name: "x", Len: 1003}), value.Coding{Missing: []any{float64(fill)}})
			v.Source, v.Rep = source, rep
			for _, text := range []string{":", "7", ":,7", "::2,3:900", ":,::2", "::9,5:9"} {
				a := sliced(t, arrayOf(v), text)
				got, err := numbers[F](a)
				require.NoError(t, err)
				raw, err := numbers[F](a.Raw())
				require.NoError(t, err)
				require.Contains(t, raw[:min(len(raw), 100)], fill)
				require.True(t, slices.EqualFunc(raw, got, func(stored, x F) bool {
					return stored == fill && math.IsNaN(float64(x)) || stored != fill && stored == x
				}), "%T %v %s", fill, rep, text)
			}
		}
	}
}
