package parquetread

import (
	"encoding/binary"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheEndsOfTheRangeOfNanoseconds(t *testing.T) {
	convert := func(at time.Time, unit time.Duration) (int64, error) {
		midnight := at.Truncate(24 * time.Hour)
		plain := binary.LittleEndian.AppendUint64(nil, uint64(at.Sub(midnight)))
		plain = binary.LittleEndian.AppendUint32(plain, uint32(midnight.Unix()/86400+unixJulianDay))
		dst := make([]byte, 8)
		err := convertInt96s(dst, plain, unit)
		return int64(binary.NativeEndian.Uint64(dst)), err
	}
	for last, beyond := range map[int64]time.Duration{math.MaxInt64: 1, math.MinInt64: -1} {
		got, err := convert(time.Unix(0, last), time.Nanosecond)
		require.NoError(t, err)
		require.Equal(t, last, got)

		far := time.Unix(0, last).Add(beyond)
		_, err = convert(far, time.Nanosecond)
		require.ErrorIs(t, err, errFarTime)
		got, err = convert(far, time.Microsecond)
		require.NoError(t, err)
		require.Equal(t, far.UnixMicro(), got)
	}
}
