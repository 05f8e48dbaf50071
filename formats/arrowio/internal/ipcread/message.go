package ipcread

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/errkind"
)

// The fields of the tables in Message.fbs, and the kinds of message.
const (
	messageVersion, messageKind, messageHeader, messageBodyLength = 0, 1, 2, 3

	batchLength, batchNodes, batchBuffers, batchCompression, batchVariadicCounts = 0, 1, 2, 3, 4

	dictionaryID, dictionaryData, dictionaryIsDelta = 0, 1, 2

	kindEnd, kindSchema, kindDictionary, kindBatch = 0, 1, 2, 3

	version5 = 4
)

// prefixSize is that of the continuation mark and a header's length.
const prefixSize = 8

// A message is a header and the body after it.
type message struct {
	start, body, end int64
	kind             byte
	version          int64
	header           fbTable
}

func readMessage(in columnar.File, start int64) (message, error) {
	prefix, err := in.Header(start, prefixSize)
	if err != nil {
		return message{}, err
	}
	n, err := headerLength(prefix, start)
	if n == 0 || err != nil {
		return message{start: start, end: start + prefixSize}, err
	}
	data, err := in.Header(start+prefixSize, n)
	if err != nil {
		return message{}, err
	}
	return parseMessage(in, start, data)
}

func headerLength(prefix []byte, start int64) (int64, error) {
	if len(prefix) < prefixSize || string(prefix[:4]) != Continuation {
		return 0, fmt.Errorf("no message starts at byte %d", start)
	}
	return int64(binary.LittleEndian.Uint32(prefix[4:])), nil
}

// parseMessage takes the header that follows the prefix at start.
func parseMessage(in columnar.File, start int64, header []byte) (message, error) {
	root := fbRoot(header)
	m := message{start: start, body: start + prefixSize + int64(len(header))}
	m.kind, m.version, m.header = root.byte(messageKind), root.int16(messageVersion, 0), root.table(messageHeader)
	size := root.int64(messageBodyLength)
	if m.kind == kindEnd {
		return m, fmt.Errorf("the message at byte %d is of no kind", start)
	}
	m.end = m.body + size
	return m, in.Check(m.body, size)
}

// The codecs of a batch.
const (
	codecNone = -1
	codecLZ4  = 0
	codecZstd = 1
)

// A batch is the header of a record batch, or of the entries of a dictionary.
type batch struct {
	rows      int64
	body, end int64
	codec     int
	// nodes has a length and a count of nulls for each field, and buffers an offset
	// and a length for each buffer.
	nodes, buffers []byte
	// extraBuffers has, for each number of views, the further buffers that so many have.
	extraBuffers []int
}

func newBatch(m message, t fbTable) (*batch, error) {
	const pairSize = 16
	b := &batch{rows: t.int64(batchLength), body: m.body, end: m.end, codec: codecNone, extraBuffers: []int{0}}
	b.nodes, b.buffers = t.structs(batchNodes, pairSize), t.structs(batchBuffers, pairSize)
	counts := t.structs(batchVariadicCounts, 8)
	for i := range len(counts) / 8 {
		count := int64At(counts, i)
		if count < 0 || count > int64(len(b.buffers)/pairSize-b.extraBuffers[i]) {
			return nil, errors.New("a batch has fewer buffers than its views claim")
		}
		b.extraBuffers = append(b.extraBuffers, b.extraBuffers[i]+int(count))
	}
	if t.has(batchCompression) {
		b.codec = int(t.table(batchCompression).byte(0))
	}
	if b.codec > codecZstd {
		return nil, errkind.Errorf(errkind.ErrUnsupported, "its compression is number %d: write the file with zstd or LZ4", b.codec)
	}
	return b, nil
}

// node returns the length of a field's array and the count of its nulls. Both are
// 0 if the batch lacks the field, which is then reported as too short.
func (b *batch) node(l *layout) (length, nulls int64) {
	if l.node >= len(b.nodes)/16 {
		return 0, 0
	}
	return int64At(b.nodes, 2*l.node), int64At(b.nodes, 2*l.node+1)
}

// bufferCount returns the number of a field's buffers, or 0 if the batch lacks them.
func (b *batch) bufferCount(l *layout) int {
	views := l.views
	if l.isView {
		views++
	}
	if views >= len(b.extraBuffers) || l.buffer+l.buffers+b.extraBuffers[views] > len(b.buffers)/16 {
		return 0
	}
	return l.buffers + b.extraBuffers[views] - b.extraBuffers[l.views]
}

// A span is bytes of the file.
type span struct{ offset, size int64 }

// buffer returns where one of a field's buffers lies.
func (b *batch) buffer(l *layout, i int) (span, error) {
	if i < 0 || i >= b.bufferCount(l) {
		return span{}, errors.New("a batch lacks a buffer that a column needs")
	}
	i += l.buffer + b.extraBuffers[l.views]
	offset, size := int64At(b.buffers, 2*i), int64At(b.buffers, 2*i+1)
	if size != 0 && (offset < 0 || size < 0 || offset > b.end-b.body || size > b.end-b.body-offset) {
		return span{}, errors.New("a buffer lies outside its batch")
	}
	return span{b.body + offset, size}, nil
}
