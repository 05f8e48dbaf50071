package cloudauth

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/webtest"
)

// Only files are read here: nothing is sent.
func TestTheEndpointComesFromAProfile(t *testing.T) {
	const general, forS3 = "http://127.0.0.1/general", "http://127.0.0.1/s3"
	home := webtest.Isolate(t, general)
	t.Setenv("AWS_ENDPOINT_URL", "")
	for text, want := range map[string]string{
		"[default]\nendpoint_url = " + general: general,
		"[default]\nendpoint_url = " + general + "\nservices = mine\n[services mine]\ns3 =\n  endpoint_url = " + forS3: forS3,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(home, "aws-config"), []byte(text), 0o600))
		account, err := loadAWS(anonymous)
		require.NoError(t, err)
		assert.Equal(t, want, account.endpoint)
	}
}
