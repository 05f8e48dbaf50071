package parquetread

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// FuzzFooter has no guard against panics: damage must come as an error, or as
// columns that are refused.
func FuzzFooter(f *testing.F) {
	for _, name := range []string{"alltypes_plain", "nullable.impala", "repeated_no_annotation", "old_list_structure"} {
		file, err := os.ReadFile(shared.Path(f, "files/parquet/"+name+".parquet"))
		require.NoError(f, err)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		table, err := Open(t.Context(), columnar.File{Reader: bytes.NewReader(file), Size: int64(len(file))})
		if err != nil {
			return
		}
		if header, err := table.Header(); err == nil {
			require.Len(t, header.Vars[0].Fields, len(table.Fields))
		}
	})
}
