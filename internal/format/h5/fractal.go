package h5

import (
	"cmp"
	"slices"
)

var (
	heapHeader    = structure{"fractal heap", "FRHP"}
	directBlock   = structure{"fractal heap's block", "FHDB"}
	indirectBlock = structure{"fractal heap's indirect block", "FHIB"}
	hugeObject    = structure{name: "huge heap object"}
)

// A fractalHeap holds the messages of dense links and attributes, and shared
// ones (section III.G). Its blocks lie in a table whose rows double in size.
// Beyond the largest direct block, each entry is such a table again.
type fractalHeap struct {
	file *File
	at   Address

	idSize     int
	offsetSize int // of a place in the heap
	lengthSize int // of an object's length, in an ID
	summed     bool
	hugeTree   Address

	width      int64 // entries in a row
	startSize  int64 // of a block in the first two rows
	directRows int
	rootRows   int // 0 if the root is a direct block
	root       heapEntry
	filters    []Filter
}

// A heapEntry locates a block or a huge object. The stored size and the mask
// count only in a heap with filters.
type heapEntry struct {
	at         Address
	storedSize int64
	mask       uint32
}

func (f *File) fractalHeap(at Address) (*fractalHeap, error) {
	if h, ok := f.heaps.get(at); ok {
		return h, nil
	}
	size := int64(22 + 12*f.lengthSize + 3*f.addressSize + checksumSize)
	b, err := f.read(heapHeader, at, size)
	if err != nil {
		return nil, err
	}
	filterBytes := int64(littleEndian(b[7:9]))
	if filterBytes > 0 {
		size += int64(f.lengthSize) + 4 + filterBytes
	}
	b, err = f.extend(heapHeader, at, b, size)
	if err != nil {
		return nil, err
	}
	c, err := f.verified(heapHeader, at, b)
	if err != nil {
		return nil, err
	}
	h := &fractalHeap{file: f, at: at}
	if err := h.parse(c); err != nil {
		return nil, err
	}
	f.heaps.put(at, h, size)
	return h, nil
}

func (h *fractalHeap) parse(c cursor) (err error) {
	c.skip(1)
	h.idSize = c.u16()
	filtered := c.u16() > 0
	h.summed = c.u8()&2 != 0
	largestManaged := c.u32()
	c.length()
	h.hugeTree = c.address()
	c.skip(9*c.lengthSize + c.addressSize) // statistics and free space
	h.width, h.startSize = int64(c.u16()), c.length()
	largestDirect, offsetBits := c.length(), c.u16()
	c.skip(2)
	h.root.at, h.rootRows = c.address(), c.u16()
	h.offsetSize = (offsetBits + 7) / 8
	h.lengthSize = min((log2(largestDirect)+7)/8, bytesFor(largestManaged))
	h.directRows = log2(largestDirect) - log2(h.startSize) + 2
	if !isPowerOfTwo(h.width) || !isPowerOfTwo(h.startSize) || !isPowerOfTwo(largestDirect) || largestDirect < h.startSize ||
		offsetBits > 64 || log2(h.width)+log2(h.startSize)+h.rootRows > 62 {
		return h.damaged("its table has impossible sizes")
	}
	if filtered {
		h.root.storedSize, h.root.mask = c.length(), uint32(c.u32())
		h.filters, err = h.file.parseFilters(c.rest)
	}
	return err
}

func (h *fractalHeap) damaged(cause string) error { return h.file.damaged(heapHeader, h.at, cause) }

// object returns what an ID stands for. The caller must not change it.
func (h *fractalHeap) object(id []byte) ([]byte, error) {
	const managed, huge, tiny, longestPlainTinyID = 0, 1, 2, 18
	c := h.file.cursor(id)
	first := c.u8()
	switch first >> 4 {
	case managed:
		offset, n := c.count(h.offsetSize), c.count(h.lengthSize)
		if !c.short {
			return h.managed(offset, n)
		}
	case huge:
		return h.huge(c)
	case tiny:
		n := first & 0xF
		if h.idSize > longestPlainTinyID {
			n = n<<8 | c.u8()
		}
		b := c.take(int64(n + 1))
		return b, c.check("heap ID")
	}
	return nil, h.damaged("an ID of one of its objects is of no known form")
}

