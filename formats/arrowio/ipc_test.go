package arrowio

import (
	"bytes"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/model"
)

// A bytes.Buffer cannot seek, which Arrow's file writer would need.
func TestIPCFileWithoutSeeking(t *testing.T) {
	table := choose(t, grid(2, 200, 1000), model.Selection{})
	want := recordsOf(t, table)
	plain := len(written(t, IPCFile, table))
	for _, codec := range []string{"none", "zstd", "lz4"} {
		data := written(t, IPCFile, table, WithCompression(codec))
		require.Equal(t, codec != "none", len(data) < plain/2)
		file, err := ipc.NewFileReader(bytes.NewReader(data))
		require.NoError(t, err)
		require.Equal(t, len(want), file.NumRecords())
		last, err := file.RecordAt(len(want) - 1)
		require.NoError(t, err)
		requireSameColumns(t, want[len(want)-1].Columns(), last.Columns())
	}
}
