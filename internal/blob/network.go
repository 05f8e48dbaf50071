package blob

import (
	"context"
	"io"
)

// A Network reaches URLs. Its one implementation is apart, so that a program
// that reads only files links no HTTP.
type Network interface {
	// Locate finds what a URL names. Its errors do not name the URL.
	Locate(ctx context.Context, url string, search Search) (*Place, error)
	// Glob returns the URLs that a pattern in a bucket matches, in order. Any
	// other URL stands for itself.
	Glob(ctx context.Context, pattern string) ([]string, error)
}

// A Search says what a URL may name. The zero value finds only a file.
type Search struct {
	// Markers are keys, any of which shows that the URL names a folder.
	Markers []string
	// MayBeBare says that what is no file is a folder, even without a marker.
	MayBeBare bool
	// SpoolLimit bounds the copy of a file whose server sends no ranges; 0 is the default.
	SpoolLimit int64
}

// A Place is what a URL names. Closing it ends its requests, as does the end of
// the context that it was located with.
type Place struct {
	// Object has Size bytes. It is nil for a folder.
	Object Object
	Size   int64
	// Store is the folder itself, or the one in which the object lies under Key.
	Store Store
	Key   string
	// Failure returns the first error that Object's ReadAt has met, other than the
	// end of the object. A parser may have taken it for a fault of the file.
	Failure func() error
	// Unchanged returns an [ErrChanged] if the Store has been written anew since its
	// first keys were read. It takes a round trip.
	Unchanged func() error
	// Detach lets the place outlive its context.
	Detach func()
	io.Closer
}

// A Link carries a Network between public packages. A type that embeds it is a
// [Linked], and yet shows no method that would have to be kept for good.
type Link struct{ to Network }

// NewLink returns a link to a network.
func NewLink(to Network) Link { return Link{to} }

func (l Link) network() Network { return l.to }

// A Linked is a type that embeds a [Link].
type Linked interface{ network() Network }

// NetworkOf returns the network that l leads to, or nil.
func NetworkOf(l Linked) Network {
	if l == nil {
		return nil
	}
	return l.network()
}
