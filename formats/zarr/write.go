package zarr

import (
	"context"

	"github.com/dtio/dtio/formats"
	"github.com/dtio/dtio/internal/format/zarr/writer"
	"github.com/dtio/dtio/internal/model"
)

// An Option changes how [Write] lays out a store.
type Option func(*config)

type config struct {
	writer.Options
	overwrite bool
}

// WithChunks gives the lengths of a chunk by the names of dimensions. A length of
// -1 is the whole dimension, and so is one that is left out. By default the input's
// chunks are kept, or else chosen to hold a few MB.
func WithChunks(lengths map[string]int64) Option { return func(c *config) { c.Chunks = lengths } }

// WithShards gives the lengths of a shard, which is a file of many chunks, as
// [WithChunks] does. They are multiples of the chunks', and need version 3. By
// default only an array of over 4,096 chunks has shards.
func WithShards(lengths map[string]int64) Option { return func(c *config) { c.Shards = lengths } }

// WithVersion chooses Zarr 3, the default, or 2 for older readers.
func WithVersion(version int) Option { return func(c *config) { c.Version = version } }

// WithCompression chooses "blosc", "zstd", "gzip" or "none". The default is Blosc,
// which shuffles the bytes and then uses zstd.
func WithCompression(name string) Option { return func(c *config) { c.Compression = name } }

// WithOverwrite lets the store replace another, once it is complete. A file, or a
// folder that is no Zarr store, is never replaced.
func WithOverwrite() Option { return func(c *config) { c.overwrite = true } }

// WithProgress has report called, one call at a time, with the fraction that is done.
func WithProgress(report func(fraction float64)) Option {
	return func(c *config) { c.Progress = report }
}

// Write writes a table as a new folder, with its coordinates, its attributes and
// consolidated metadata. Packed values stay packed, and a chunk that holds only
// the fill value is left out. The folder appears whole or not at all; if something
// is at the path already, the error is an [io/fs.ErrExist].
//
// Write keeps to the dataset's limits on memory and on temporary files, though the
// default for memory grows to hold a large chunk of the input. A chunk too large for
// the limit is a [formats.ErrUnsupported], an option that does not suit the table a
// [formats.ErrSelection], and a column of lists a [formats.ErrValue].
func Write(ctx context.Context, path string, t *formats.Table, opts ...Option) error {
	return WriteAll(ctx, path, []*formats.Table{t}, opts...)
}

// WriteAll is [Write] for the tables of [formats.Dataset.SelectAll], whose
// dimensions differ. Coordinates that they share are written once.
func WriteAll(ctx context.Context, path string, tables []*formats.Table, opts ...Option) error {
	var c config
	for _, opt := range opts {
		opt(&c)
	}
	sources := make([]*model.Table, len(tables))
	for i, t := range tables {
		sources[i] = (*model.Table)(t)
	}
	draft, err := writer.NewDraft(ctx, path, c.overwrite)
	if err != nil {
		return err
	}
	defer draft.Close()
	if err := writer.Write(ctx, draft, c.Options, sources...); err != nil {
		return err
	}
	return draft.Commit()
}
