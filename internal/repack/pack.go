package repack

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/dtio/dtio/internal/output"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// Pack gathers the type's values from the file named in, which is "-" for the
// target's Stdin, and writes them side by side.
func (j Job) Pack(ctx context.Context, in string, target output.Target) error {
	src, err := openSource(ctx, in, target.Stdin)
	if err != nil {
		return err
	}
	defer func() { src.Close() }()
	return target.Write(ctx, func(out *output.File) error {
		if src.at == nil && j.hasSmallItems() {
			return j.packStream(ctx, out, src)
		}
		if err := src.settle(ctx, j.SpoolLimit); err != nil {
			return err
		}
		return j.packFile(ctx, out, src)
	})
}

func (j Job) packFile(ctx context.Context, out io.Writer, src *source) error {
	count, err := j.countIn(src.size)
	if err != nil {
		return src.blame(err)
	}
	file, _ := src.at.(*mmapio.File)
	mapped := file != nil && src.size > 0 && canMap(file, 0, mmapio.Dense)
	var packed, window []byte
	return j.eachPiece(ctx, count, mapped, func(p piece) (err error) {
		packed = resize(packed, p.streamSize)
		gather := func(window []byte) error {
			_, err := segment.CopyRange(ctx, j.stream(packed), 0, j.buffer(window, p.low, count), p.first, p.size)
			return src.blame(err)
		}
		if mapped {
			err = inWindow(file, p, mmapio.Dense, gather)
			file.Release(p.low, p.high-p.low)
		} else {
			window = resize(window, p.high-p.low)
			if err = src.blame(j.readWindow(src.at, window, count, p)); err == nil {
				err = gather(window)
			}
		}
		if err == nil {
			_, err = out.Write(packed)
		}
		return err
	})
}

// readWindow reads the window of a piece or, if that is mostly gaps, its blocks.
func (j Job) readWindow(r io.ReaderAt, window []byte, count int64, p piece) error {
	const pageSize = 4096
	blocks, err := j.buffer(nil, 0, count).CountVectors(p.first, p.size)
	if err != nil {
		return err
	}
	if blocks < (p.high-p.low)/pageSize {
		return j.eachBlock(window, count, p, r.ReadAt)
	}
	_, err = r.ReadAt(window, p.low)
	return err
}

// eachBlock calls move for each of the type's own blocks in a piece's window.
func (j Job) eachBlock(window []byte, count int64, p piece, move func([]byte, int64) (int, error)) error {
	blocks, err := j.buffer(nil, 0, count).AllVectors(p.first, p.size)
	if err != nil {
		return err
	}
	for b := range blocks {
		if _, err := move(window[b.Offset-p.low:][:b.Length], b.Offset); err != nil {
			return err
		}
	}
	return nil
}

// canMap tries a mapping of the byte at off.
func canMap(file *mmapio.File, off int64, access mmapio.Access) bool {
	window, err := file.Map(off, 1, access)
	return !errors.Is(cmp.Or(err, window.Close()), errors.ErrUnsupported)
}

func inWindow(file *mmapio.File, p piece, access mmapio.Access, use func([]byte) error) error {
	window, err := file.Map(p.low, p.high-p.low, access)
	if err != nil {
		return err
	}
	err = use(window.Data)
	return cmp.Or(window.Close(), err)
}
