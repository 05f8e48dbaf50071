package webtest

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// pageSize is small, so that a listing of a few keys has several pages.
const pageSize = 3

// Bucket answers as S3 does, in the path style, for a public bucket named "bucket".
func Bucket(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case name != "bucket":
			Refuse(w, http.StatusNotFound, "NoSuchBucket")
		case key == "" && r.URL.Query().Get("list-type") == "2":
			list(w, files, r.URL.Query())
		case !serveFile(w, r, files, key):
			Refuse(w, http.StatusNotFound, "NoSuchKey")
		}
	}
}

// Refuse answers with an error in the form of S3's.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(status)
	fmt.Fprintf(w, "%s<Error><Code>%s</Code><Message>No.</Message></Error>", xml.Header, code)
}

func list(w http.ResponseWriter, files fs.FS, query url.Values) {
	folder, _ := path.Split(query.Get("prefix"))
	entries, _ := fs.ReadDir(files, path.Clean(folder)) // an absent folder is an empty one
	var keys []string
	for _, entry := range entries {
		key := folder + entry.Name()
		if entry.IsDir() {
			key += "/"
		}
		if strings.HasPrefix(key, query.Get("prefix")) && key > query.Get("continuation-token") {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	fmt.Fprint(w, xml.Header, `<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"><EncodingType>url</EncodingType>`)
	if len(keys) > pageSize {
		keys = keys[:pageSize]
		fmt.Fprint(w, "<IsTruncated>true</IsTruncated><NextContinuationToken>")
		_ = xml.EscapeText(w, []byte(keys[pageSize-1]))
		fmt.Fprint(w, "</NextContinuationToken>")
	}
	for _, key := range keys {
		element := "<Contents><Key>%s</Key></Contents>"
		if strings.HasSuffix(key, "/") {
			element = "<CommonPrefixes><Prefix>%s</Prefix></CommonPrefixes>"
		}
		fmt.Fprintf(w, element, url.QueryEscape(key))
	}
	fmt.Fprint(w, "</ListBucketResult>")
}

// Environment returns settings that lead every request for a bucket to an
// endpoint, and all looking for credentials to a folder.
func Environment(endpoint, home string) map[string]string {
	return map[string]string{
		"AWS_ENDPOINT_URL":            endpoint,
		"STORAGE_EMULATOR_HOST":       endpoint,
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_CONFIG_FILE":             filepath.Join(home, "aws-config"),
		"AWS_SHARED_CREDENTIALS_FILE": filepath.Join(home, "aws-credentials"),
		"CLOUDSDK_CONFIG":             home,
		"NETRC":                       filepath.Join(home, "netrc"),

		"AWS_EC2_METADATA_SERVICE_ENDPOINT": endpoint,
		"GCE_METADATA_HOST":                 endpoint[strings.LastIndex(endpoint, "/")+1:],
	}
}

// Isolate gives a test the [Environment] in place of the user's own settings, and
// returns its folder.
func Isolate(t testing.TB, endpoint string) (home string) {
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "GOOGLE_") {
			t.Setenv(name, "")
		}
	}
	home = t.TempDir()
	for name, value := range Environment(endpoint, home) {
		t.Setenv(name, value)
	}
	return home
}
