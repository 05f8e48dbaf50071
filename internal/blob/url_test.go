package blob

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRedact(t *testing.T) {
	for name, want := range map[string]string{
		"https://ada:hush@host:8/a@b.nc?sig=hush#hush": "https://host:8/a@b.nc",
		"HTTP://hush@host?hush":                        "HTTP://host",
		"https://ada:p@hush@host/a":                    "https://host/a",
		"https://ada:hu/sh@host/a":                     "https://…",
		"https://ada:hu?sh@host/a":                     "https://…",
		"s3://key:hu/sh@bucket/a":                      "s3://…",
		"s3://bucket/sst_????.nc":                      "s3://bucket/sst_????.nc",
		"what?.nc":                                     "what?.nc",
	} {
		assert.Equal(t, want, Redact(name))
	}
}
