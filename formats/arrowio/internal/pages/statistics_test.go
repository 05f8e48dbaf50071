package pages

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/stretchr/testify/require"
)

type bounds struct {
	low, high []byte
	nulls     int64
}

func footerStats(t *testing.T, a arrow.Array) bounds {
	stats := write(t, "zstd", a.DataType(), whole(a)).MetaData().RowGroups[0].Columns[0].MetaData.Statistics
	return bounds{stats.MinValue, stats.MaxValue, *stats.NullCount}
}

func TestFloatBounds(t *testing.T) {
	plain := func(f float64) []byte { return binary.LittleEndian.AppendUint64(nil, math.Float64bits(f)) }
	minusZero, nan := math.Copysign(0, -1), math.NaN()
	for name, c := range map[string]struct {
		values []float64
		nulls  []int
		want   bounds
	}{
		"ordinary":         {[]float64{2, -1, math.Inf(1)}, nil, bounds{plain(-1), plain(math.Inf(1)), 0}},
		"zero is least":    {[]float64{0, 1}, nil, bounds{plain(minusZero), plain(1), 0}},
		"zero is greatest": {[]float64{-1, minusZero}, nil, bounds{plain(-1), plain(0), 0}},
		"NaN first":        {[]float64{nan, 1}, nil, bounds{}},
		"NaN last":         {[]float64{1, nan}, nil, bounds{}},
		"NaN under a null": {[]float64{1, nan}, []int{1}, bounds{plain(1), plain(1), 1}},
		"NaN in an entry":  {sequence(64, func(i int) float64 { return []float64{1, nan}[i%2] }), nil, bounds{}},
		"only nulls":       {[]float64{1}, []int{0}, bounds{nulls: 1}},
	} {
		require.Equal(t, c.want, footerStats(t, numbers(arrow.PrimitiveTypes.Float64, c.values, c.nulls...)), name)
	}
}

func TestOtherBounds(t *testing.T) {
	of := func(typ arrow.DataType, text string) bounds { return footerStats(t, fromJSON(t, typ, text)) }
	require.Equal(t, bounds{[]byte{0xfd, 0xff, 0xff, 0xff}, []byte{2, 0, 0, 0}, 0}, of(arrow.PrimitiveTypes.Int8, `[2,-3]`))
	require.Equal(t, bounds{[]byte{0, 0, 0, 0}, []byte{200, 0, 0, 0}, 0}, of(arrow.PrimitiveTypes.Uint8, `[200,0]`))
	require.Equal(t, bounds{[]byte{1}, []byte{1}, 1}, of(arrow.FixedWidthTypes.Boolean, `[true,null]`))
	require.Equal(t, bounds{[]byte{0}, []byte{1}, 0}, of(arrow.FixedWidthTypes.Boolean, `[true,false]`))
	require.Equal(t, bounds{[]byte{}, []byte("é"), 1}, of(arrow.BinaryTypes.String, `["z","é",null,""]`))
	require.Equal(t, bounds{}, of(arrow.BinaryTypes.String, `["a","`+strings.Repeat("b", maxBound+1)+`"]`))
}
