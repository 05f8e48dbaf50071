package pages

import (
	"bytes"
	"math"

	"github.com/apache/arrow/go/v15/parquet/metadata"
)

// maxBound is the length of the longest string that goes into the footer.
const maxBound = 256

// numberStats returns the bounds of values, by the rules of parquet.thrift
// ("ColumnOrder"): a NaN is never a bound, and a zero bound is -0 below and +0
// above. Values that include a NaN get no bounds at all. Readers that order
// NaN above all numbers, as DuckDB does, would skip rows that a filter wants.
func numberStats[T physical](values []T) (stats metadata.EncodedStatistics) {
	if len(values) == 0 {
		return stats
	}
	low, high := values[0], values[0]
	for _, v := range values {
		switch {
		case v >= low && v <= high:
		case v < low:
			low = v
		case v > high:
			high = v
		default:
			return stats
		}
	}
	if low == 0 {
		low = T(math.Copysign(0, -1))
	}
	if high == 0 {
		high = 0
	}
	stats.SetMin(appendPlain(nil, []T{low})).SetMax(appendPlain(nil, []T{high}))
	return stats
}

// boolStats returns the bounds of n booleans, of which so many are set.
func boolStats(set, n int) (stats metadata.EncodedStatistics) {
	if n > 0 {
		stats.SetMin([]byte{byte(set / n)}).SetMax([]byte{byte(min(set, 1))})
	}
	return stats
}

// stringStats returns the bounds of the picked strings, in the order of bytes.
func stringStats(s texts, picked []int32) (stats metadata.EncodedStatistics) {
	if len(picked) == 0 {
		return stats
	}
	low, high := s.at(picked[0]), s.at(picked[0])
	for _, i := range picked {
		if text := s.at(i); bytes.Compare(text, high) > 0 {
			high = text
		} else if bytes.Compare(text, low) < 0 {
			low = text
		}
	}
	if len(low) <= maxBound && len(high) <= maxBound {
		// A nil bound would not be written, so an empty one must not be nil.
		stats.SetMin(append([]byte{}, low...)).SetMax(append([]byte{}, high...))
	}
	return stats
}
