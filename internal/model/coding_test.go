package model

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/value"
)

func numpyTimes(t *testing.T, unit string, duration bool, values ...int64) *Array {
	coding, err := value.NumpyTime(unit, duration)
	require.NoError(t, err)
	return arrayOf(coded(stored("v", values), coding))
}

func TestNumpyTimes(t *testing.T) {
	for unit, want := range map[string]string{
		"Y": "1967-01-01T00:00:00Z", "M": "1969-10-01T00:00:00Z", "W": "1969-12-11T00:00:00Z", "D": "1969-12-29T00:00:00Z",
		"h": "1969-12-31T21:00:00Z", "15m": "1969-12-31T23:15:00Z", "ms": "1969-12-31T23:59:59.997Z", "ns": "1969-12-31T23:59:59.999999997Z",
	} {
		times := make([]time.Time, 2)
		require.NoError(t, numpyTimes(t, unit, false, -3, math.MinInt64).ReadObjects(t.Context(), Objects{Times: times}, nil))
		assert.Equal(t, want, times[0].Format(time.RFC3339Nano))
		assert.Zero(t, times[1])
	}
	durations := make([]time.Duration, 1)
	require.NoError(t, numpyTimes(t, "2D", true, 3).ReadObjects(t.Context(), Objects{Durations: durations}, nil))
	assert.Equal(t, 6*24*time.Hour, durations[0])
	assert.ErrorIs(t, numpyTimes(t, "D", true, 1e6).ReadObjects(t.Context(), Objects{Durations: durations}, nil), errkind.ErrValue)
}

func TestUnitsThatNoTimeTypeHas(t *testing.T) {
	for _, a := range []*Array{numpyTimes(t, "ps", false, 1), numpyTimes(t, "M", true, 1)} {
		assert.Equal(t, "int64", a.Type().String())
		assert.Len(t, a.Notes(), 1)
	}
	for _, unit := range []string{"x", "0s", "99999999999999999999s", "9223372036854775807h"} {
		_, err := value.NumpyTime(unit, false)
		assert.ErrorIs(t, err, errkind.ErrMalformed, unit)
	}
}

func TestTimesBeyondTheirTypeAreErrors(t *testing.T) {
	days := value.Coding{Clock: &value.Clock{Kind: value.Time, Unit: time.Microsecond, Step: 86400e6}}
	for _, a := range []*Array{
		numpyTimes(t, "D", false, 1<<31), numpyTimes(t, "Y", false, 1<<40), numpyTimes(t, "h", false, 1<<62),
		arrayOf(coded(stored("v", []float64{1e20}), days)), arrayOf(coded(stored("v", []float32{float32(math.Inf(1))}), days)),
		arrayOf(coded(stored("v", []uint64{math.MaxUint64}), days)),
	} {
		assert.ErrorIs(t, a.Read(t.Context(), new(value.Values), 0, 1), errkind.ErrValue)
	}
}

func TestFractionsOfATimeUnit(t *testing.T) {
	days := value.Coding{Missing: []any{1e20}, Scaled: true, Scale: 0.5, Clock: &value.Clock{Kind: value.Time, Unit: time.Second, Epoch: 10, Step: 86400}}
	a := arrayOf(coded(stored("v", []float64{1. / 12, -1, 1e20, math.NaN()}), days))
	assert.Equal(t, []any{3610., -43190., nil, nil}, all(t, a))
}
