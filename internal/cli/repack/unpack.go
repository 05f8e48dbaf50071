package repack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dtio/dtio/internal/cli/output"
	"github.com/dtio/dtio/mmapio"
	"github.com/dtio/dtio/segment"
)

// Unpack scatters the packed values of the file named in, which is "-" for the
// target's Stdin. In an existing file it changes only the type's own bytes; a
// new output has zeros between them.
func (j Job) Unpack(ctx context.Context, in string, target output.Target) error {
	src, err := j.openSource(ctx, in, target.Stdin)
	if err != nil {
		return err
	}
	defer func() { src.Close() }()
	if target.IsExistingFile() {
		return j.unpackInPlace(ctx, target, src)
	}
	return target.Write(ctx, func(out *output.File) error {
		// A stream has no holes, so a new file is one only where its input is.
		if j.hasSmallItems() && (out.Replacement == nil || src.at == nil && j.Offset <= j.batchSize()) {
			return j.unpackStream(ctx, out, src)
		}
		count, err := j.measure(ctx, src)
		if err != nil {
			return err
		}
		if out.Replacement == nil {
			return j.unpackThroughFile(ctx, out, src, count)
		}
		return j.unpackNew(ctx, out.Replacement.File, src, count)
	})
}

// measure returns the number of items to unpack, once it is sure of them all.
func (j Job) measure(ctx context.Context, src *source) (int64, error) {
	if err := src.settle(ctx, j.SpoolLimit); err != nil {
		return 0, err
	}
	count, err := j.countOf(src.size)
	if err != nil {
		return 0, src.blame(err)
	}
	_, err = j.end(count)
	return count, err
}

// unpackInPlace makes every check before it changes a byte.
func (j Job) unpackInPlace(ctx context.Context, target output.Target, src *source) error {
	if err := target.CheckInputs(); err != nil {
		return err
	}
	file, err := mmapio.Open(target.Name, mmapio.WithWrite())
	if err != nil {
		return err
	}
	defer file.Close()
	count, err := j.measure(ctx, src)
	if err != nil {
		return err
	}
	if j.bounds().Size < j.packedSize() { // a value may not fit
		if err := j.unpackFile(ctx, nil, src, count); err != nil {
			return err
		}
	}
	switch unlock, err := file.LockShared(ctx); {
	case err == nil:
		defer unlock()
	case !errors.Is(err, errors.ErrUnsupported):
		return err
	}
	if err := j.unpackFile(ctx, file, src, count); err != nil {
		j.Note(target.Name + " may hold part of the new values")
		return err
	}
	return nil
}

func (j Job) unpackNew(ctx context.Context, file *mmapio.File, src *source, count int64) error {
	size, err := j.paddedEnd(count)
	if err == nil {
		err = file.Truncate(size)
	}
	if err != nil {
		return err
	}
	return j.unpackFile(ctx, file, src, count)
}

// unpackThroughFile serves a stream whose bytes are not filled in order.
func (j Job) unpackThroughFile(ctx context.Context, out io.Writer, src *source, count int64) error {
	temp, err := os.CreateTemp("", "dtio-unpack-")
	if err != nil {
		return fmt.Errorf("this layout needs a temporary file (TMPDIR sets the folder): %w", err)
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	file, err := mmapio.Open(temp.Name(), mmapio.WithWrite())
	if err != nil {
		return err
	}
	defer file.Close()
	os.Remove(temp.Name()) // where the system allows it, not even a kill leaves the file behind
	if err := j.unpackNew(ctx, file, src, count); err != nil {
		return err
	}
	stream := interruptible(ctx, temp)
	defer stream.Close()
	_, err = io.Copy(out, stream)
	return err
}

// unpackFile with a nil file only converts the values.
func (j Job) unpackFile(ctx context.Context, file *mmapio.File, src *source, count int64) error {
	target := laidOut{Job: j, count: count, file: file}
	var packed []byte
	return j.eachBatch(ctx, count, func(b batch) error {
		packed = resize(packed, b.streamSize)
		if _, err := src.at.ReadAt(packed, b.streamFirst); err != nil {
			return src.blame(err)
		}
		for _, w := range b.windows {
			err := target.write(w, func(items segment.Buffer, p piece) error {
				_, err := segment.CopyRange(ctx, items, p.first, j.streamSide(p, b, packed), 0, p.streamSize)
				return src.blame(err)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
