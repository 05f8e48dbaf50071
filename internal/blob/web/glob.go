package web

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

const wildcards = "*?["

// Glob implements [blob.Network]. As in a shell, a wildcard matches no slash and
// no dot at the start of a name. A key that exists is no pattern.
func (c *Client) Glob(ctx context.Context, pattern string) ([]string, error) {
	if !blob.IsBucket(pattern) || !strings.ContainsAny(pattern, wildcards) {
		return []string{pattern}, nil
	}
	a, err := parseAddress(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", blob.Redact(pattern), err)
	}
	keys, err := c.match(ctx, a)
	if errors.Is(err, fs.ErrPermission) && c.exists(ctx, pattern) || slices.Contains(keys, strings.TrimSuffix(a.key, "/")) {
		return []string{pattern}, nil
	}
	if err == nil && len(keys) == 0 {
		err = errkind.Errorf(fs.ErrNotExist, "no object matches the pattern")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	for i, key := range keys {
		keys[i] = a.scheme + "://" + a.bucket + "/" + key
	}
	return keys, nil
}

func (c *Client) exists(ctx context.Context, url string) bool {
	place, err := c.Locate(ctx, url, blob.Search{})
	if err == nil {
		place.Close()
	}
	return err == nil
}

// match returns the keys of the objects and folders that a's key matches. It
// lists all the folders of one level at once.
func (c *Client) match(ctx context.Context, a address) ([]string, error) {
	segments := strings.Split(strings.TrimSuffix(a.key, "/"), "/")
	keys := []string{""}
	for level, segment := range segments {
		isLast := level == len(segments)-1
		found := make([][]string, len(keys))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(connections)
		for i, key := range keys {
			if !isLast && !strings.ContainsAny(segment, wildcards) {
				found[i] = []string{key + segment + "/"}
				continue
			}
			group.Go(func() (err error) {
				folder := a
				folder.key = key
				found[i], err = c.matchIn(ctx, folder, segment, !isLast || strings.HasSuffix(a.key, "/"))
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		keys = slices.Concat(found...)
	}
	for i := range keys {
		keys[i] = strings.TrimSuffix(keys[i], "/")
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// matchIn returns the keys directly in a folder that one segment of a pattern matches.
func (c *Client) matchIn(ctx context.Context, folder address, segment string, onlyFolders bool) (keys []string, err error) {
	stem := segment
	if end := strings.IndexAny(segment, wildcards+`\`); end >= 0 {
		stem = segment[:end]
	}
	names, err := c.list(ctx, folder, stem)
	for _, name := range names {
		bare, isFolder := strings.CutSuffix(name, "/")
		matches, _ := path.Match(segment, bare) // a bad pattern can still be a key
		isHidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(segment, ".")
		if (matches && !isHidden || bare == segment) && (isFolder || !onlyFolders) {
			keys = append(keys, folder.key+name)
		}
	}
	return keys, err
}
