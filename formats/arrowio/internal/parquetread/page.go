package parquetread

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
)

// The kinds of page. Any other is passed over.
const (
	dataPage       = 0
	dictionaryPage = 2
	dataPageV2     = 3
)

// A pageHeader is what reading needs of a PageHeader and the header of its kind.
type pageHeader struct {
	kind            int64
	headerSize      int64
	size, plainSize int64
	checksum        uint32
	hasChecksum     bool
	// slots counts values, nulls and empty lists, or a dictionary's entries.
	slots, encoding int64
	// Version 1 has the encodings of the levels. Version 2 has their sizes, and
	// never compresses them.
	repEncoding, defEncoding int64
	repSize, defSize         int64
	uncompressed             bool
}

func parsePageHeader(data []byte) (h pageHeader, err error) {
	t := newThrift(data)
	parseStruct(t, "the header of a page", []int{1, 2, 3}, func(id int) {
		switch id {
		case 1:
			h.kind = t.int()
		case 2:
			h.plainSize = t.int()
		case 3:
			h.size = t.int()
		case 4:
			h.checksum, h.hasChecksum = uint32(t.int()), true
		case 5, 7:
			parseInts(t, &h.slots, &h.encoding, &h.defEncoding, &h.repEncoding)
		case 8:
			var nulls, rows int64
			t.fields(func(id int) {
				parseInt(t, id, &h.slots, &nulls, &rows, &h.encoding, &h.defSize, &h.repSize)
				if id == 7 {
					h.uncompressed = !t.bool()
				}
			})
		}
	})
	h.headerSize = int64(len(data) - len(t.data))
	for _, size := range []int64{h.size, h.plainSize, h.slots, h.repSize, h.defSize} {
		if size < 0 || size > math.MaxInt32 {
			t.fail(errors.New("the header of a page gives an impossible size"))
		}
	}
	return h, t.err
}

// parseInts reads a struct whose first fields are integers.
func parseInts(t *thrift, ints ...*int64) { t.fields(func(id int) { parseInt(t, id, ints...) }) }

func parseInt(t *thrift, id int, ints ...*int64) {
	if id >= 1 && id <= len(ints) {
		*ints[id-1] = t.int()
	}
}

// decompress returns the bytes of a page in memory of their own.
func (h *pageHeader) decompress(stored []byte, c codec) ([]byte, error) {
	if h.hasChecksum && crc32.ChecksumIEEE(stored) != h.checksum {
		return nil, errors.New("the checksum of a page does not match")
	}
	levels := h.repSize + h.defSize
	switch {
	case levels > min(h.size, h.plainSize):
		return nil, errShortPage
	// A page without values may have no bytes for them, whatever its codec.
	case h.uncompressed || c.ratio == 1 || h.size == levels:
		return bytes.Clone(stored), nil
	case h.plainSize > h.size*c.ratio:
		return nil, errors.New("a page claims more bytes than its codec can give")
	case h.plainSize > columnar.MaxDecoded:
		return nil, columnar.ErrTooLarge
	}
	plain := make([]byte, h.plainSize)
	copy(plain, stored[:levels])
	return plain, c.decode(plain[levels:], stored[levels:])
}

// A cursor is a place in a data page. A copy of it goes on from the same place.
type cursor struct {
	left int   // slots
	rows int64 // of the page, begun before this place
	rep  hybrid
	def  hybrid
	// values is started at the first of them, since a page of nulls may end early.
	values  values
	started bool
}

// A page is a data page, decompressed.
type page struct {
	mu sync.Mutex
	// places has the start and where readers stopped, in order, so that a page of
	// many chunks is not decoded from its start for each of them.
	places []cursor
}

// maxPlaces is more than the chunks of one page that are ever read at once.
const maxPlaces = 64

func newPage(h *pageHeader, data []byte, leaf *node) (*page, error) {
	c := cursor{left: int(h.slots)}
	var repErr, defErr error
	c.rep, data, repErr = h.cutLevels(data, leaf.rep, h.repEncoding, h.repSize)
	c.def, data, defErr = h.cutLevels(data, leaf.def, h.defEncoding, h.defSize)
	c.values = values{encoding: h.encoding, data: data}
	return &page{places: []cursor{c}}, cmp.Or(repErr, defErr)
}

// cutLevels splits off levels that reach up to highest.
func (h *pageHeader) cutLevels(data []byte, highest uint8, encoding, size int64) (levels hybrid, rest []byte, err error) {
	levels.width = uint(bits.Len8(highest))
	switch {
	case h.kind == dataPageV2 && size <= int64(len(data)):
		levels.data, data = data[:size], data[size:]
	case h.kind == dataPageV2:
		err = errShortPage
	case highest == 0:
	case encoding == encodingRLE:
		levels.data, data, err = cutSized(data)
	case encoding == encodingBitPacked && h.slots*int64(levels.width) <= 8*int64(len(data)):
		size = (h.slots*int64(levels.width) + 7) / 8
		levels, data = repackLevels(data[:size], int(h.slots), levels.width), data[size:]
	default:
		err = errors.New("the levels of a page are cut short, or have no known encoding")
	}
	if highest == 0 { // such levels are not stored
		levels = hybrid{left: int(h.slots)}
	}
	return levels, data, err
}

// before returns the last known place before which at most so many rows begin.
func (p *page) before(rows int64) cursor {
	p.mu.Lock()
	defer p.mu.Unlock()
	i, _ := p.search(rows + 1)
	return p.places[i-1]
}

// remember keeps a place at the start of a row.
func (p *page) remember(c cursor) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i, known := p.search(c.rows)
	if known {
		return
	}
	p.places = slices.Insert(p.places, i, c)
	if len(p.places) > maxPlaces {
		p.places = slices.Delete(p.places, 1, 2)
	}
}

func (p *page) search(rows int64) (int, bool) {
	return slices.BinarySearchFunc(p.places, rows, func(c cursor, rows int64) int { return cmp.Compare(c.rows, rows) })
}

// countRows returns the rows that begin in the page, and whether its first slot
// belongs to an earlier row.
func (p *page) countRows(s *scratch) (rows int64, continues bool, err error) {
	p.mu.Lock()
	c := p.places[0]
	p.mu.Unlock()
	for left := c.left; left > 0 && err == nil; left -= batchSlots {
		rep := s.rep[:min(left, batchSlots)]
		err = readHybrid(&c.rep, rep)
		continues = continues || left == c.left && rep[0] != 0
		rows += int64(bytes.Count(rep, []byte{0}))
	}
	return rows, continues, err
}
