package model

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/value"
)

func selected(t *testing.T, d *Dataset, s Selection) *Table {
	t.Helper()
	table, err := d.Select(t.Context(), s)
	require.NoError(t, err)
	return table
}

// Every coordinate is a known function of the indices, which the values give away.
func TestCoordinatesLineUpWithTheValues(t *testing.T) {
	z, y, x := Dim{Name: "z", Len: 3}, Dim{Name: "y", Len: 4}, Dim{Name: "x", Len: 5}
	d := datasetOf(
		withAttrs(stored("v", counting(60), z, y, x), "coordinates", "xy xz name one absent x"),
		stored("x", []float32{0, 10, 20, 30, 40}),
		stored("xy", counting(20), x, y),
		coded(stored("xz", counting(15), x, z), value.Coding{Missing: []any{int64(4)}}),
		texts("name", "a\x00bbc\x00dd", 2, y),
		stored("one", []int8{7}, []Dim{}...),
	)
	row := func(k, j, i int) []any {
		xz := any(float64(3*i + k))
		if xz == 4. {
			xz = nil
		}
		return []any{float64(k), float64(j), float64(10 * i), float64(4*i + j), xz, []string{"a", "bb", "c", "dd"}[j], 7., float64(20*k + 5*j + i)}
	}
	r, terms := rand.New(rand.NewPCG(3, 4)), []string{":", ":", "::-1", "1", "1::2", "2:"}
	values := make([]value.Values, 8)
	for range rounds(300) {
		slice := fmt.Sprintf("%s,%s,%s", terms[r.IntN(6)], terms[r.IntN(6)], terms[r.IntN(6)])
		table := selected(t, d, Selection{Slice: slice})
		cols, first := table.Columns(), r.Int64N(table.Rows())
		n := 1 + r.Int64N(table.Rows()-first)
		require.Len(t, cols, 8)
		require.NoError(t, NewScan(cols, ScanOptions{}).Read(t.Context(), values, first, n))
		for c, col := range cols {
			got, once := list(col.Type, &values[c]), all(t, col.Array)
			for i, v := range rawbytes.As[int32](values[7].Data) {
				require.Equal(t, row(int(v/20), int(v/5%4), int(v%5))[c], got[i], "%s of %s", col.Name, slice)
				if col.Repeat > 0 {
					require.Equal(t, got[i], once[(first+int64(i))/col.Repeat%col.Array.Len()])
				}
			}
			var alone value.Values
			require.NoError(t, col.Read(t.Context(), &alone, first, n))
			require.Equal(t, got, list(col.Type, &alone))
		}
	}
}

func TestPackedIntegersMakeADictionary(t *testing.T) {
	v := coded(stored("v", []int16{5}), value.Coding{Missing: []any{int64(1)}, Scaled: true, Scale: 0.5})
	v.Attrs = value.Attrs{{Name: "scale_factor"}, {Name: "units"}}
	c := selected(t, datasetOf(v), Selection{}).Values()[0]
	var dictionary value.Values
	require.NoError(t, c.Decode(&dictionary, rawbytes.Of([]int16{0, 1, 2})))
	assert.Equal(t, []any{0., nil, 1.}, list(c.Type, &dictionary))
	assert.Equal(t, []any{5.}, all(t, c.Raw().Array))
	assert.Equal(t, value.Attrs{{Name: "units"}}, c.DecodedAttrs())
	assert.Equal(t, v.Attrs, c.Raw().DecodedAttrs())
}
