package arrowio

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/testkit/shared"
)

// sharedDigests is what testdata/digest.py prints for the shared Parquet files.
const sharedDigests = "testdata/shared_parquet.jsonl"

func TestSharedParquetFiles(t *testing.T) {
	digests, err := os.ReadFile(sharedDigests)
	require.NoError(t, err)
	checkDigests(t, shared.Path(t, "files/parquet"), digests)
}

// checkDigests compares every column of the files in a folder with what pyarrow
// read. Columns are also read from a later row on, which must give the same values.
func checkDigests(t *testing.T, dir string, digests []byte) {
	require.NotEmpty(t, digests)
	for line := range bytes.Lines(digests) {
		var want struct {
			File    string
			Columns []*string
		}
		require.NoError(t, json.Unmarshal(line, &want))
		t.Run(want.File, func(t *testing.T) {
			file, err := os.ReadFile(filepath.Join(dir, want.File))
			require.NoError(t, err)
			ds := opened(t, file)
			fields := ds.Arrays()[0].Variable().Fields
			require.Len(t, fields, len(want.Columns))
			for i, f := range fields {
				rows, err := spellColumn(t, ds, f.Name, "")
				if want.Columns[i] == nil {
					assert.ErrorIs(t, err, formats.ErrUnsupported, f.Name)
					assert.ErrorContains(t, err, "cannot be read", f.Name)
					continue
				}
				if !assert.NoError(t, err) {
					continue
				}
				digest := fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(rows, ""))))
				assert.Equal(t, *want.Columns[i], digest, "%s starts with %.200q", f.Name, rows[:min(len(rows), 8)])
				if from := len(rows) * 2 / 3; from > 0 {
					last, err := spellColumn(t, ds, f.Name, fmt.Sprint(from, ":"))
					assert.NoError(t, err)
					assert.Equal(t, rows[from:], last, f.Name)
				}
			}
		})
	}
}

func spellColumn(t *testing.T, ds *model.Dataset, name, slice string) (rows []string, err error) {
	table, err := ds.Select(t.Context(), model.Selection{Columns: []string{name}, Slice: slice})
	if err != nil {
		return nil, err
	}
	records, err := NewRecordReader(t.Context(), (*formats.Table)(table))
	if err != nil {
		return nil, err
	}
	for records.Next() {
		column := records.Record().Column(0)
		for i := range column.Len() {
			rows = append(rows, spell(column, i)+"\n")
		}
	}
	return rows, records.Err()
}

// spell is the twin of the function of that name in testdata/digest.py.
func spell(a arrow.Array, i int) string {
	if a.IsNull(i) {
		return "null"
	}
	var parts []string
	switch a := a.(type) {
	case *array.Struct:
		for field := range a.NumField() {
			parts = append(parts, spell(a.Field(field), i))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case array.ListLike:
		for from, to := a.ValueOffsets(i); from < to; from++ {
			parts = append(parts, spell(a.ListValues(), int(from)))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case *array.String:
		return fmt.Sprintf("'%x", a.Value(i))
	case *array.Float32:
		return spellFloat(float64(a.Value(i)))
	case *array.Float64:
		return spellFloat(a.Value(i))
	case *array.Timestamp:
		return fmt.Sprint(int64(a.Value(i)))
	case *array.Duration:
		return fmt.Sprint(int64(a.Value(i)))
	case *array.Date32:
		return fmt.Sprint(int32(a.Value(i)))
	}
	return a.ValueStr(i)
}

func spellFloat(x float64) string {
	if math.IsNaN(x) {
		return "nan"
	}
	return fmt.Sprintf("%016x", math.Float64bits(x))
}
