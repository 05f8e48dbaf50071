package web

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/errkind"
)

const (
	maxListed   = 1_000_000 // names in one folder
	maxPages    = 10_000
	maxPageSize = 16 << 20
)

// A page is one answer to ListObjectsV2.
type page struct {
	XMLName               xml.Name `xml:"ListBucketResult"`
	EncodingType          string
	IsTruncated           bool
	NextContinuationToken string
	Keys                  []string `xml:"Contents>Key"`
	Folders               []string `xml:"CommonPrefixes>Prefix"`
}

func listQuery(prefix string) url.Values {
	return url.Values{"list-type": {"2"}, "delimiter": {"/"}, "encoding-type": {"url"}, "prefix": {prefix}}
}

// list returns the names in a bucket's folder that start with stem, in order.
// Those of folders end in a slash.
func (c *Client) list(ctx context.Context, folder address, stem string) (names []string, err error) {
	query := listQuery(folder.key + stem)
	for range maxPages {
		p, err := c.listPage(ctx, folder, query)
		if err != nil {
			return nil, fmt.Errorf("cannot list the bucket: %w", err)
		}
		for _, key := range slices.Concat(p.Keys, p.Folders) {
			if p.EncodingType == "url" {
				key, err = url.QueryUnescape(key)
				if err != nil {
					return nil, errors.New("the bucket's listing has a key with a bad escape")
				}
			}
			// Some programs mark a folder by an empty object of its own name.
			name, inside := strings.CutPrefix(key, folder.key)
			if inside && name != "" && name != "/" {
				names = append(names, name)
			}
		}
		switch {
		case len(names) > maxListed:
			return nil, errkind.Errorf(errkind.ErrUnsupported, "a folder of the bucket has more than the limit of %d names", maxListed)
		case !p.IsTruncated:
			slices.Sort(names)
			return slices.Compact(names), nil
		case p.NextContinuationToken == query.Get("continuation-token") || p.NextContinuationToken == "":
			return nil, errors.New("the bucket's listing is incomplete, and does not say where it goes on")
		}
		query.Set("continuation-token", p.NextContinuationToken)
	}
	return nil, errkind.Errorf(errkind.ErrUnsupported, "the bucket's listing has more than the limit of %d pages", maxPages)
}

func (c *Client) listPage(ctx context.Context, bucket address, query url.Values) (p page, err error) {
	bucket.key, bucket.query = "", strings.ReplaceAll(query.Encode(), "+", "%20")
	err = c.do(ctx, &request{address: bucket}, func(resp *http.Response) error {
		plain, size, err := wholeBody(resp)
		if err != nil {
			return err
		}
		text, err := readAll(plain, nil, size, maxPageSize)
		if err == nil && xml.Unmarshal(text, &p) != nil {
			err = errors.New("the server's answer is not a listing")
		}
		return err
	})
	return p, err
}
