package arrowio

// An Option adjusts the rows of a table or how they are written.
type Option func(*config)

type config struct {
	codec    string
	dropNull bool
	source   string
	verbatim bool
	progress func(done, total int64)
}

func newConfig(opts []Option) config {
	var c config
	for _, opt := range opts {
		opt(&c)
	}
	if c.progress == nil {
		c.progress = func(_, _ int64) {}
	}
	return c
}

// WithCompression chooses a codec, or with "" the format's default. Parquet has
// zstd (the default), snappy, gzip, brotli and none. Arrow IPC has none (the
// default), zstd and lz4. CSV has only none: compress the whole output instead.
func WithCompression(codec string) Option {
	return func(c *config) { c.codec = codec }
}

// WithDropNull leaves out the rows in which every value is null. Coordinates
// do not count as values, and NaN is not null.
func WithDropNull() Option {
	return func(c *config) { c.dropNull = true }
}

// WithSourceColumn adds a last column of the given name, which holds the name
// of the file that each row comes from.
func WithSourceColumn(name string) Option {
	return func(c *config) { c.source = name }
}

// WithVerbatimText writes text to CSV as it is. Without it, a cell that a
// spreadsheet would run as a formula gets a leading apostrophe.
func WithVerbatimText() Option {
	return func(c *config) { c.verbatim = true }
}

// WithProgress calls report after each batch with the rows of the current table
// that are done, dropped ones included, and all its rows. Calls come one at a
// time, but from any goroutine.
func WithProgress(report func(done, total int64)) Option {
	return func(c *config) { c.progress = report }
}
