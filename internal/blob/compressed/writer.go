package compressed

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	frameSize = 1 << 20
	// maxWorkers bounds the memory of a writer on a large machine.
	maxWorkers = 8

	seekTableMagic = 0x184D2A5E
	seekableMagic  = 0x8F92EAB1
)

// NewWriter returns a writer that compresses into w. Its output depends on
// the bytes alone, and is complete after Close, which leaves w open.
func NewWriter(w io.Writer, c Codec) (io.WriteCloser, error) {
	switch c {
	case Gzip:
		return gzip.NewWriter(w), nil
	case Zstd:
		return newFrameWriter(w, false)
	}
	return plainWriter{w}, nil
}

type plainWriter struct{ io.Writer }

func (plainWriter) Close() error { return nil }

// A frameWriter writes seekable zstd. It gathers one frame for each worker and
// compresses them side by side, so no goroutine outlives a call and a writer
// may be dropped without Close.
type frameWriter struct {
	w       io.Writer
	encoder *zstd.Encoder
	plain   []byte
	frames  [][]byte
	entries []byte // of the seek table
	sealed  bool
	sum     uint32 // CRC-32C of all that was written
	err     error
}

func newFrameWriter(w io.Writer, sealed bool) (io.WriteCloser, error) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	// Floating-point data has few matches, and shrinks only if its literals
	// are coded.
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
		zstd.WithEncoderConcurrency(workers), zstd.WithWindowSize(frameSize), zstd.WithZeroFrames(true))
	if err != nil {
		return nil, err
	}
	return &frameWriter{w: w, encoder: encoder, sealed: sealed,
		plain: make([]byte, 0, workers*frameSize), frames: make([][]byte, workers)}, nil
}

func (w *frameWriter) Write(p []byte) (n int, err error) {
	for n < len(p) && w.err == nil {
		take := min(len(p)-n, cap(w.plain)-len(w.plain))
		w.plain = append(w.plain, p[n:n+take]...)
		n += take
		if len(w.plain) == cap(w.plain) {
			w.flush()
		}
	}
	return n, w.err
}

// flush writes at least one frame, so that even an empty file starts with
// zstd's magic number.
func (w *frameWriter) flush() {
	frames := w.frames[:max(1, (len(w.plain)+frameSize-1)/frameSize)]
	plain := func(i int) []byte { return w.plain[i*frameSize : min((i+1)*frameSize, len(w.plain))] }
	var workers sync.WaitGroup
	for i := range frames {
		room := slices.Grow(frames[i][:0], w.encoder.MaxEncodedSize(len(plain(i)))) // growing by steps would leave garbage
		workers.Go(func() { frames[i] = w.encoder.EncodeAll(plain(i), room) })
	}
	workers.Wait()
	for i, frame := range frames {
		w.list(len(frame), len(plain(i)))
		w.emit(frame)
	}
	w.plain = w.plain[:0]
}

func (w *frameWriter) list(compressed, plain int) {
	w.entries = binary.LittleEndian.AppendUint32(w.entries, uint32(compressed))
	w.entries = binary.LittleEndian.AppendUint32(w.entries, uint32(plain))
}

func (w *frameWriter) emit(b []byte) {
	if w.err == nil {
		w.sum = crc32.Update(w.sum, castagnoli(), b)
		_, w.err = w.w.Write(b)
	}
}

// seekTable carries no checksums, since every frame has its own.
func (w *frameWriter) seekTable() []byte {
	b := binary.LittleEndian.AppendUint32(nil, seekTableMagic)
	b = binary.LittleEndian.AppendUint32(b, uint32(len(w.entries)+seekFooterSize))
	b = append(b, w.entries...)
	b = binary.LittleEndian.AppendUint32(b, uint32(len(w.entries)/8))
	b = append(b, 0)
	return binary.LittleEndian.AppendUint32(b, seekableMagic)
}

func (w *frameWriter) Close() error {
	if len(w.plain) > 0 || len(w.entries) == 0 {
		w.flush()
	}
	if w.sealed {
		w.list(sealSize, 0)
		w.emit(seal(crc32.Update(w.sum, castagnoli(), w.seekTable())))
	}
	w.emit(w.seekTable())
	err := w.err
	if err == nil {
		w.err = os.ErrClosed
	}
	return err
}
