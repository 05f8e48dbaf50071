package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/value"
)

func number[T any](typ *datatype.Type, x T, digits int) string {
	return string(Append(nil, &value.Type{Number: typ}, valuesOf(x), 0, digits))
}

func TestNumbers(t *testing.T) {
	for want, got := range map[string]string{
		"0.1":                  number(datatype.Float32, float32(0.1), 0),
		"26.769999":            number(datatype.Float32, float32(26.769999), 0),
		"26.77":                number(datatype.Float32, float32(26.769999), 7),
		"0.30000000000000004":  number(datatype.Float64, 0.30000000000000004, 7),
		"1000000":              number(datatype.Float64, 1e6, 0),
		"1e+16":                number(datatype.Float64, 1e16, 0),
		"5e-324":               number(datatype.Float64, 5e-324, 0),
		"-0":                   number(datatype.Float64, math.Copysign(0, -1), 0),
		"NaN":                  number(datatype.Float64, math.NaN(), 0),
		"-Infinity":            number(datatype.Float32, float32(math.Inf(-1)), 7),
		"39.71875":             number(datatype.Float16, uint16(0x50f7), 0),
		"(-1-0j)":              number(datatype.Complex128, complex(-1, math.Copysign(0, -1)), 0),
		"-128":                 number(datatype.Int8, int8(-128), 0),
		"-32768":               number(datatype.Int16, int16(-32768), 0),
		"65535":                number(datatype.Uint16, uint16(65535), 0),
		"4294967295":           number(datatype.Uint32, uint32(math.MaxUint32), 0),
		"-9223372036854775808": number(datatype.Int64, int64(math.MinInt64), 0),
	} {
		require.Equal(t, want, got)
	}
}

func TestFloatsReadBackExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		single, double := math.Float32frombits(r.Uint32()), math.Float64frombits(r.Uint64())
		if math.IsNaN(float64(single) + double) {
			continue
		}
		got, err := strconv.ParseFloat(number(datatype.Float32, single, 0), 32)
		require.NoError(t, err)
		require.Equal(t, single, float32(got))
		got, err = strconv.ParseFloat(number(datatype.Float64, double, 0), 64)
		require.NoError(t, err)
		require.Equal(t, double, got)
	}
}
