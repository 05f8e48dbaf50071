package fileview_test

import (
	"bytes"
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/fileview"
	"github.com/dtio/dtio/internal/engine"
	"github.com/dtio/dtio/internal/engine/kernel"
	"github.com/dtio/dtio/segment"
)

// Finish is never called here, so only the copy itself can have replaced the values.
var readAtReplacing = engine.ReadAtReplacing.(func(*fileview.View, context.Context, segment.Buffer, int64, *engine.Replacing) (int64, error))

func TestReadAtReplacingReplacesAsItCopies(t *testing.T) {
	stored, err := segment.PackSlice([]float32{1, 0, -99, 0, 3, 0}, datatype.External32)
	require.NoError(t, err)
	everyOther, err := datatype.Vector(3, 1, 2, datatype.Float32)
	require.NoError(t, err)
	view, err := fileview.New(bytes.NewReader(stored), 0, datatype.Float32, everyOther, datatype.External32)
	require.NoError(t, err)
	values := make([]float32, 3)
	dst, err := segment.BufferOf(values)
	require.NoError(t, err)

	var replacing engine.Replacing
	replacing.Start(dst.Data, kernel.NewReplacer(4, uint64(math.Float32bits(-99)), uint64(math.Float32bits(2))))
	_, err = readAtReplacing(view, t.Context(), dst, 0, &replacing)
	require.NoError(t, err)
	require.Equal(t, []float32{1, 2, 3}, values)
}
