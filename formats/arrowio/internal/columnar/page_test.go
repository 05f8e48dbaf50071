package columnar

import (
	"testing"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/stretchr/testify/require"
)

func TestPagesThatFallShort(t *testing.T) {
	runThenPacked := []byte{10 << 1, 1, 2<<1 | 1, 0xff, 0xff}
	require.True(t, holdsRuns(runThenPacked, 26, 1))
	require.False(t, holdsRuns(runThenPacked, 27, 1))
	require.True(t, holdsRuns(runThenPacked[:4], 18, 1), "the last stretch need not be padded")
	require.False(t, holdsRuns(runThenPacked[:4], 19, 1))
	require.False(t, holdsRuns([]byte{0, 1, 2, 1}, 1, 1), "an empty run ends the data")

	fiveDeltas := []byte{0x80, 1, 4, 5, 0}
	require.True(t, hasSaneDeltas(parquet.Encodings.DeltaBinaryPacked, fiveDeltas, 5))
	require.False(t, hasSaneDeltas(parquet.Encodings.DeltaBinaryPacked, fiveDeltas, 4))
	require.False(t, hasSaneDeltas(parquet.Encodings.DeltaByteArray, []byte{0x80, 0x80, 0x80, 0x80, 4, 1, 5, 0}, 5))
}