// managed returns n bytes from an offset, which counts the blocks' headers too.
func (h *fractalHeap) managed(offset, n int64) ([]byte, error) {
	entry, size, rows := h.root, h.startSize, h.rootRows
	for rows > 0 {
		row, rowStart := 0, int64(0)
		size = h.startSize
		if offset >= h.width*h.startSize {
			rowStart = 1 << log2(offset)
			row, size = log2(offset)-log2(h.width*h.startSize)+1, rowStart/h.width
		}
		if row >= rows {
			return nil, h.damaged("an object lies outside it")
		}
		var err error
		entry, err = h.entry(entry.at, rows, row, (offset-rowStart)/size)
		if err != nil {
			return nil, err
		}
		offset, rows = offset%size, 0
		if row >= h.directRows {
			rows = row - log2(h.width)
		}
	}
	block, err := h.direct(entry, size)
	if err != nil {
		return nil, err
	}
	if offset > int64(len(block)) || n > int64(len(block))-offset {
		return nil, h.damaged("an object lies outside its block")
	}
	return block[offset:][:n], nil
}

// blockPrefix is the bytes that begin every block: its signature, a version,
// the heap's address and its own offset.
func (h *fractalHeap) blockPrefix() int { return 5 + h.file.addressSize + h.offsetSize }

// entry returns one child of the indirect block at an address.
func (h *fractalHeap) entry(at Address, rows, row int, column int64) (heapEntry, error) {
	f := h.file
	directSize := f.addressSize
	if h.filters != nil {
		directSize += f.lengthSize + 4
	}
	startOf := func(row int) int64 {
		direct := min(row, h.directRows)
		return int64(h.blockPrefix()) + h.width*int64(direct*directSize+(row-direct)*f.addressSize)
	}
	size := startOf(rows) + checksumSize
	b, _ := f.heapBlocks.get(at)
	if int64(len(b)) != size {
		var err error
		b, err = f.read(indirectBlock, at, size)
		if err == nil {
			_, err = f.verified(indirectBlock, at, b)
		}
		if err != nil {
			return heapEntry{}, err
		}
		f.heapBlocks.put(at, b, size)
	}
	entrySize := (startOf(row+1) - startOf(row)) / h.width
	c := f.cursor(b[startOf(row)+column*entrySize:][:entrySize])
	return heapEntry{c.address(), c.length(), uint32(c.u32())}, nil
}

func (h *fractalHeap) direct(entry heapEntry, size int64) ([]byte, error) {
	f := h.file
	if b, ok := f.heapBlocks.get(entry.at); ok {
		return b, nil
	}
	b, err := h.unfiltered(directBlock, entry, size)
	if err != nil {
		return nil, err
	}
	if f.inHead(entry.at, size) != nil {
		b = slices.Clone(b) // its checksum is about to be cleared
	}
	c, err := f.signed(directBlock, entry.at, b)
	if err != nil {
		return nil, err
	}
	if h.summed {
		// The checksum is of the whole block, with zeros in its own place.
		c.skip(h.blockPrefix() - len(directBlock.signature))
		field := c.take(checksumSize)
		stored := uint32(littleEndian(field))
		clear(field)
		if err := f.compareSum(directBlock, entry.at, b, stored); err != nil {
			return nil, err
		}
	}
	f.heapBlocks.put(entry.at, b, size)
	return b, nil
}

// unfiltered reads a block or a huge object that has the given size once any filters are undone.
func (h *fractalHeap) unfiltered(s structure, entry heapEntry, size int64) ([]byte, error) {
	if h.filters == nil {
		return h.file.read(s, entry.at, size)
	}
	const maxFilteredBytes = 16 << 20
	if size > maxFilteredBytes {
		return nil, unsupported("a compressed %s is over the limit of 16 MiB", s.name)
	}
	packed, err := h.file.read(s, entry.at, entry.storedSize)
	if err != nil {
		return nil, err
	}
	return unfilter(h.filters, entry.mask, packed, size)
}

// huge returns an object that lies outside the blocks. Its ID says where, if it
// has the room, and else is a key of a B-tree whose record does.
func (h *fractalHeap) huge(id cursor) ([]byte, error) {
	f := h.file
	kind, placeSize := recordHuge, f.addressSize+f.lengthSize
	if h.filters != nil {
		kind, placeSize = recordFilteredHuge, placeSize+4+f.lengthSize
	}
	place := id
	if h.idSize-1 < placeSize {
		key := id.uint(min(len(id.rest), max(h.idSize-1, 0), 8))
		tree, err := f.btree2(h.hugeTree, kind, placeSize+f.lengthSize)
		if err != nil {
			return nil, err
		}
		records, err := tree.matching(func(record []byte) int {
			return cmp.Compare(littleEndian(record[placeSize:][:f.lengthSize]), key)
		})
		if err != nil {
			return nil, err
		}
		if len(records) != 1 {
			return nil, h.damaged("it lacks one of its huge objects")
		}
		place = f.cursor(records[0])
	}
	entry := heapEntry{at: place.address(), storedSize: place.length()}
	size := entry.storedSize
	if h.filters != nil {
		entry.mask, size = uint32(place.u32()), place.length()
	}
	return h.unfiltered(hugeObject, entry, size)
}
