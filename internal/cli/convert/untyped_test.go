package convert

import (
	"bytes"
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

func TestAColumnWithoutATypeTakesThatOfALaterInput(t *testing.T) {
	var mu sync.Mutex
	opened := map[string]int{}
	job := Job{Format: Format{Name: "csv"}, Progress: func(float64) {}}
	job.Walk.Inputs.Names = []string{"null", "-", "typed", "last"}
	job.Walk.Inputs.Open = func(_ context.Context, name string) (*model.Dataset, error) {
		mu.Lock()
		defer mu.Unlock()
		opened[name]++
		values := &storage.Memory{Block: storage.Block{Data: []byte{7}}, Shape: []int64{1}, Size: 1}
		x := &model.Variable{Name: "x", Type: datatype.Uint8, Storage: values}
		if name == "null" {
			x.Type, x.Untyped, values.Block.Valid = datatype.Int8, true, []byte{0}
		}
		data := &model.Variable{Name: "data", Kind: value.Struct, Dims: []model.Dim{{Name: "row", Len: 1}}, Fields: []*model.Variable{x}}
		return model.NewDataset(model.Header{Name: name, Vars: []*model.Variable{data}}), nil
	}
	var out bytes.Buffer
	require.NoError(t, job.Write(t.Context(), &out))
	require.Equal(t, "x\n\"\"\n7\n7\n7\n", out.String())
	require.Equal(t, map[string]int{"null": 1, "-": 1, "typed": 2, "last": 1}, opened, "a pipe is opened once, and so is all that follows the type")
}
