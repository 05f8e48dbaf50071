package npy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseLiteral(t *testing.T) {
	got, err := parseLiteral(`{u'a': (1L, -2,), "b":[True,None,()], 'c': 'it\'s "\xe9\u03bb\U0001d6fc\n\\',} ` + "\x00\n")
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"a": tuple{int64(1), int64(-2)}, "b": []any{true, nil, tuple(nil)}, "c": "it's \"éλ𝛼\n\\"}, got)

	for text, cause := range map[string]string{
		"":                        "ends where a value",
		"(1 2)":                   "a comma or )",
		"{1: 2}":                  "quoted key",
		"'open":                   "rest of a string",
		"() x":                    "end of the header",
		"__import__('os')":        "expected a value",
		"99999999999999999999":    "overflows",
		strings.Repeat("[", 1000): "limit",
	} {
		_, err := parseLiteral(text)
		assert.ErrorContains(t, err, cause)
	}
}
