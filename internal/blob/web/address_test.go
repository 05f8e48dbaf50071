package web

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
)

// Only text is compared here: nothing is sent.
func TestTheURLOfAKey(t *testing.T) {
	for _, name := range []string{"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "STORAGE_EMULATOR_HOST"} {
		t.Setenv(name, "")
	}
	t.Setenv("AWS_REGION", "eu-west-1")
	for name, want := range map[string]string{
		"s3://plain/a b+c=d?é": "https://plain.s3.eu-west-1.amazonaws.com/a%20b%2Bc%3Dd%3F%C3%A9",
		"S3://with.dots/a//b":  "https://s3.eu-west-1.amazonaws.com/with.dots/a//b",
		"gs://plain/100%":      "https://storage.googleapis.com/plain/100%25",
	} {
		a, err := parseAddress(name)
		require.NoError(t, err)
		e, err := NewClient(Config{}).resolve(t.Context(), &a)
		require.NoError(t, err)
		assert.Equal(t, want, e.url.String())
	}
}

func TestABadURLIsRefusedWithoutItsSecrets(t *testing.T) {
	for _, name := range []string{"s3://", "s3://key:hush@bucket/a", "https://", "http://ada:hush/@host/", "http://a b/?hush"} {
		_, err := parseAddress(name)
		require.ErrorIs(t, err, errkind.ErrSelection, name)
		assert.NotContains(t, err.Error(), "hush")
	}
}
