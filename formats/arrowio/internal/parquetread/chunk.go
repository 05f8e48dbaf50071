package parquetread

import (
	"context"
	"errors"
	"fmt"
	"sort"
	"sync"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/errkind"
)

// A chunkState is what the readers of one column chunk share. The footer does not
// say where its pages are, so their headers are walked as far as rows are wanted.
type chunkState struct {
	*columnChunk
	codec   codec
	pages   columnar.Shared[page]   // by offset
	windows columnar.Shared[[]byte] // of a remote file, by number

	mu          sync.Mutex
	index       []pageEntry
	next        int64 // the offset of the first header not yet read
	rows, slots int64 // in the pages of the index
	dictionary  *dictionary
}

// A pageEntry says where a data page is, and which rows begin in it.
type pageEntry struct {
	pageHeader
	offset         int64
	firstRow, rows int64
	continues      bool // its first slot belongs to an earlier row
}

// A dictionary has its entries in native form, or else as arrays.
type dictionary struct {
	numbers []byte
	arrays  [][]byte
}

func newChunkState(c *columnChunk, in columnar.File) (*chunkState, error) {
	if c.otherFile != "" {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "its values lie in another file, %q: read that one", c.otherFile)
	}
	codec, err := findCodec(c.codec)
	if err != nil {
		return nil, err
	}
	return &chunkState{columnChunk: c, codec: codec, next: c.start}, in.Check(c.start, c.size)
}

var errRows = errors.New("a column does not have the rows that its group claims")

// findRow returns the number of the page in which a row begins.
func (t *task) findRow(ctx context.Context, row int64) (int, error) {
	c := t.chunk
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.rows <= row {
		if c.isWalked() {
			return 0, errRows
		}
		if err := t.walk(ctx); err != nil {
			return 0, err
		}
	}
	return sort.Search(len(c.index), func(i int) bool { return c.index[i].firstRow+c.index[i].rows > row }), nil
}

// entry returns the entry of a page, or nil after the last.
func (t *task) entry(ctx context.Context, i int) (*pageEntry, error) {
	c := t.chunk
	c.mu.Lock()
	defer c.mu.Unlock()
	for i >= len(c.index) {
		if c.isWalked() {
			return nil, nil
		}
		if err := t.walk(ctx); err != nil {
			return nil, err
		}
	}
	t.dictionary = c.dictionary
	return &c.index[i], nil
}

func (c *chunkState) isWalked() bool { return c.slots >= c.columnChunk.slots }

// walk reads the next header. The caller holds the chunk's lock.
func (t *task) walk(ctx context.Context) (err error) {
	c := t.chunk
	e := pageEntry{offset: c.next, firstRow: c.rows}
	e.pageHeader, err = t.readHeader(ctx, e.offset)
	if err != nil {
		return err
	}
	switch {
	case e.kind == dictionaryPage && (c.dictionary != nil || len(c.index) > 0):
		return errors.New("a dictionary is not the first page of its column")
	case e.kind == dictionaryPage:
		c.dictionary, err = t.readDictionary(ctx, &e)
	case (e.kind == dataPage || e.kind == dataPageV2) && e.slots > 0:
		err = t.addToIndex(ctx, e)
	}
	if err == nil {
		c.next += e.headerSize + e.size
	}
	return err
}

func (t *task) addToIndex(ctx context.Context, e pageEntry) error {
	c := t.chunk
	e.rows = e.slots
	// Only the levels tell the rows of a page of lists. Version 2 has a count, but
	// some writers get it wrong.
	if t.leaf.rep > 0 {
		p, err := t.page(ctx, &e)
		if err == nil {
			e.rows, e.continues, err = p.countRows(t.scratch)
		}
		if err != nil {
			return err
		}
	}
	if e.continues && len(c.index) == 0 || c.rows+e.rows > t.groupRows {
		return errRows
	}
	c.index, c.rows, c.slots = append(c.index, e), c.rows+e.rows, c.slots+e.slots
	return nil
}

// readHeader reads more and more, since a header does not give its own length.
func (t *task) readHeader(ctx context.Context, offset int64) (pageHeader, error) {
	const usual, most = 256, 16 << 20
	left := t.chunk.start + t.chunk.size - offset
	if left <= 0 {
		return pageHeader{}, errRows
	}
	for n := int64(usual); ; n *= 16 {
		data, err := t.bytes(ctx, offset, min(n, left))
		if err != nil {
			return pageHeader{}, err
		}
		h, err := parsePageHeader(data)
		if !errors.Is(err, errHeaderCut) || n >= min(left, most) {
			return h, err
		}
	}
}

// page returns a data page, which the first task that wants it decompresses.
func (t *task) page(ctx context.Context, e *pageEntry) (*page, error) {
	return t.chunk.pages.Get(e.offset, func() (*page, int64, error) {
		data, err := t.readBody(ctx, e)
		if err != nil {
			return nil, 0, err
		}
		p, err := newPage(&e.pageHeader, data, t.leaf)
		return p, int64(len(data)), err
	})
}

func (t *task) readBody(ctx context.Context, e *pageEntry) ([]byte, error) {
	if e.size > columnar.MaxDecoded {
		return nil, columnar.ErrTooLarge
	}
	stored, err := t.bytes(ctx, e.offset+e.headerSize, e.size)
	if err != nil {
		return nil, err
	}
	data, err := e.decompress(stored, t.chunk.codec)
	if err != nil {
		return nil, fmt.Errorf("the page at byte %d: %w", e.offset, err)
	}
	t.release(e.offset, e.headerSize+e.size)
	return data, nil
}

func (t *task) readDictionary(ctx context.Context, e *pageEntry) (*dictionary, error) {
	d := new(dictionary)
	if !t.hasValues() {
		return d, nil
	}
	data, err := t.readBody(ctx, e)
	if err != nil {
		return nil, err
	}
	leastSize := t.leaf.width()
	switch t.leaf.physical {
	case typeByteArray:
		leastSize = 4
	case typeBoolean:
		leastSize = 0
	}
	if e.slots*int64(leastSize) > int64(len(data)) || e.slots > 8*int64(len(data)) {
		return nil, errShortPage
	}
	if e.slots*int64(t.size) > columnar.MaxDecoded {
		return nil, columnar.ErrTooLarge
	}
	if e.encoding != encodingPlain && e.encoding != encodingPlainDictionary {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "a dictionary has encoding %d, which dtio does not know", e.encoding)
	}
	v, err := newValues(t.leaf.element, encodingPlain, data)
	if err == nil && t.column.HasArrays() {
		d.arrays = make([][]byte, e.slots)
		return d, v.arrays(d.arrays, t.scratch)
	}
	d.numbers = make([]byte, 0, int(e.slots)*t.size)
	for left := int(e.slots); left > 0 && err == nil; left -= batchSlots {
		n := min(left, batchSlots)
		err = t.readNumbers(columnar.Extend(&d.numbers, n*t.size), &v, n, t.scratch)
	}
	return d, err
}
