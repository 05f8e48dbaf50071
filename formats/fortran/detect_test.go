package fortran

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDetect(t *testing.T) {
	for why, c := range map[string]struct {
		values []int32
		want   bool
	}{
		"nothing":                 {nil, false},
		"zeros":                   {make([]int32, 6), false},
		"zeros, then a value":     {append(make([]int32, 5000), 4, 1, 4), false},
		"a constant":              {slices.Repeat([]int32{4}, 30), false},
		"markers by chance":       {[]int32{4, 7, 4, 4, 2, 9, 1, 1}, false},
		"a count and its values":  {[]int32{8, 1, 2}, false},
		"one value":               {[]int32{4, 4, 4}, true},
		"a header, then a cut":    {[]int32{4, 7, 4, 400, 1, 2}, true},
		"records, and then noise": {[]int32{4, 1, 4, 4, 2, 4, 4, 3, 4, 4, 4, 9}, true},
	} {
		data, err := binary.Append(nil, binary.LittleEndian, c.values)
		require.NoError(t, err)
		assert.Equal(t, c.want, Detect(bytes.NewReader(data), int64(len(data))), why)
	}
}
