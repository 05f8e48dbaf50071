package h5

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/dtio/dtio/internal/storage"
)

var (
	fixedHeader = structure{"fixed array header", "FAHD"}
	fixedBlock  = structure{"fixed array block", "FADB"}
	arrayPage   = structure{name: "page of the index of chunks"}
)

// An arraySearch looks chunks up in a fixed or an extensible array.
type arraySearch struct {
	*Dataset
	entrySize int64
	// wanted ascends by number.
	wanted []numbered
}

type numbered struct {
	number int64
	ref    *storage.Ref
}

func (d *Dataset) newArraySearch(refs []storage.Ref, slowest int, entrySize int64) (*arraySearch, error) {
	strides, _, err := d.numbering(slowest)
	if err != nil {
		return nil, err
	}
	s := &arraySearch{d, entrySize, make([]numbered, len(refs))}
	for i := range refs {
		s.wanted[i] = numbered{strides.of(refs[i].Cell), &refs[i]}
	}
	if slowest > 0 {
		slices.SortFunc(s.wanted, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	}
	return s, nil
}

// below returns the end of those wanted from lo up to hi whose numbers are below a limit.
func (s *arraySearch) below(limit int64, lo, hi int) int {
	return lo + sort.Search(hi-lo, func(i int) bool { return s.wanted[lo+i].number >= limit })
}

// take places the wanted chunks from lo up to hi, from entries of which the first has the given number.
func (s *arraySearch) take(entries []byte, first int64, lo, hi int) error {
	for _, w := range s.wanted[lo:hi] {
		if err := s.placeEntry(w.ref, entries[(w.number-first)*s.entrySize:][:s.entrySize]); err != nil {
			return err
		}
	}
	return nil
}

// readBlocks takes chunks from blocks whose entries begin so many bytes after the
// signature. The detail of each is the number of its first entry.
func (s *arraySearch) readBlocks(ctx context.Context, kind structure, blocks []node, prefix int) error {
	return s.File.readNodesAtOnce(ctx, kind, blocks, func(n *node, b []byte) error {
		c, err := s.File.verified(kind, n.at, b)
		if err != nil {
			return err
		}
		return s.take(c.rest[prefix:], n.detail, n.lo, n.hi)
	})
}

// A pagedBlock is a block whose entries follow it in pages, each with a checksum.
type pagedBlock struct {
	firstPage    Address
	first, count int64 // the numbers of its entries
	pageLen      int64 // entries
	// A page was written if its bit is set. The bits start at firstBit of the
	// bitmap, counting from the highest of each byte.
	bitmap   []byte
	firstBit int64
}

// appendPages appends the written pages that hold the wanted chunks from lo up to end.
func (s *arraySearch) appendPages(pages []node, b pagedBlock, lo, end int) []node {
	for lo < end {
		page := (s.wanted[lo].number - b.first) / b.pageLen
		first, bit := b.first+page*b.pageLen, b.firstBit+page
		hi := s.below(first+b.pageLen, lo, end)
		if b.bitmap[bit/8]<<(bit%8)&0x80 != 0 {
			pages = append(pages, node{
				at:   b.firstPage + Address(page*(b.pageLen*s.entrySize+checksumSize)),
				size: min(b.pageLen, b.first+b.count-first)*s.entrySize + checksumSize,
				lo:   lo, hi: hi, detail: first,
			})
		}
		lo = hi
	}
	return pages
}

// maxArrayBits bounds the numbers in an array, so that no offset within it overflows.
const maxArrayBits = 48

// A fixedArray indexes the chunks of a dataset that cannot grow without bound (appendix C.C).
type fixedArray struct {
	entrySize int64
	// Either entries holds them all, or they are paged. With neither, no chunk was written.
	entries []byte
	pagedBlock
}

func (d *Dataset) readFixedArray() (*fixedArray, error) {
	f := d.File
	c, err := f.load(fixedHeader, d.Start, int64(8+f.lengthSize+f.addressSize+checksumSize))
	if err != nil {
		return nil, err
	}
	c.skip(2)
	entrySize, pageBits := c.u8(), min(c.u8(), maxArrayBits)
	a := &fixedArray{entrySize: int64(entrySize)}
	a.count, a.pageLen = c.length(), 1<<pageBits
	at := c.address()
	_, bound, err := d.numbering(0)
	switch {
	case err != nil:
		return nil, err
	case !d.isEntrySize(entrySize) || a.count < bound || a.count > 1<<maxArrayBits:
		return nil, f.damaged(fixedHeader, d.Start, "its entries do not fit the dataset")
	case at == Undefined:
		return a, nil
	}
	paged, content := a.count > a.pageLen, a.count*a.entrySize
	if paged {
		content = (roundUp(a.count, a.pageLen)/a.pageLen + 7) / 8
	}
	size := int64(6+f.addressSize) + content + checksumSize
	c, err = f.load(fixedBlock, at, size)
	c.skip(2 + f.addressSize)
	if paged {
		a.bitmap, a.firstPage = c.rest, at+Address(size)
	} else {
		a.entries = c.rest
	}
	return a, err
}

func (d *Dataset) locateInFixedArray(ctx context.Context, refs []storage.Ref) error {
	a, err := header(&d.index.fixed, d.readFixedArray)
	if err != nil {
		return err
	}
	s, err := d.newArraySearch(refs, 0, a.entrySize)
	switch {
	case err != nil:
		return err
	case a.bitmap != nil:
		return s.readBlocks(ctx, arrayPage, s.appendPages(nil, a.pagedBlock, 0, len(refs)), 0)
	case a.entries != nil:
		return s.take(a.entries, 0, 0, len(refs))
	}
	return nil
}
