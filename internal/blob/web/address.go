package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// An address is an HTTP URL, or a key in a bucket.
type address struct {
	scheme string
	url    *url.URL // for "http" and "https"

	bucket, key string // for "s3" and "gs"
	query       string
}

const (
	lowerAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"
	alphanumeric   = lowerAndDigits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func consistsOf(s, letters string) bool { return s != "" && strings.Trim(s, letters) == "" }

// parseAddress takes a bucket's key as it is, as the clouds' own commands do.
func parseAddress(name string) (address, error) {
	a := address{scheme: blob.Scheme(name)}
	if blob.IsBucket(name) {
		a.bucket, a.key, _ = strings.Cut(name[len("s3://"):], "/")
		if !consistsOf(a.bucket, alphanumeric+".-_") {
			return a, errkind.Errorf(errkind.ErrSelection, "the name of a bucket must follow %s://, in letters, digits, dots, dashes and underscores", a.scheme)
		}
		return a, nil
	}
	u, err := url.Parse(name)
	if err != nil || a.scheme == "" || u.Hostname() == "" {
		return a, errkind.Errorf(errkind.ErrSelection, "it is not a valid http, https, s3 or gs URL")
	}
	u.Fragment, u.RawQuery = "", strings.ReplaceAll(u.RawQuery, " ", "%20")
	a.url = u
	return a, nil
}

// path returns the key, or the URL's path without its escapes.
func (a address) path() string {
	if a.url != nil {
		return a.url.Path
	}
	return a.key
}

// child returns the address of a key under a. A URL's query goes with it, since
// one token may open a whole folder.
func (a address) child(key string) address {
	if a.url != nil {
		a.url = withPath(a.url, strings.TrimSuffix(a.url.EscapedPath(), "/")+"/"+escapePath(key))
	} else if a.key == "" {
		a.key = key
	} else {
		a.key = strings.TrimSuffix(a.key, "/") + "/" + key
	}
	return a
}

// split returns the folder in which a lies, and its key there.
func (a address) split() (folder address, key string) {
	if a.url == nil {
		cut := strings.LastIndex(a.key, "/") + 1
		a.key, key = a.key[:cut], a.key[cut:]
		return a, key
	}
	escaped := a.url.EscapedPath()
	parent := withPath(a.url, escaped[:strings.LastIndex(escaped, "/")+1])
	a.url, key = parent, strings.TrimPrefix(a.url.Path, parent.Path)
	return a, key
}

func withPath(u *url.URL, escaped string) *url.URL {
	changed := *u
	changed.RawPath = escaped
	changed.Path, _ = url.PathUnescape(escaped) // the escapes are known to be valid
	return &changed
}

// escapePath escapes all but slashes and unreserved characters (RFC 3986, 2.3).
// S3 signs that form, and refuses the laxer one of package url.
func escapePath(key string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(key))
}

// An endpoint is where an address's requests go first.
type endpoint struct {
	url    *url.URL
	region string // for S3
}

func (c *Client) resolve(ctx context.Context, a *address) (e endpoint, err error) {
	var base string
	switch a.scheme {
	case "s3":
		base, e.region, err = c.s3Bucket(ctx, a.bucket)
		if err != nil {
			return e, err
		}
	case "gs":
		base = cmp.Or(os.Getenv("STORAGE_EMULATOR_HOST"), "https://storage.googleapis.com")
		if !strings.Contains(base, "://") {
			base = "http://" + base
		}
		base = strings.TrimSuffix(base, "/") + "/" + a.bucket
	default:
		return endpoint{url: a.url}, nil
	}
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return e, fmt.Errorf("the endpoint that is set for %s is not an http or https URL", a.scheme)
	}
	e.url = withPath(u, u.EscapedPath()+"/"+escapePath(a.key))
	e.url.RawQuery = a.query
	return e, nil
}

// s3Bucket returns the URL of a bucket, and its region.
func (c *Client) s3Bucket(ctx context.Context, bucket string) (base, region string, err error) {
	var custom string
	if c.Credentials != nil {
		region, custom, err = c.Credentials.S3(ctx)
		if err != nil {
			return "", "", credentialsError(err)
		}
	}
	custom = cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), custom)
	region = cmp.Or(region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), "us-east-1")
	if learnt, ok := c.regions.Load(bucket); ok {
		region = learnt.(string)
	}
	if custom != "" {
		return strings.TrimSuffix(custom, "/") + "/" + bucket, region, nil
	}
	if !isRegion(region) {
		return "", "", errors.New("the region that is set for s3 is not a valid name")
	}
	host := "s3." + region + ".amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		host += ".cn"
	}
	// S3's certificate covers one label before its own name, so no bucket with a dot.
	if consistsOf(bucket, lowerAndDigits+"-") {
		return "https://" + bucket + "." + host, region, nil
	}
	return "https://" + host + "/" + bucket, region, nil
}

func isRegion(name string) bool { return consistsOf(name, lowerAndDigits+"-") }

// learnRegion reports whether S3 has answered that the bucket is in another region.
func (c *Client) learnRegion(r *request, home endpoint, resp *http.Response) bool {
	region := resp.Header.Get("X-Amz-Bucket-Region")
	isWrongPlace := resp.StatusCode/100 == 3 || resp.StatusCode == http.StatusBadRequest
	if r.scheme != "s3" || !isWrongPlace || !isRegion(region) || region == home.region {
		return false
	}
	c.regions.Store(r.bucket, region)
	return true
}
