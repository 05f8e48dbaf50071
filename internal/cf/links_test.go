package cf

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLinksFollowTheirVariables(t *testing.T) {
	rename := func(name string) string {
		return map[string]string{"a": "a", "b": "b_2", "two words": "two words"}[name]
	}
	for _, c := range []struct{ attr, text, want string }{
		{"bounds", "two words", "two words"},
		{"bounds", "gone", ""},
		{"coordinates", "a, gone b", "a b_2"},
		{"ancillary_variables", "gone", ""},
		{"cell_measures", "area:b volume: gone", "area: b_2"},
		{"grid_mapping", "b", "b_2"},
		{"grid_mapping", "b: a gone gone: a", "b_2: a"},
		{"formula_terms", "gone: a ps: b", "gone: a ps: b_2"},
		{"formula_terms", "sigma: a ps: gone", ""},
		{"comment", "gone", "gone"},
	} {
		assert.Equal(t, c.want, Text(Relinked(attrs(c.attr, c.text), rename), c.attr), "%s = %q", c.attr, c.text)
	}
}
