package cloudauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"golang.org/x/sync/singleflight"

	"github.com/dtio/dtio/internal/blob/web"
)

const (
	readOnlyScope = "https://www.googleapis.com/auth/devstorage.read_only"
	tokenTimeout  = 20 * time.Second
)

type googleAccount struct {
	tokens   oauth2.TokenSource // nil for none
	fetching singleflight.Group
}

// loadGoogle does not call google.FindDefaultCredentials, which probes the metadata address.
func loadGoogle(r reach) (*googleAccount, error) {
	if r == anonymous {
		return &googleAccount{}, nil
	}
	named := os.Getenv("GOOGLE_APPLICATION_CREDENTIALS")
	path := cmp.Or(named, gcloudFile())
	text, err := os.ReadFile(path)
	hasNone := named == "" && errors.Is(err, fs.ErrNotExist)
	switch {
	case hasNone && r == instance:
		return &googleAccount{tokens: google.ComputeTokenSource("", readOnlyScope)}, nil
	case hasNone:
		return &googleAccount{}, nil
	case err != nil && strings.Contains(named, "{"):
		return nil, errors.New("GOOGLE_APPLICATION_CREDENTIALS must be the path of a file, not its contents")
	case err != nil:
		return nil, err
	}
	var file struct{ Type google.CredentialsType }
	if json.Unmarshal(text, &file) != nil {
		return nil, fmt.Errorf("%s is not a JSON file of credentials", path)
	}
	client := &http.Client{Timeout: tokenTimeout}
	if r != instance {
		client.Transport = awayFromMetadata{}
	}
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, client)
	credentials, err := google.CredentialsFromJSONWithType(ctx, text, file.Type, readOnlyScope)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &googleAccount{tokens: credentials.TokenSource}, nil
}

// gcloudFile returns where "gcloud auth application-default login" writes, or "".
func gcloudFile() string {
	const name = "application_default_credentials.json"
	if folder := os.Getenv("CLOUDSDK_CONFIG"); folder != "" {
		return filepath.Join(folder, name)
	}
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("APPDATA"), "gcloud", name)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".config", "gcloud", name)
}

// awayFromMetadata is the transport for a file of credentials, which may name
// another cloud's metadata address as the source of its identity.
type awayFromMetadata struct{}

func (awayFromMetadata) RoundTrip(req *http.Request) (*http.Response, error) {
	if web.IsMetadataHost(req.URL.Hostname()) {
		return nil, errMetadata
	}
	return http.DefaultTransport.RoundTrip(req)
}

func (a *googleAccount) sign(req *http.Request) (bool, error) {
	if a.tokens == nil {
		return false, nil
	}
	// A token source takes no context, so the request stops waiting for it instead.
	select {
	case <-req.Context().Done():
		return false, context.Cause(req.Context())
	case result := <-a.fetching.DoChan("", func() (any, error) { return a.tokens.Token() }):
		if refused, ok := errors.AsType[*oauth2.RetrieveError](result.Err); ok {
			// The whole message quotes the answer, which may quote the request.
			return false, fmt.Errorf("the server of tokens answered %d (%s)", refused.Response.StatusCode, cmp.Or(refused.ErrorCode, "no reason given"))
		}
		if result.Err != nil {
			return false, result.Err
		}
		result.Val.(*oauth2.Token).SetAuthHeader(req)
		return true, nil
	}
}
