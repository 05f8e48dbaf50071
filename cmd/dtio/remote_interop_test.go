//go:build interop && unix

package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go/encoding/httpbinding"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dtio/dtio/internal/testkit/shared"
	"github.com/dtio/dtio/internal/testkit/webtest"
	"github.com/dtio/dtio/remote"
	"github.com/dtio/dtio/remote/cloudauth"
)

func TestInteropAllSharedCasesByURL(t *testing.T) { checkCasesByURL(t, 1) }

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// startServer runs a program until the test ends, and waits for it to answer at a URL.
func startServer(t *testing.T, ready string, env []string, program string, args ...string) {
	if _, err := exec.LookPath(program); err != nil {
		shared.Skip(t, "%v", err)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.Stderr = env, os.Stderr
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the context has killed it
	require.Eventually(t, func() bool {
		resp, err := http.Get(ready)
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	}, time.Minute, 50*time.Millisecond)
}

// writeRemoteSamples writes a file that takes many requests, and returns it with its values.
func writeRemoteSamples(t *testing.T, dir string) (values []byte) {
	values = shared.Pattern(40 * 100_000)
	bare := filepath.Join(t.TempDir(), "bare")
	require.NoError(t, os.WriteFile(bare, values, 0o666))
	succeed(t, "convert", bare, filepath.Join(dir, "large.npy"), "--dtype", "u1", "--shape", "40,100000")
	return values
}

func assertReadsLarge(t *testing.T, values []byte, url string) outcome {
	t.Helper()
	var series []byte
	for at := 7; at < len(values); at += 100_000 {
		series = append(series, values[at])
	}
	convert := []string{"convert", url, "-", "--to", "bin"}
	assert.Equal(t, shared.Hash(values), shared.Hash(succeed(t, convert...).stdout))
	o := succeed(t, append(convert, "--slice", ":,7")...)
	assert.Equal(t, series, o.stdout)
	return o
}

// assertReadsStore compares a shared Zarr store of shards with its copy at a URL.
func assertReadsStore(t *testing.T, url string, flags ...string) {
	t.Helper()
	read := 0
	for _, c := range shared.Cases[fileCase](t, "files/zarr/expected.jsonl") {
		if c.File == shardedStore && c.Sha256 != "" && c.OrError == nil {
			c.path = url
			assert.Equal(t, c.Sha256, shared.Hash(succeed(t, append(c.command("convert", "-", "--to", "bin", "--raw"), flags...)...).stdout), c.Args)
			read++
		}
	}
	assert.Positive(t, read)
}

const shardedStore = "made/shards.zarr"

func TestInteropNginx(t *testing.T) {
	dir, address := t.TempDir(), freeAddress(t)
	values := writeRemoteSamples(t, dir)
	require.NoError(t, os.CopyFS(filepath.Join(dir, "store"), os.DirFS(shared.Path(t, "files/zarr/"+shardedStore))))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, `
		daemon off; master_process off; user nobody nogroup; pid nginx.pid; error_log stderr crit; events {}
		http { access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
			gzip on; gzip_types *;
			server { listen %s; root %q;
				location /whole/ { alias "%[2]s/"; max_ranges 0; }
				location /moved { return 302 /large.npy; } } }`, address, dir), 0o666))
	base := "http://" + address
	startServer(t, base+"/nginx.conf", []string{}, "nginx", "-e", "stderr", "-p", dir, "-c", "nginx.conf")

	assert.Empty(t, assertReadsLarge(t, values, base+"/large.npy").stderr)
	assert.Empty(t, assertReadsLarge(t, values, base+"/moved").stderr)
	assert.Contains(t, assertReadsLarge(t, values, base+"/whole/large.npy").stderr, "sends only whole files")
	assertReadsStore(t, base+"/store")
	assertReadsStore(t, base+"/whole/store/")
	assert.Contains(t, call(t, "info", base+"/absent.nc").stderr, "404 Not Found")
}

// A minio is a running S3 server.
type minio struct {
	*testing.T
	url string
}

var minioKeys = aws.Credentials{AccessKeyID: "dummykey", SecretAccessKey: "dummysecret"}

func (m minio) request(method, path, query string, body []byte) (*http.Request, *v4.Signer) {
	req, err := http.NewRequestWithContext(m.Context(), method, m.url+httpbinding.EscapePath(path, false)+query, bytes.NewReader(body))
	require.NoError(m, err)
	return req, v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
}

