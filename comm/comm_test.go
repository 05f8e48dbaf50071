package comm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelf(t *testing.T) {
	send, recv := [][]byte{[]byte("a")}, make([][]byte, 1)
	require.NoError(t, Self().Exchange(t.Context(), send, recv))
	send[0][0] = 'b'
	assert.Equal(t, "a", string(recv[0]))
	assert.ErrorContains(t, Self().Exchange(t.Context(), nil, recv), "0 messages to send")
}
