package fileview

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dtio/dtio/datatype"
	"github.com/dtio/dtio/internal/checked"
	"github.com/dtio/dtio/segment"
)

// A Cursor is a position in a view, for one goroutine. As an
// [io.ReadWriteSeeker] it is the view's bytes as the file stores them, without
// the holes, and its positions count those bytes. ReadValues and WriteValues
// convert, like the view's own methods.
type Cursor struct {
	ctx  context.Context
	view *View
	at   int64
}

// Cursor returns a cursor at the start of the view. All its calls honour ctx.
func (v *View) Cursor(ctx context.Context) *Cursor { return &Cursor{ctx: ctx, view: v} }

// Read implements [io.Reader].
func (c *Cursor) Read(p []byte) (int, error) {
	n, err := c.ReadValues(bytesIn(p, c.view.rep))
	if n > 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return int(n), err
}

// Write implements [io.Writer].
func (c *Cursor) Write(p []byte) (int, error) {
	n, err := c.WriteValues(bytesIn(p, c.view.rep))
	return int(n), err
}

// ReadValues is [View.ReadAt] at the cursor, which moves past what was read.
func (c *Cursor) ReadValues(dst segment.Buffer) (int64, error) {
	return c.move(dst, (*transfer).read)
}

// WriteValues is [View.WriteAt] at the cursor, which moves past what was written.
func (c *Cursor) WriteValues(src segment.Buffer) (int64, error) {
	return c.move(src, (*transfer).write)
}

func (c *Cursor) move(memory segment.Buffer, run func(*transfer, context.Context) error) (int64, error) {
	var t transfer
	err := t.startAt(c.view, memory, c.at)
	if err == nil && t.n > 0 && c.at%t.etypeSize != 0 && memory.Type.Basic() != datatype.Byte && t.etype.Basic() != datatype.Byte {
		err = invalid("the cursor is at byte %d, inside an etype of %d bytes", c.at, t.etypeSize)
	}
	if err == nil {
		err = run(&t, c.ctx)
	}
	c.at += t.done
	return t.finish(err)
}

// Seek implements [io.Seeker]. The end is [View.Size].
func (c *Cursor) Seek(offset int64, whence int) (int64, error) {
	var base int64
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		base = c.at
	case io.SeekEnd:
		var err error
		if base, err = c.view.Size(); err != nil {
			return 0, err
		}
	default:
		return 0, invalid("unknown whence %d", whence)
	}
	at, ok := checked.Add(base, offset)
	if !ok {
		return 0, fmt.Errorf("seeking %d bytes from %d %w", offset, base, datatype.ErrOverflow)
	}
	if at < 0 {
		return 0, invalid("position %d is negative", at)
	}
	c.at = at
	return at, nil
}
