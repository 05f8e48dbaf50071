package cloudauth_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/testkit/webtest"
	"github.com/dtio/dtio/remote"
	"github.com/dtio/dtio/remote/cloudauth"
)

// A cloud stands in for a bucket, and for all that hands out credentials.
type cloud struct {
	*testing.T
	bucket, issuer *webtest.Server
	home           string
}

func issue(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch path := r.URL.Path; {
	case path == "/latest/api/token":
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "100")
		_, _ = io.WriteString(w, "session")
	case strings.HasSuffix(path, "/security-credentials/"):
		_, _ = io.WriteString(w, "role")
	case strings.HasSuffix(path, "/role"), path == "/container":
		fmt.Fprintf(w, `{"Code":"Success","AccessKeyId":%q,"SecretAccessKey":"hush","Token":"t","Expiration":"2999-01-01T00:00:00Z"}`, filepath.Base(path))
	case r.FormValue("refresh_token") == "revoked-hush":
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"error":"invalid_grant","error_description":"revoked-hush is no good"}`)
	default:
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, strings.Split(path, "/")[1])
	}
}

func newCloud(t *testing.T, bucket http.HandlerFunc) *cloud {
	c := &cloud{T: t, bucket: webtest.ServeTLS(t, bucket), issuer: webtest.Serve(t, issue)}
	c.home = webtest.Isolate(t, c.issuer.URL)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "") // the metadata address is the issuer's
	t.Setenv("AWS_ENDPOINT_URL", c.bucket.URL)
	t.Setenv("STORAGE_EMULATOR_HOST", c.bucket.URL)
	return c
}

var public = webtest.Bytes([]byte("data"))

func (c *cloud) write(name, text string) {
	require.NoError(c, os.WriteFile(filepath.Join(c.home, name), []byte(text), 0o600))
}

func (c *cloud) open(url string, credentials remote.Option) error {
	file, err := remote.NewClient(credentials, remote.WithHTTPClient(c.bucket.Client())).OpenFile(c.Context(), url)
	if err == nil {
		file.Close()
	}
	return err
}

// authorization opens a URL, and returns the proof that the bucket got.
func (c *cloud) authorization(url string, credentials remote.Option) string {
	c.Helper()
	require.NoError(c, c.open(url, credentials))
	requests := c.bucket.Requests()
	return requests[len(requests)-1].Header.Get("Authorization")
}

func TestTheMachineIsAskedOnlyIfThatIsAllowed(t *testing.T) {
	c := newCloud(t, public)
	c.write("aws-config", "[default]\ndefaults_mode = auto\n")
	assert.Empty(t, c.authorization("s3://bucket/a", cloudauth.User()))
	assert.Empty(t, c.authorization("gs://bucket/a", cloudauth.User()))
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", c.issuer.URL+"/container")
	assert.Empty(t, c.authorization("s3://bucket/a", cloudauth.User()))
	assert.Empty(t, c.issuer.Requests())

	assert.Contains(t, c.authorization("s3://bucket/a", cloudauth.Instance()), "Credential=container/")
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "")
	assert.Contains(t, c.authorization("s3://bucket/a", cloudauth.Instance()), "Credential=role/")
	assert.Equal(t, "Bearer computeMetadata", c.authorization("gs://bucket/a", cloudauth.Instance()))
}

func TestAProfileDoesNotLeadToTheMachineUnasked(t *testing.T) {
	c := newCloud(t, public)
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", c.issuer.URL+"/container")
	for _, source := range []string{"Ec2InstanceMetadata", "EcsContainer"} {
		c.write("aws-config", "[default]\nregion = eu-west-1\nrole_arn = arn:aws:iam::1:role/r\ncredential_source = "+source)
		assert.ErrorContains(t, c.open("s3://bucket/a", cloudauth.User()), "cannot get credentials")
	}
	assert.Empty(t, c.issuer.Requests())
	assert.Empty(t, c.bucket.Requests())
}

func TestAWSKeysComeFromTheEnvironmentOrAProfile(t *testing.T) {
	c := newCloud(t, public)
	c.write("aws-config", "[profile work]\nregion = eu-north-1\n")
	c.write("aws-credentials", "[work]\naws_access_key_id = filed\naws_secret_access_key = hush\n")
	t.Setenv("AWS_PROFILE", "work")
	assert.Regexp(t, `Credential=filed/\d+/eu-north-1/s3/`, c.authorization("s3://bucket/a", cloudauth.User()))
	assert.Empty(t, c.authorization("s3://bucket/a", cloudauth.Anonymous()))
	t.Setenv("AWS_PROFILE", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "set")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hush")
	assert.Regexp(t, `Credential=set/\d+/us-east-1/s3/`, c.authorization("s3://bucket/a", cloudauth.Instance()))
	assert.Empty(t, c.authorization(c.bucket.URL+"/a", cloudauth.User()), "a web server gets no cloud's credentials")
	assert.Empty(t, c.issuer.Requests())
}

func TestABucketInAnotherRegionIsSignedForAgain(t *testing.T) {
	for _, status := range []int{http.StatusMovedPermanently, http.StatusBadRequest} {
		c := newCloud(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.Header.Get("Authorization"), "/ap-south-1/") {
				public(w, r)
				return
			}
			w.Header().Set("X-Amz-Bucket-Region", "ap-south-1")
			webtest.Refuse(w, status, "PermanentRedirect")
		})
		t.Setenv("AWS_ACCESS_KEY_ID", "set")
		t.Setenv("AWS_SECRET_ACCESS_KEY", "hush")
		client := remote.NewClient(cloudauth.User(), remote.WithHTTPClient(c.bucket.Client()))
		for range 2 {
			file, err := client.OpenFile(t.Context(), "s3://bucket/a")
			require.NoError(t, err)
			file.Close()
		}
		assert.Len(t, c.bucket.Requests(), 3, "the region is remembered")
	}
}

func TestARefusalNamesTheFlagThatMayHelp(t *testing.T) {
	c := newCloud(t, func(w http.ResponseWriter, _ *http.Request) { webtest.Refuse(w, http.StatusForbidden, "AccessDenied") })
	assert.Contains(t, errkind.Explain(c.open("s3://bucket/a", cloudauth.User())), "without credentials; --instance-credentials")
	assert.NotContains(t, errkind.Explain(c.open("s3://bucket/a", cloudauth.Anonymous())), "--")
	t.Setenv("AWS_ACCESS_KEY_ID", "wrong")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hush")
	assert.Contains(t, errkind.Explain(c.open("s3://bucket/a", cloudauth.User())), "(AccessDenied); --anonymous")
}

func TestTheOutputOfACredentialProcessIsNotQuoted(t *testing.T) {
	c := newCloud(t, public)
	c.write("aws-config", "[default]\ncredential_process = echo hush\n")
	err := c.open("s3://bucket/a", cloudauth.User())
	assert.ErrorContains(t, err, "credential_process failed")
	assert.NotContains(t, err.Error(), "hush")
}

func TestGoogleCredentialsComeFromAFile(t *testing.T) {
	c := newCloud(t, public)
	user := func(token string) string {
		return fmt.Sprintf(`{"type":"authorized_user","client_id":"a","client_secret":"hush","refresh_token":%q,"token_uri":"%s/granted"}`, token, c.issuer.URL)
	}
	c.write("application_default_credentials.json", user("sound"))
	assert.Equal(t, "Bearer granted", c.authorization("gs://bucket/a", cloudauth.User()))
	assert.Empty(t, c.authorization("gs://bucket/a", cloudauth.Anonymous()))

	plain := webtest.Serve(t, public)
	t.Setenv("STORAGE_EMULATOR_HOST", plain.URL)
	require.NoError(t, c.open("gs://bucket/a", cloudauth.User()))
	assert.Empty(t, plain.Requests()[0].Header.Get("Authorization"), "a token does not cross plain HTTP")

	t.Setenv("STORAGE_EMULATOR_HOST", c.bucket.URL)
	c.write("revoked.json", user("revoked-hush"))
	for setting, want := range map[string]string{
		filepath.Join(c.home, "revoked.json"): "invalid_grant",
		filepath.Join(c.home, "absent.json"):  "absent.json",
		user("hush"):                          "must be the path of a file",
	} {
		t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", setting)
		err := c.open("gs://bucket/a", cloudauth.User())
		assert.ErrorContains(t, err, want)
		assert.NotErrorIs(t, err, os.ErrNotExist, "that would be an absent key")
		assert.NotContains(t, err.Error(), "hush")
	}
}
