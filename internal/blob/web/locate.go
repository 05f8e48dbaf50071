package web

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
)

// maxMarker bytes of a marker are fetched before any format asks for it.
const maxMarker = 16 << 20

// A marker is a key whose presence shows that a URL names a folder. Its data and
// err may be read once ready is closed.
type marker struct {
	ready chan struct{}
	data  []byte
	err   error
}

// isTooLong reports whether the marker is there, and longer than is fetched ahead.
func (m *marker) isTooLong() bool { return errors.Is(m.err, errkind.ErrMalformed) }

// Locate implements [blob.Network].
//
// Nothing in HTTP tells a file from a folder, so it tries the likelier first, and
// the other only if that fails: either way one round trip is usually enough.
func (c *Client) Locate(ctx context.Context, url string, search blob.Search) (*blob.Place, error) {
	a, err := parseAddress(url)
	if err != nil {
		return nil, err
	}
	l := locator{c, a, blob.Redact(url), search}
	if len(search.Markers) == 0 {
		return l.file(ctx)
	}
	var place *blob.Place
	if path := strings.ToLower(a.path()); path == "" || strings.HasSuffix(path, "/") || strings.Contains(path+"/", ".zarr/") {
		place, err = l.folderOrFile(ctx)
	} else {
		place, err = l.fileOrFolder(ctx)
	}
	if errors.Is(err, fs.ErrNotExist) && (search.MayBeBare || l.hasKeys(ctx)) {
		return l.newStore(ctx, a).place(), nil
	}
	return place, err
}

type locator struct {
	client  *Client
	address address
	name    string
	blob.Search
}

// mayBeOtherKind reports whether a server would answer so if it were asked for a
// folder as a file, or for a key under a file.
func mayBeOtherKind(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

func (l *locator) folderOrFile(ctx context.Context) (*blob.Place, error) {
	folder, folderErr := l.folder(ctx)
	if !mayBeOtherKind(folderErr) {
		return folder, folderErr
	}
	file, err := l.file(ctx)
	if err != nil {
		return nil, folderErr
	}
	if isListing(file) {
		file.Close()
		return nil, folderErr
	}
	return file, nil
}

func (l *locator) fileOrFolder(ctx context.Context) (*blob.Place, error) {
	file, fileErr := l.file(ctx)
	mayBeFolder := mayBeOtherKind(fileErr) || fileErr == nil && isListing(file)
	if !mayBeFolder {
		return file, fileErr
	}
	folder, err := l.folder(ctx)
	if err != nil {
		return file, fileErr
	}
	if file != nil {
		file.Close()
	}
	return folder, nil
}

func (l *locator) newStore(ctx context.Context, folder address) *Store {
	return l.client.newStore(ctx, folder, l.name, l.SpoolLimit)
}

func (l *locator) file(ctx context.Context) (*blob.Place, error) {
	if l.address.bucket != "" && l.address.key == "" {
		return nil, errors.New("it names a bucket, and no object in it")
	}
	folder, key := l.address.split()
	store := l.newStore(ctx, folder)
	object := store.object("", l.address).open()
	size, err := object.Size(ctx)
	if err != nil {
		store.Close()
		return nil, err
	}
	place := store.place()
	place.Object, place.Size, place.Key, place.Failure = object, size, key, object.firstFailure
	return place, nil
}

// isListing reports whether a file is what servers give for a folder: a page, or nothing.
func isListing(file *blob.Place) bool {
	start := make([]byte, min(file.Size, 1024))
	n, _ := file.Object.ReadAt(start, 0) // these bytes have come already
	return file.Size == 0 || startsWithTag(start[:n])
}

// folder asks for all the markers at once, and returns when one is there. The
// store keeps the answers for the format that will want them.
func (l *locator) folder(ctx context.Context) (*blob.Place, error) {
	store := l.newStore(ctx, l.address)
	store.markers = map[string]*marker{}
	answers := make(chan *marker, len(l.Markers))
	for _, key := range l.Markers {
		m := &marker{ready: make(chan struct{})}
		store.markers[key] = m
		go func() {
			m.data, m.err = store.get(store.life, key, nil, maxMarker)
			close(m.ready)
			answers <- m
		}()
	}
	for range l.Markers {
		if m := <-answers; m.err == nil || m.isTooLong() {
			return store.place(), nil
		}
	}
	store.Close()
	for _, key := range l.Markers {
		if err := store.markers[key].err; !errors.Is(err, fs.ErrNotExist) {
			return nil, withoutAbsenceHint(err)
		}
	}
	first := errors.Unwrap(store.markers[l.Markers[0]].err)
	return nil, fmt.Errorf("it has none of %s: %w", strings.Join(l.Markers, ", "), first)
}

// withoutAbsenceHint returns the failure of a marker without its key. Where all
// markers are forbidden, taking them for absent would not help.
func withoutAbsenceHint(err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	if hint, ok := errors.AsType[*errkind.Hint](err); ok && hint.Setting == forbiddenIsAbsent {
		return hint.Err
	}
	return err
}

// hasKeys reports whether the URL names a folder of a bucket that holds anything.
func (l *locator) hasKeys(ctx context.Context) bool {
	if l.address.bucket == "" {
		return false
	}
	query := listQuery(l.address.child("").key)
	query.Set("max-keys", "1")
	p, err := l.client.listPage(ctx, l.address, query)
	return err == nil && len(p.Keys)+len(p.Folders) > 0
}
