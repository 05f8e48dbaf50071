package checked

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestInput(t *testing.T) {
	require.NoError(t, Input("a", bytes.NewReader(nil), 0))
	require.EqualError(t, Input("a", nil, 0), "a: the reader is nil")
	require.EqualError(t, Input("a", (*bytes.Reader)(nil), 0), "a: the reader is nil")
	require.EqualError(t, Input("a", bytes.NewReader(nil), -1), "a: the size -1 is negative")
}
