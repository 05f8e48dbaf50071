package cdf

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSafeName(t *testing.T) {
	for name, want := range map[string]string{
		"t2m": "t2m", "2 m.température": "2 m.température", "": "_", "a/b\n": "a_b_", "-x": "_-x", "x ": "x_",
		"e\u0301": "é", "\xff": "_", "x" + strings.Repeat("é", 200): "x" + strings.Repeat("é", 127),
	} {
		assert.Equal(t, want, SafeName(name))
		assert.Equal(t, name == want, CheckName(name) == nil, name)
		assert.NoError(t, CheckName(want))
	}
}
