package convert

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/testkit/formattest"
	"github.com/dtio/dtio/internal/value"
)

var streamFormats = []string{"parquet", "arrow", "arrows", "csv", "npy", "nc", "fits", "bin"}

// convertAll writes variables in a format, and checks that no temporary file is left.
func convertAll(t *testing.T, format string, memory int64, vars ...*model.Variable) {
	ds := model.NewDataset(model.Header{Name: "test", Vars: vars})
	ds.LimitMemory(memory)
	job := Job{Format: Format{Name: format}, Progress: func(float64) {}}
	job.Walk.Inputs = model.Inputs{Names: []string{"test"}, Open: func(context.Context, string) (*model.Dataset, error) { return ds, nil }}
	require.NoError(t, job.Write(t.Context(), io.Discard))
	assert.Zero(t, ds.Resources().Spooled(), format)
}

func TestEveryWriterDecodesEachChunkOnce(t *testing.T) {
	for _, format := range streamFormats {
		for _, memory := range []int64{0, 128 << 10} {
			series := formattest.NewCounted([]int64{60, 30, 30}, []int64{60, 4, 4})
			maps := formattest.NewCounted([]int64{60, 30, 30}, []int64{1, 30, 30})
			convertAll(t, format, memory, series.Variable("series"), maps.Variable("maps"))
			for _, c := range []*formattest.Counted{series, maps} {
				_, most := c.Decodes()
				assert.Equal(t, 1, most, "%s in %d bytes", format, memory)
			}
		}
	}
}

// tallied counts the bytes that are read from it.
type tallied struct {
	*bytes.Reader
	bytes atomic.Int64
}

func (r *tallied) ReadAt(p []byte, off int64) (int, error) {
	r.bytes.Add(int64(len(p)))
	return r.Reader.ReadAt(p, off)
}

func TestEveryWriterReadsATableOnce(t *testing.T) {
	const rows, columns = 20_000, 12
	for _, format := range streamFormats {
		source := &tallied{Reader: bytes.NewReader(bytes.Repeat([]byte("text"), rows*columns))}
		table := &model.Variable{
			Name: "table", Kind: value.Struct, Width: 4 * columns, Dims: []model.Dim{{Len: rows}}, Source: storage.NewSource(source, source.Size()),
			Fields: []*model.Variable{{Name: "label", Kind: value.Text, Type: datatype.Char, Width: 4}},
		}
		for i := int64(1); i < columns; i++ {
			table.Fields = append(table.Fields, &model.Variable{Name: fmt.Sprint("c", i), Offset: 4 * i, Type: datatype.Int32})
		}
		convertAll(t, format, 512<<10, table)
		assert.Equal(t, source.Size(), source.bytes.Load(), format)
	}
}
