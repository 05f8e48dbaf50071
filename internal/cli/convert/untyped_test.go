package convert

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
)

func TestAColumnWithoutATypeTakesThatOfALaterInput(t *testing.T) {
	var opened []string
	job := Job{Format: Format{Name: "csv"}, Inputs: []string{"null", "-", "typed", "last"}, Progress: func(float64) {}}
	job.WithTable = func(name string, use func(*model.Table) error) error {
		opened = append(opened, name)
		values := &storage.Memory{Block: storage.Block{Data: []byte{7}}, Shape: []int64{1}, Size: 1}
		x := &model.Variable{Name: "x", Type: datatype.Uint8, Storage: values}
		if name == "null" {
			x.Type, x.Untyped, values.Block.Valid = datatype.Int8, true, []byte{0}
		}
		data := &model.Variable{Name: "data", Kind: model.Struct, Dims: []model.Dim{{Name: "row", Len: 1}}, Fields: []*model.Variable{x}}
		table, err := model.NewDataset(model.Header{Name: name, Vars: []*model.Variable{data}}).Select(t.Context(), model.Selection{})
		require.NoError(t, err)
		return use(table)
	}
	var out bytes.Buffer
	require.NoError(t, job.Write(t.Context(), &out))
	require.Equal(t, "x\n\"\"\n7\n7\n7\n", out.String())
	require.Equal(t, []string{"null", "typed", "-", "typed", "last"}, opened, "a pipe is opened once, and so is all that follows the type")
}
