package h5

import (
	"context"
	"slices"

	"github.com/dtio/dtio/internal/storage"
)

var (
	extensibleHeader = structure{"extensible array header", "EAHD"}
	extensibleIndex  = structure{"extensible array's index block", "EAIB"}
	extensibleSuper  = structure{"extensible array's secondary block", "EASB"}
	extensibleData   = structure{"extensible array's data block", "EADB"}
)

// An extensibleArray indexes the chunks of a dataset with one unlimited
// dimension (appendix C.D). Its first few entries are in its index block. The
// others are in data blocks, which come in tiers that double in size. The index
// block points to the data blocks of the first tiers, and to a secondary block
// for each later one.
type extensibleArray struct {
	entrySize int64
	written   int64 // no entry from this number on was ever set
	prefix    int   // the bytes between a later block's signature and its content

	leastBlockLen, pageLen int64
	nearTiers              int

	entries             []byte
	blocks, secondaries []byte // addresses
}

// A tier is data blocks of one size.
type tier struct {
	first            int64 // the number of its first entry
	blocks, blockLen int64
}

func (a *extensibleArray) tier(i int) tier {
	return tier{
		first:  int64(len(a.entries))/a.entrySize + (1<<i-1)*a.leastBlockLen,
		blocks: 1 << (i / 2), blockLen: a.leastBlockLen << ((i + 1) / 2),
	}
}

func (a *extensibleArray) tierOf(number int64) int {
	return log2((number-a.tier(0).first)/a.leastBlockLen + 1)
}

// pages returns how many pages each of a tier's data blocks has, or 0 if they are not paged.
func (a *extensibleArray) pages(t tier) int64 {
	if t.blockLen <= a.pageLen {
		return 0
	}
	return t.blockLen / a.pageLen
}

func (a *extensibleArray) bitmapSize(t tier) int64 { return t.blocks * ((a.pages(t) + 7) / 8) }

// blockSize returns the size of a secondary or data block with so many bytes of content.
func (a *extensibleArray) blockSize(content int64) int64 {
	return int64(4+a.prefix) + content + checksumSize
}

func (d *Dataset) readExtensibleArray() (*extensibleArray, error) {
	f := d.File
	c, err := f.load(extensibleHeader, d.Start, int64(12+6*f.lengthSize+f.addressSize+checksumSize))
	if err != nil {
		return nil, err
	}
	c.skip(2)
	entrySize, numberBits, nearEntries, leastBlockLen, leastPointers, pageBits := c.u8(), c.u8(), c.u8(), c.u8(), c.u8(), c.u8()
	c.skip(4 * f.lengthSize)
	a := &extensibleArray{
		entrySize: int64(entrySize), written: c.length(), prefix: 2 + f.addressSize + (numberBits+7)/8,
		leastBlockLen: int64(leastBlockLen), pageLen: 1 << min(pageBits, maxArrayBits), nearTiers: 2 * log2(int64(leastPointers)),
	}
	c.length()
	at := c.address()
	tiers := 1 + numberBits - log2(a.leastBlockLen)
	if !d.isEntrySize(entrySize) || !isPowerOfTwo(a.leastBlockLen) || !isPowerOfTwo(int64(leastPointers)) ||
		tiers < a.nearTiers || a.written > 1<<min(numberBits, maxArrayBits) || a.pages(a.tier(max(a.nearTiers-1, 0))) > 0 {
		return nil, f.damaged(extensibleHeader, d.Start, "its sizes are impossible")
	}
	if at == Undefined {
		a.written = 0
		return a, nil
	}
	entries, blocks, secondaries := nearEntries*entrySize, 2*(leastPointers-1)*f.addressSize, (tiers-a.nearTiers)*f.addressSize
	c, err = f.load(extensibleIndex, at, int64(6+f.addressSize+entries+blocks+secondaries+checksumSize))
	c.skip(2 + f.addressSize)
	a.entries, a.blocks, a.secondaries = c.take(int64(entries)), c.take(int64(blocks)), c.rest
	return a, err
}

// An extensibleSearch gathers the blocks that hold the wanted entries.
type extensibleSearch struct {
	*arraySearch
	array         *extensibleArray
	blocks, pages []node
}

func (d *Dataset) locateInExtensibleArray(ctx context.Context, refs []storage.Ref) error {
	a, err := header(&d.index.extensible, d.readExtensibleArray)
	if err != nil {
		return err
	}
	search, err := d.newArraySearch(refs, max(slices.Index(d.Max, Unlimited), 0), a.entrySize)
	if err != nil {
		return err
	}
	s := extensibleSearch{arraySearch: search, array: a}
	end := s.below(a.written, 0, len(refs))
	near := s.below(a.tier(0).first, 0, end)
	if err := s.take(a.entries, 0, 0, near); err != nil {
		return err
	}
	err = d.File.readNodes(ctx, extensibleSuper, s.enterTiers(near, end), func(n *node, b []byte) error {
		c, err := d.File.verified(extensibleSuper, n.at, b)
		if err != nil {
			return err
		}
		t := a.tier(int(n.detail))
		c.skip(a.prefix)
		bitmap := c.take(a.bitmapSize(t))
		s.enterBlocks(t, bitmap, c.rest, n.lo, n.hi)
		return nil
	})
	if err != nil {
		return err
	}
	if err := s.readBlocks(ctx, extensibleData, s.blocks, a.prefix); err != nil {
		return err
	}
	return s.readBlocks(ctx, arrayPage, s.pages, 0)
}

// enterTiers notes the data blocks of the near tiers, and returns the secondary blocks of the others.
func (s *extensibleSearch) enterTiers(lo, end int) (secondaries []node) {
	a, width := s.array, int64(s.File.addressSize)
	for lo < end {
		i := a.tierOf(s.wanted[lo].number)
		t, hi := a.tier(i), s.below(a.tier(i+1).first, lo, end)
		if i < a.nearTiers {
			before := int64(0)
			for j := range i {
				before += a.tier(j).blocks
			}
			s.enterBlocks(t, nil, a.blocks[before*width:], lo, hi)
		} else if at := addressOf(a.secondaries[int64(i-a.nearTiers)*width:][:width]); at != Undefined {
			secondaries = append(secondaries, node{at, a.blockSize(a.bitmapSize(t) + t.blocks*width), lo, hi, int64(i)})
		}
		lo = hi
	}
	return secondaries
}

// enterBlocks notes those data blocks of a tier, or their pages, that are wanted and were written.
func (s *extensibleSearch) enterBlocks(t tier, bitmap, addresses []byte, lo, end int) {
	a, width := s.array, int64(s.File.addressSize)
	for lo < end {
		i := (s.wanted[lo].number - t.first) / t.blockLen
		first, at := t.first+i*t.blockLen, addressOf(addresses[i*width:][:width])
		hi := s.below(first+t.blockLen, lo, end)
		switch {
		case at == Undefined:
		case a.pages(t) == 0:
			s.blocks = append(s.blocks, node{at, a.blockSize(t.blockLen * a.entrySize), lo, hi, first})
		default:
			s.pages = s.appendPages(s.pages, pagedBlock{
				firstPage: at + Address(a.blockSize(0)), first: first, count: t.blockLen,
				pageLen: a.pageLen, bitmap: bitmap, firstBit: i * a.pages(t),
			}, lo, hi)
		}
		lo = hi
	}
}
