package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/remote"
	"github.com/dtio/dtio/remote/cloudauth"
)

// remoteFlags say how to reach URLs.
type remoteFlags struct {
	Anonymous           bool `group:"URLs" xor:"credentials" help:"Send no credentials to S3 or Google Cloud Storage."`
	InstanceCredentials bool `group:"URLs" xor:"credentials" help:"On a cloud machine, ask its metadata address for credentials if you have no others."`
	ForbiddenIsAbsent   bool `group:"URLs" help:"Take the answer 403 for a Zarr chunk to mean that it is absent."`
}

func (f remoteFlags) client(c *console) *remote.Client {
	credentials := cloudauth.User()
	switch {
	case f.Anonymous:
		credentials = cloudauth.Anonymous()
	case f.InstanceCredentials:
		credentials = cloudauth.Instance()
	}
	opts := []remote.Option{credentials, remote.WithNotes(c.note), remote.WithProgress(c.showFetched)}
	if f.ForbiddenIsAbsent {
		opts = append(opts, remote.WithForbiddenAsAbsent())
	}
	return remote.NewClient(opts...)
}

func (c *console) network() blob.Network { return blob.NetworkOf(c.remote) }

// secretsOf returns what takes the secrets out of the URLs among the words of a
// command line. A message about usage may quote any of those words.
func secretsOf(words []string) *strings.Replacer {
	var urls, pairs []string
	for _, word := range words {
		if _, value, isFlag := strings.Cut(word, "="); isFlag && strings.HasPrefix(word, "-") {
			word = value
		}
		if blob.Redact(word) != word {
			urls = append(urls, word)
		}
	}
	// One URL may be the start of another.
	slices.SortFunc(urls, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, url := range urls {
		pairs = append(pairs, url, blob.Redact(url), strconv.Quote(url), strconv.Quote(blob.Redact(url)))
	}
	return strings.NewReplacer(pairs...)
}
