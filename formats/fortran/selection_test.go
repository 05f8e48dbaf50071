package fortran

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/formats/raw"
)

func TestSelections(t *testing.T) {
	ds := mustOpen(t, usual.file("head", "t", "ab", "u", "cd", "v", "ef", "gh", "ij"), letters)
	for name, want := range map[string]string{
		"record7": "[2]gh", "record6:": "[3 2]efghij", "record7:99": "[2 2]ghij", "record:1": "[1 4]head",
		"record1:6:2": "[3 1]tuv", "record2:7:2": "[3 2]abcdef",
	} {
		got, err := spelled(ds, name)
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
	for name, cause := range map[string]string{
		"data":       "record0 has 4 bytes and record1 has 1, so they do not stack: choose one, or equal ones, such as record6:9",
		"record2::2": "record8 does not lie as evenly",
		"record9":    "record0 to record8", "record3:3": "selects nothing", "record1::0": "no variable",
	} {
		_, err := ds.Array(name)
		assert.ErrorContains(t, err, cause)
	}
}

func TestStackInFortranOrder(t *testing.T) {
	ds := mustOpen(t, usual.file("abcdef", "ghijkl"), letters, raw.WithShape(2, -1), raw.WithOrder(datatype.OrderFortran))
	got, err := spelled(ds, "data")
	require.NoError(t, err)
	assert.Equal(t, "[2 2 3]acebdfgikhjl", got)
}
