package cdf

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFixedVariableMayNotReachIntoTheRecords(t *testing.T) {
	h := Header{
		Records: 9, Dims: []Dim{{Name: "time"}, {Name: "x", Len: 2}},
		Vars: []Var{{Name: "x", Type: Int, Dims: []int{1}}, {Name: "time", Type: Int, Dims: []int{0}}},
	}
	require.NoError(t, h.Layout())
	h.Dims[1].Len = 3
	_, err := Parse(bytes.NewReader(h.Encode()), h.FileSize())
	assert.ErrorIs(t, err, ErrFormat)
	assert.ErrorContains(t, err, `variable "x" is too large for its place: it overlaps "time"`)
}
