package repack

import (
	"context"
	"io"

	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// Pack gathers the type's values from the file named in, which is "-" for the
// target's Stdin, and writes them side by side.
func (j Job) Pack(ctx context.Context, in string, target output.Target) error {
	src, err := j.openSource(ctx, in, target.Stdin)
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
	input := laidOut{Job: j, count: count, reader: src.at}
	input.file, _ = src.at.(*mmapio.File)
	var packed []byte
	return j.eachBatch(ctx, count, func(b batch) error {
		packed = resize(packed, b.streamSize)
		for _, w := range b.windows {
			err := input.read(w, func(items segment.Buffer, p piece) error {
				_, err := segment.CopyRange(ctx, j.streamSide(p, b, packed), 0, items, p.first, p.size)
				return err
			})
			if err != nil {
				return src.blame(err)
			}
		}
		_, err := out.Write(packed)
		return err
	})
}
