package fileview

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dtio/dtio/comm"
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
	return c.move(dst, false)
}

// WriteValues is [View.WriteAt] at the cursor, which moves past what was written.
func (c *Cursor) WriteValues(src segment.Buffer) (int64, error) {
	return c.move(src, true)
}

// ReadAll is [View.ReadAll] at the cursor, which moves past what was read.
func (c *Cursor) ReadAll(group comm.Comm, dst segment.Buffer) (int64, error) {
	return c.moveTogether(group, dst, false)
}

// WriteAll is [View.WriteAll] at the cursor, which moves past what was written.
func (c *Cursor) WriteAll(group comm.Comm, src segment.Buffer) (int64, error) {
	return c.moveTogether(group, src, true)
}

func (c *Cursor) start(t *transfer, memory segment.Buffer) error {
	err := t.startAt(c.view, memory, c.at)
	if err == nil && t.n > 0 && c.at%t.etypeSize != 0 && memory.Type.Basic() != datatype.Byte && t.etype.Basic() != datatype.Byte {
		err = invalid("the cursor is at byte %d, inside an etype of %d bytes", c.at, t.etypeSize)
	}
	return err
}

func (c *Cursor) move(memory segment.Buffer, writing bool) (int64, error) {
	var t transfer
	err := c.start(&t, memory)
	if err == nil {
		err = t.run(c.ctx, writing)
	}
	c.at += t.done
	return t.finish(err)
}

func (c *Cursor) moveTogether(group comm.Comm, memory segment.Buffer, writing bool) (int64, error) {
	var t transfer
	n, err := t.together(c.ctx, group, writing, c.start(&t, memory))
	c.at += t.done
	return n, err
}

// Seek implements [io.Seeker]. The end is [View.Size].
func (c *Cursor) Seek(offset int64, whence int) (int64, error) {
	at, err := seek(c.at, offset, whence, c.view.Size)
	if err == nil {
		c.at = at
	}
	return at, err
}

// seek returns where a position moves to, in whatever unit it has.
func seek(current, offset int64, whence int, end func() (int64, error)) (int64, error) {
	var base int64
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		base = current
	case io.SeekEnd:
		last, err := end()
		if err != nil {
			return 0, err
		}
		base = last
	default:
		return 0, invalid("unknown whence %d", whence)
	}
	at, ok := checked.Add(base, offset)
	if !ok {
		return 0, fmt.Errorf("seeking %d on from %d %w", offset, base, datatype.ErrOverflow)
	}
	if at < 0 {
		return 0, invalid("position %d is negative", at)
	}
	return at, nil
}
