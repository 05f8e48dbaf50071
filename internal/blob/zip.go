package blob

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/dtio/dtio/internal/errkind"
)

// A Zip is a store whose objects are the members of a zip archive. The last of
// equal names counts, and a name that would lead outside the archive is ignored.
type Zip struct {
	archive io.ReaderAt
	size    int64
	members map[string]*zip.File
	names   []string // sorted
	prefix  string
	// inflated keeps the deflated members that are read in parts.
	inflated *inflatedMembers
}

// ZipDirectory reads the list of an archive's members.
func ZipDirectory(r io.ReaderAt, size int64) (*zip.Reader, error) {
	// A section makes the offsets of a damaged directory end the file, even negative ones.
	directory, err := zip.NewReader(io.NewSectionReader(r, 0, size), size)
	if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errkind.Errorf(errkind.ErrTruncated, "the zip archive lacks a sound directory at its end: it is truncated or damaged")
	}
	if directory == nil {
		return nil, errkind.Errorf(errkind.ErrMalformed, "the zip archive cannot be read: %w", err)
	}
	return directory, nil
}

// OpenZip reads an archive's directory. The caller keeps r open while the store is in use.
// Deflated members that are read in parts go to a temporary file of at most spoolLimit bytes.
func OpenZip(r io.ReaderAt, size, spoolLimit int64) (*Zip, error) {
	directory, err := ZipDirectory(r, size)
	if err != nil {
		return nil, err
	}
	z := &Zip{archive: r, size: size, members: make(map[string]*zip.File, len(directory.File)), inflated: &inflatedMembers{limit: spoolLimit}}
	for _, f := range directory.File {
		// Some programs on Windows write backslashes, and "zip -r x.zip ." a leading dot.
		name := strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "./")
		// The Finder adds a file of metadata for each one that it compresses.
		if !fs.ValidPath(name) || strings.HasPrefix(name, "__MACOSX/") {
			continue
		}
		if z.members[name] == nil {
			z.names = append(z.names, name)
		}
		z.members[name] = f
	}
	slices.Sort(z.names)
	return z, nil
}

// Names returns the sorted names of all members, which the caller must not change.
func (z *Zip) Names() []string { return z.names }

// Within returns the store of what lies in one folder, whose name ends in a slash.
func (z *Zip) Within(folder string) *Zip {
	sub := *z
	sub.prefix += folder
	return &sub
}

// Close removes the temporary file, if there is one.
func (z *Zip) Close() error { return z.inflated.close() }

// Remote reports whether the archive's bytes are.
func (z *Zip) Remote() bool { return IsRemote(z.archive) }

// List implements [Store].
func (z *Zip) List(_ context.Context, prefix string) ([]string, error) {
	prefix = z.prefix + prefix
	var list []string
	rest := z.names[sort.SearchStrings(z.names, prefix):]
	for len(rest) > 0 && strings.HasPrefix(rest[0], prefix) {
		name, skip := rest[0][len(prefix):], 1
		if folder, _, isFolder := strings.Cut(name, "/"); isFolder {
			name = folder + "/"
			// '0' follows '/', so this passes all that the folder holds.
			skip = sort.SearchStrings(rest, prefix+folder+"0")
		}
		list, rest = append(list, name), rest[skip:]
	}
	return list, nil
}
