package web

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzNetrc(f *testing.F) {
	f.Add("machine a login b password \"c\\\" d\"\nmacdef x\n\ndefault login e # f")
	f.Fuzz(func(t *testing.T, text string) { assert.NotContains(t, parseNetrc(text), "") })
}

func FuzzContentRange(f *testing.F) {
	f.Add("bytes 5-9/10")
	f.Add("bytes 0-9223372036854775807/*")
	f.Fuzz(func(t *testing.T, value string) {
		if first, last, size, ok := contentRange(&http.Response{Header: http.Header{"Content-Range": {value}}}); ok {
			assert.True(t, 0 <= first && first <= last && (last < size || size == -1))
		}
	})
}
