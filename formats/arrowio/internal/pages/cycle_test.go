package pages

import (
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/stretchr/testify/require"
)

func TestCycles(t *testing.T) {
	typ := arrow.PrimitiveTypes.Int64
	for _, c := range []cycle{
		{0, 1, 1, 1}, {0, 1, 7, 1003}, {2, 3, 300, 5000}, {15, 16, 5, 100}, {999, 1000, 3, 1500},
		{0, 1, MaxEntries, 3 * MaxEntries}, {1 << 40, 1<<40 + 3, 2, 10},
	} {
		// The second group has other entries, and the pages that the first left.
		var groups []rowGroup
		var want []arrow.Array
		for _, scale := range []int64{10, -7} {
			entries := sequence(c.entries, func(i int) int64 { return int64(i) * scale })
			groups = append(groups, rowGroup{c.rows, func(e *Encoder) { e.AddCycle(numbers(typ, entries).Data(), c.phase, c.repeat) }})
			want = append(want, numbers(typ, sequence(c.rows, func(row int) int64 {
				return entries[(c.phase+int64(row))/c.repeat%int64(c.entries)]
			})))
		}
		require.True(t, array.Equal(concat(t, want...), readColumn(t, write(t, "zstd", typ, groups...))), "%+v", c)
	}
}
