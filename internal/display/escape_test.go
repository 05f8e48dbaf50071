package display

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		`°C "x" C:\data 温度`: `°C "x" C:\data 温度`,
		"a\x1b[2Jb":         `a\x1b[2Jb`,
		"two\r\nlines\t":    `two\r\nlines\t`,
		"\u009b\u202e\x7f":  `\u009b\u202e\x7f`,
		"caf\xe9 \ufffd":    `caf\xe9 ` + "\ufffd",
	} {
		assert.Equal(t, want, Escape(text))
	}
}

func TestWidthAndShorten(t *testing.T) {
	assert.Equal(t, 6, Width("温度 e\u0301"))
	assert.Equal(t, "abcd", Shorten("abcd", 4))
	assert.Equal(t, "abc…", Shorten("abcde", 4))
	assert.Equal(t, "温…", Shorten("温度温度", 4))
}
