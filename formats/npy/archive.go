package npy

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/blob/compressed"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/model"
	"github.com/dtio/dtio/internal/storage"
	"github.com/dtio/dtio/internal/value"
)

const (
	maxMembers = 100_000
	// maxAllHeaderBytes stops headers that deflate well from filling memory.
	maxAllHeaderBytes = 16 << 20
	// Members up to this size are inflated into memory, to save file descriptors.
	smallMember   = 256 << 10
	encryptedFlag = 1
)

func isArchive(r io.ReaderAt) bool {
	var start [2]byte
	n, _ := r.ReadAt(start[:], 0)
	return string(start[:n]) == "PK"
}

// archive lists the members of a .npz file.
type archive struct {
	config
	source  *storage.Source
	headers io.LimitedReader // of the member at hand, with what is left for all
}

func (c config) listArchive(ctx context.Context, list *model.Header, r io.ReaderAt, size int64) error {
	members, err := readDirectory(r, size)
	if err != nil {
		return err
	}
	list.Format = "npz"
	a := archive{config: c, source: storage.NewSource(r, size), headers: io.LimitedReader{N: maxAllHeaderBytes}}
	places := map[string]int{}
	for i, f := range members {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if i%prefetched == 0 && blob.IsRemote(r) {
			prefetchHeaders(members[i:min(i+prefetched, len(members))])
		}
		v, err := a.member(f)
		if a.headers.N == 0 {
			return errkind.Errorf(errkind.ErrUnsupported, "its members' headers exceed the limit of %d MiB in all", maxAllHeaderBytes>>20)
		}
		if err != nil {
			v = &model.Variable{Type: datatype.Uint8, Refusal: blob.ZipError(err)}
		}
		name := value.UTF8([]byte(f.Name))
		v.Name, v.Aliases = strings.TrimSuffix(name, ".npy"), []string{name}
		// A member that was appended under an old name replaces it, as in numpy.
		if i, seen := places[name]; seen {
			list.Vars[i] = v
			continue
		}
		places[name] = len(list.Vars)
		list.Vars = append(list.Vars, v)
	}
	return nil
}

// prefetched headers of a remote archive are asked for at once.
const prefetched = 64

// prefetchHeaders touches the start of each member, which a remote reader then keeps.
func prefetchHeaders(members []*zip.File) {
	var all sync.WaitGroup
	for _, f := range members {
		all.Go(func() { _, _ = f.DataOffset() }) // reading the member reports a failure
	}
	all.Wait()
}

// readDirectory returns the archive's .npy members.
func readDirectory(r io.ReaderAt, size int64) ([]*zip.File, error) {
	z, err := blob.ZipDirectory(r, size)
	if err != nil {
		return nil, err
	}
	var members []*zip.File
	for _, f := range z.File {
		// The Finder adds a file of metadata for each one that it compresses.
		if strings.HasSuffix(f.Name, ".npy") && !strings.HasPrefix(f.Name, "__MACOSX/") {
			members = append(members, f)
		}
	}
	switch {
	case len(members) == 0 && len(z.File) > 0:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "it is a zip archive without .npy members, starting with %q: unzip it first", z.File[0].Name)
	case len(members) > maxMembers:
		return nil, errkind.Errorf(errkind.ErrUnsupported, "it has %d members, more than the limit of %d", len(members), maxMembers)
	}
	return members, nil
}

func (a *archive) member(f *zip.File) (*model.Variable, error) {
	if f.Flags&encryptedFlag != 0 {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "it is encrypted: unzip it first")
	}
	if f.Method != zip.Store && f.Method != zip.Deflate {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "it is compressed by zip method %d, not stored or deflated: unzip it first", f.Method)
	}
	stream, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	a.headers.R = stream
	h, err := readHeader(&a.headers)
	if err != nil {
		return nil, err
	}
	v, size, err := h.variable()
	if err != nil || v.Refusal != nil {
		return v, err
	}
	return v, a.place(v, size, f)
}

// place gives a member's variable its source.
func (a *archive) place(v *model.Variable, size int64, f *zip.File) error {
	held := int64(min(f.UncompressedSize64, math.MaxInt64))
	if f.Method == zip.Store {
		held = int64(min(uint64(held), f.CompressedSize64))
	}
	// The next member's bytes must not pass for this one's values.
	if size > held-v.Offset {
		return errkind.Errorf(errkind.ErrTruncated, "its header announces %d bytes of values but %d follow: it is truncated", size, held-v.Offset)
	}
	model.RefuseSizeless(v, size)
	if f.Method == zip.Deflate {
		v.Detail = "deflated"
		v.Source = storage.LazySource(held, func(ctx context.Context) (io.ReaderAt, error) {
			r, err := a.inflate(ctx, f)
			return r, blob.ZipError(err)
		})
		return nil
	}
	start, err := f.DataOffset()
	v.Source, v.Offset = a.source, start+v.Offset
	return err
}

// inflate reads a member to its end, where its checksum is tested.
func (a *archive) inflate(ctx context.Context, f *zip.File) (io.ReaderAt, error) {
	limit := cmp.Or(a.spoolLimit, compressed.DefaultLimit)
	if f.UncompressedSize64 > uint64(max(limit, smallMember)) {
		return nil, &compressed.LimitError{Limit: limit}
	}
	stream, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	if f.UncompressedSize64 > smallMember {
		return compressed.Spool(ctx, stream, limit)
	}
	data, err := io.ReadAll(stream)
	return bytes.NewReader(data), err
}