func (m minio) put(path, query string, body []byte) {
	req, signer := m.request(http.MethodPut, path, query, body)
	sum := sha256.Sum256(body)
	req.Header.Set("X-Amz-Content-Sha256", hex.EncodeToString(sum[:]))
	require.NoError(m, signer.SignHTTP(m.Context(), minioKeys, req, hex.EncodeToString(sum[:]), "s3", "us-east-1", time.Now()))
	resp, err := http.DefaultClient.Do(req)
	require.NoError(m, err)
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body)
	require.Less(m, resp.StatusCode, 300, "%s", answer)
}

func (m minio) presign(path string) string {
	req, signer := m.request(http.MethodGet, path, "?X-Amz-Expires=600", nil)
	url, _, err := signer.PresignHTTP(m.Context(), minioKeys, req, "UNSIGNED-PAYLOAD", "s3", "us-east-1", time.Now())
	require.NoError(m, err)
	return url
}

func TestInteropMinio(t *testing.T) {
	dir, address := t.TempDir(), freeAddress(t)
	m := minio{t, "http://" + address}
	startServer(t, m.url+"/minio/health/cluster", []string{
		"HOME=" + t.TempDir(), "MINIO_ROOT_USER=" + minioKeys.AccessKeyID, "MINIO_ROOT_PASSWORD=" + minioKeys.SecretAccessKey,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off",
	}, "minio", "server", "--quiet", "--address", address, t.TempDir())
	webtest.Isolate(t, m.url)

	const oddKey = "a b+c=d&é!*'(%20)/x.npy"
	values := writeRemoteSamples(t, dir)
	large, err := os.ReadFile(filepath.Join(dir, "large.npy"))
	require.NoError(t, err)
	m.put("/data", "", nil)
	m.put("/data", "?policy=", []byte(`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":"*",`+
		`"Action":"s3:GetObject","Resource":"arn:aws:s3:::data/public/*"}]}`))
	m.put("/data/"+oddKey, "", large)
	m.put("/data/public/large.npy", "", large)
	store := os.DirFS(shared.Path(t, "files/zarr/"+shardedStore))
	require.NoError(t, fs.WalkDir(store, ".", func(key string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(store, key)
		m.put("/data/public/store/"+key, "", data)
		return err
	}))

	// Without credentials.
	assertReadsLarge(t, values, "s3://data/public/large.npy")
	assertReadsLarge(t, values, m.presign("/data/"+oddKey))
	assertReadsStore(t, "s3://data/public/store", "--forbidden-is-absent")
	assert.Contains(t, call(t, "info", "s3://data/"+oddKey).stderr, "403 Forbidden (AccessDenied) to a request without credentials")
	forged := call(t, "info", strings.Replace(m.presign("/data/"+oddKey), "Expires=600", "Expires=700", 1)).stderr
	assert.Contains(t, forged, "signature is wrong")
	assert.NotContains(t, forged, "X-Amz")

	// With wrong ones.
	t.Setenv("AWS_ACCESS_KEY_ID", minioKeys.AccessKeyID)
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	assert.Contains(t, call(t, "info", "s3://data/public/large.npy").stderr, "(SignatureDoesNotMatch); --anonymous")
	succeed(t, "info", "s3://data/public/large.npy", "--anonymous")

	// With the right ones.
	t.Setenv("AWS_SECRET_ACCESS_KEY", minioKeys.SecretAccessKey)
	assertReadsLarge(t, values, "s3://data/"+oddKey)
	assertReadsLarge(t, values, "s3://data/a b+*/?.npy")
	assertReadsStore(t, "s3://data/public/store")
	succeed(t, "info", "s3://data/public/store")
	assert.Contains(t, call(t, "info", "s3://absent/a.zarr").stderr, "NoSuchBucket")

	file, err := remote.NewClient(cloudauth.User()).OpenFile(t.Context(), "s3://data/public/large.npy")
	require.NoError(t, err)
	defer file.Close()
	large[len(large)-1]++
	m.put("/data/public/large.npy", "", large)
	_, err = file.ReadAt(make([]byte, 1), 1<<20)
	assert.ErrorIs(t, err, remote.ErrChanged)
}
