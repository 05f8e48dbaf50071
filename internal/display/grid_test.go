package display

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGridKeepsItsWidths(t *testing.T) {
	g := Grid{Right: []bool{false, false, true}}
	assert.Equal(t, []string{"name    n", "温度  100"}, g.Lines([][]string{{"name", "", "n"}, {"温度", "", "100"}}))
	assert.Equal(t, []string{"a       1"}, g.Lines([][]string{{"a", "", "1"}}))
}
