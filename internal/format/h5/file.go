package h5

import (
	"io"

	"github.com/dtio/dtio/internal/blob"
)

// Signature begins the superblock.
const Signature = "\x89HDF\r\n\x1a\n"

var (
	superblock  = structure{"superblock", Signature}
	driverBlock = structure{name: "driver information"}
)

// A File is an open HDF5 file.
type File struct {
	Reader io.ReaderAt
	Size   int64
	// Version is the superblock's.
	Version int
	// Unclosed says that a writer has the file open, or died while it had.
	Unclosed bool

	widths
	base int64 // where the superblock is, and so address 0
	root Address
	head []byte // the file's first bytes
	// The B-trees of version 1 hold up to twice these many entries in a node.
	symbolK, groupK, chunkK int
	sharedTable             []byte // the message that locates the shared heaps, or nil
	remote                  bool
	// trusting passes wrong checksums, so that a fuzzer gets beyond them.
	trusting bool

	objects     cache[*Object]
	collections cache[*Collection]
	heaps       cache[*fractalHeap]
	heapBlocks  cache[[]byte]
	fetched     cache[[]byte] // the nodes of a remote file's indexes
}

// Open reads the superblock of a file of the given size (section II.A).
func Open(r io.ReaderAt, size int64) (*File, error) {
	f := &File{Reader: r, Size: size}
	return f, f.open()
}

func (f *File) open() error {
	const longest = 28 + 6*16 + 24 // version 1, with the widest addresses
	f.remote, f.symbolK, f.groupK, f.chunkK = blob.IsRemote(f.Reader), 4, 16, 32
	f.head = make([]byte, min(max(f.Size, 0), headBytes))
	if err := blob.ReadFull(f.Reader, f.head, 0); err != nil {
		return err
	}
	for ; f.base+int64(len(Signature)) <= f.Size; f.base = max(2*f.base, 512) {
		b, err := f.readUpTo(superblock, 0, longest)
		if err != nil {
			return err
		}
		if string(b[:len(Signature)]) == Signature {
			return f.parseSuperblock(b)
		}
	}
	return malformed("this is not an HDF5 file: it lacks the signature")
}

func (f *File) parseSuperblock(b []byte) error {
	c := f.cursor(b[len(Signature):])
	f.Version = c.u8()
	if f.Version > 3 {
		return unsupported("its superblock has version %d, and only 0 to 3 are known", f.Version)
	}
	if f.Version < 2 {
		c.skip(4) // the versions of other structures
	}
	f.widths = widths{addressSize: c.u8(), lengthSize: c.u8()}
	if c.short {
		return f.beyondEnd(superblock.name, 0, int64(len(b))+1)
	}
	for _, size := range []int{f.addressSize, f.lengthSize} {
		if size != 2 && size != 4 && size != 8 && size != 16 {
			return f.damaged(superblock, 0, "addresses and lengths must take 2, 4, 8 or 16 bytes")
		}
	}
	c.widths = f.widths
	if f.Version < 2 {
		return f.parseOldSuperblock(c)
	}
	const writing, writingBesideReaders = 1, 4
	f.Unclosed = c.u8()&(writing|writingBesideReaders) != 0 && f.Version == 3
	c.address() // the base, which is wrong if the file was put behind a header
	extension := c.address()
	c.address() // the end of the file
	f.root = c.address()
	n := 12 + 4*f.addressSize + checksumSize
	if n > len(b) {
		return f.beyondEnd(superblock.name, 0, int64(n))
	}
	if _, err := f.verified(superblock, 0, b[:n]); err != nil {
		return err
	}
	return f.readExtension(extension)
}

func (f *File) parseOldSuperblock(c cursor) error {
	c.skip(1)
	f.symbolK, f.groupK = c.u16(), c.u16()
	c.skip(4)
	if f.Version == 1 {
		f.chunkK = c.u16()
		c.skip(2)
	}
	c.skip(2 * f.addressSize) // the base and the free space
	end, driver := c.address(), c.address()
	c.length() // the root's name
	f.root = c.address()
	if c.short {
		return f.beyondEnd(superblock.name, 0, f.Size-f.base+1)
	}
	if driver == Undefined {
		return nil
	}
	b, err := f.read(driverBlock, driver, 16)
	if err != nil {
		return err
	}
	if name := string(b[8:]); name == "NCSAmult" || name == "NCSAfami" && int64(end) > f.Size {
		return unsupported("it is one part of a file that was split by HDF5's family or multi driver; h5repack joins the parts")
	}
	return nil
}

// readExtension takes in the messages that continue a newer superblock (section II.C).
func (f *File) readExtension(at Address) error {
	if at == Undefined {
		return nil
	}
	o, err := f.Object(at)
	if err != nil {
		return err
	}
	if o.has(msgCacheImage) {
		// The structures at their own addresses may then be stale.
		return unsupported("its metadata is in a cache image; h5clear --image puts that back in place")
	}
	if m := o.find(msgSharedTable); m != nil {
		f.sharedTable = m.data
	}
	if m := o.find(msgTreeSizes); m != nil {
		c := f.cursor(m.data)
		c.skip(1)
		f.chunkK, f.groupK, f.symbolK = c.u16(), c.u16(), c.u16()
		return c.check("message of B-tree sizes")
	}
	return nil
}

// Root returns the root group.
func (f *File) Root() (*Object, error) { return f.Object(f.root) }

// Offset returns the place of an address in the file.
func (f *File) Offset(at Address) int64 { return f.base + int64(at) }

// Remote reports whether each read is a round trip.
func (f *File) Remote() bool { return f.remote }
