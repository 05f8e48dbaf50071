// Package remote reads files and Zarr stores from http, https, s3 and gs URLs,
// and fetches only the bytes that a read needs.
//
//	client := remote.NewClient()
//	ds, err := client.Open(ctx, "https://example.org/sst.nc") // and ds.Close()
//	sst, err := ds.Array("sst")
//	series, err := sst.Slice(":,45,100")
//	values, err := dtio.Read[float32](ctx, series)
//
// A client merges ranges that are near, has many requests in flight, and tries
// again after a failure that may pass. A request that fails in the end, and a
// file that changes while it is read, is an error and never a fill value. No
// error or name holds a URL's user, password or query.
//
// A client reads public buckets by itself. Package remote/cloudauth adds the
// user's credentials for S3 and Google Cloud Storage.
package remote

import (
	"context"
	"net/http"
	"slices"

	"github.com/dtio/dtio"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/web"
)

// ErrChanged says that a file is no longer the one that was opened.
var ErrChanged = blob.ErrChanged

// An Option changes how a [Client] makes its requests.
type Option func(*web.Config)

// WithHTTPClient sends requests through the transport of c, and obeys its cookie
// jar, its CheckRedirect and, for each request, its timeout. The transport should
// keep about 128 idle connections to a host, and not the default of two.
func WithHTTPClient(c *http.Client) Option { return func(config *web.Config) { config.HTTP = c } }

// WithForbiddenAsAbsent takes the answer 403 for a key of a Zarr store to mean
// that the key is absent, so that its chunk reads as the fill value. S3 answers
// so to those who may not list the bucket.
func WithForbiddenAsAbsent() Option { return func(c *web.Config) { c.ForbiddenIsAbsent = true } }

// WithProgress has report called with the bytes that the client has fetched so
// far. Calls come from many goroutines at once.
func WithProgress(report func(fetched int64)) Option {
	return func(c *web.Config) { c.Progress = report }
}

// WithNotes has note called, from any goroutine, with a remark for the user, such
// as that a server sends only whole files.
func WithNotes(note func(text string)) Option { return func(c *web.Config) { c.Note = note } }

// A Client holds connections, cookies and up to 32 MiB of the files' headers. It
// is safe for concurrent use, and is a [dtio.Remote].
type Client struct {
	link
	web *web.Client
}

type link = blob.Link

// NewClient returns a client. It reads no file and sends no request yet.
func NewClient(opts ...Option) *Client {
	var config web.Config
	for _, opt := range opts {
		opt(&config)
	}
	client := web.NewClient(config)
	return &Client{blob.NewLink(client), client}
}

// Open opens the file or the Zarr store at a URL, in any format that [dtio.Open]
// reads. The context has no bearing on the dataset once that is open: each read
// takes its own. The answer 404 is an [io/fs.ErrNotExist], and 401 or 403 an
// [io/fs.ErrPermission].
func (c *Client) Open(ctx context.Context, url string, opts ...dtio.Option) (*dtio.Dataset, error) {
	if err := checkURL(url); err != nil {
		return nil, err
	}
	return dtio.OpenContext(ctx, url, slices.Concat(opts, []dtio.Option{dtio.WithRemote(c)})...)
}

// Glob returns, in order, the URLs of the objects and folders that a pattern in a
// bucket matches, such as "s3://bucket/*/sst_????.nc". A wildcard matches no
// slash. An http or https URL, and a key that exists, stands for itself. If
// nothing matches, the error is an [io/fs.ErrNotExist].
func (c *Client) Glob(ctx context.Context, pattern string) ([]string, error) {
	if err := checkURL(pattern); err != nil {
		return nil, err
	}
	return c.web.Glob(ctx, pattern)
}

// CloseIdleConnections closes the connections that no request is using.
func (c *Client) CloseIdleConnections() { c.web.CloseIdleConnections() }
