package ipcread

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/dtio/dtio/formats/arrowio/internal/columnar"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/internal/rawbytes"
	"github.com/dtio/dtio/internal/storage"
)

func (s *schema) isNative() bool { return s.bigEndian == rawbytes.BigEndian }

// integer returns the i-th of some stored integers of a width.
func (s *schema) integer(stored []byte, i, width int, signed bool) int64 {
	var x uint64
	switch p := stored[i*width:]; width {
	case 1:
		x = uint64(p[0])
	case 2:
		x = uint64(binary.LittleEndian.Uint16(p))
	case 4:
		x = uint64(binary.LittleEndian.Uint32(p))
	default:
		x = binary.LittleEndian.Uint64(p)
	}
	spare := uint(64-8*width) & 63
	if s.bigEndian {
		x = bits.ReverseBytes64(x) >> spare
	}
	if signed {
		return int64(x<<spare) >> spare
	}
	return int64(x)
}

// values returns n values, offsets, indices or views of a field, from first on.
func (t *task) values(ctx context.Context, l *layout, first, n int64) ([]byte, error) {
	offset, ok := checked.Mul(first, int64(l.width))
	if !ok {
		return nil, errShortBuffer
	}
	return t.bytes(ctx, l, 1, offset, n*int64(l.width))
}

// readLeaf appends one of the column's values, from first on, for each byte of
// valid, and clears the bytes of those that are null.
func (t *task) readLeaf(ctx context.Context, l *layout, first int64, valid []byte, dst *storage.Block) error {
	if err := t.addNulls(ctx, l, first, valid); err != nil {
		return err
	}
	kind, start := t.column.Leaf().Kind, len(dst.Data)
	var err error
	switch {
	case kind == columnar.Struct:
	case l.entries != nil:
		err = t.appendEntries(ctx, l, first, valid, dst)
	case l.isView:
		err = t.appendViews(ctx, l, first, valid, dst)
	case kind == columnar.Text || kind == columnar.Bytes:
		err = t.appendArrays(ctx, l, first, valid, dst)
	case kind == columnar.Null:
		columnar.Extend(&dst.Data, len(valid)*t.column.ValueSize())
	case l.width == 0:
		dst.Data = append(dst.Data, valid...)
		err = t.maskByBits(ctx, l, 1, first, dst.Data[start:])
	default:
		err = t.appendFixed(ctx, l, first, valid, dst)
	}
	if err == nil {
		clearNulls(dst.Data[start:], valid, t.column.ValueSize())
	}
	return err
}

// clearNulls puts zeros under the nulls, where a file may hold anything.
func clearNulls(data, valid []byte, size int) {
	for i := bytes.IndexByte(valid, 0); i >= 0 && i < len(valid); i++ {
		if valid[i] == 0 {
			clear(data[i*size:][:size])
		}
	}
}

func (t *task) appendFixed(ctx context.Context, l *layout, first int64, valid []byte, dst *storage.Block) error {
	stored, err := t.values(ctx, l, first, int64(len(valid)))
	if err != nil {
		return err
	}
	switch kind := t.column.Leaf().Kind; {
	case kind == columnar.Decimal:
		return t.putDecimals(columnar.Extend(&dst.Data, 8*len(valid)), stored, valid, l.width)
	case t.column.HasArrays():
		for i := range valid {
			dst.Data = columnar.AppendReference(dst.Data, int64(l.width), int64(len(dst.Items.Data)+i*l.width))
		}
		dst.Items.Data = append(dst.Items.Data, stored...)
	default:
		dst.Data = append(dst.Data, stored...)
		if kind == columnar.Number && !t.file.isNative() {
			columnar.Reverse(dst.Data[len(dst.Data)-len(stored):], l.width)
		}
	}
	return nil
}

func (t *task) putDecimals(dst, stored, valid []byte, width int) error {
	digits := make([]byte, width)
	for i := range valid {
		if valid[i] == 0 {
			continue
		}
		copy(digits, stored[i*width:])
		if !t.file.bigEndian {
			columnar.Reverse(digits, width)
		}
		if err := columnar.PutDecimal(dst[8*i:], digits, t.column.Leaf().Scale); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) appendArrays(ctx context.Context, l *layout, first int64, valid []byte, dst *storage.Block) error {
	held := int64(len(dst.Items.Data))
	offset, n, err := t.appendReferences(ctx, l, first, valid, dst, held)
	if err != nil {
		return err
	}
	if n > columnar.MaxDecoded-held {
		return columnar.ErrTooLarge
	}
	data, err := t.bytes(ctx, l, 2, offset, n)
	dst.Items.Data = append(dst.Items.Data, data...)
	return err
}

// A view is a length and then the bytes, if they are at most maxInline. Otherwise
// it has their first four, the number of a further buffer, and an offset in that.
const maxInline = 12

func (t *task) parseView(views []byte, i int) (n, buffer, offset int64) {
	word := func(j int) int64 { return t.file.integer(views, 4*i+j, 4, true) }
	return word(0), word(2), word(3)
}

// appendViews reads, of each further buffer, the stretch that the views refer to.
func (t *task) appendViews(ctx context.Context, l *layout, first int64, valid []byte, dst *storage.Block) error {
	views, err := t.values(ctx, l, first, int64(len(valid)))
	if err != nil {
		return err
	}
	stretches, total, err := t.measureViews(l, views, valid)
	if err != nil {
		return err
	}
	var read int64
	for buffer, s := range stretches {
		read += s.end - s.start
		if read > columnar.MaxDecoded {
			return columnar.ErrTooLarge
		}
		s.data, err = t.bytes(ctx, l, l.buffers+int(buffer), s.start, s.end-s.start)
		if err != nil {
			return err
		}
	}
	arrays := make([][]byte, len(valid))
	for i := range valid {
		switch n, buffer, offset := t.parseView(views, i); {
		case valid[i] == 0:
		case n <= maxInline:
			arrays[i] = views[i*viewSize+4:][:n]
		default:
			s := stretches[buffer]
			arrays[i] = s.data[offset-s.start:][:n]
		}
	}
	return t.arrayWriter.Append(dst, arrays, total > read)
}

// A stretch is bytes of a further buffer.
type stretch struct {
	start, end int64
	data       []byte
}

// measureViews returns the stretch of each buffer that views refer to, and the sum
// of their lengths.
func (t *task) measureViews(l *layout, views, valid []byte) (stretches map[int64]*stretch, total int64, err error) {
	stretches = make(map[int64]*stretch)
	buffers := int64(t.batch.bufferCount(l) - l.buffers)
	for i := range valid {
		n, buffer, offset := t.parseView(views, i)
		switch {
		case valid[i] == 0 || n >= 0 && n <= maxInline:
			continue
		case n < 0 || buffer < 0 || buffer >= buffers:
			return nil, 0, errors.New("a view lies outside its buffers")
		case stretches[buffer] == nil:
			stretches[buffer] = &stretch{start: offset}
		}
		s := stretches[buffer]
		s.start, s.end, total = min(s.start, offset), max(s.end, offset+n), total+n
	}
	return stretches, total, nil
}
