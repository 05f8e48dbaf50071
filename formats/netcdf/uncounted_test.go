package netcdf

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRecordsThatTheHeaderDoesNotCountAreNoted(t *testing.T) {
	whole := station(t)
	assert.Empty(t, open(t, whole).Header().Notes)
	assert.Empty(t, open(t, append(station(t), make([]byte, 512)...)).Header().Notes, "padding")
	for count, want := range []string{"counts no records, but the file holds the bytes of 2 more", "up to number 1, but the file holds the bytes of 1 more"} {
		binary.BigEndian.PutUint32(whole[4:], uint32(count))
		notes := open(t, whole).Header().Notes
		require.Len(t, notes, 1)
		assert.Contains(t, notes[0], want)
	}
}
