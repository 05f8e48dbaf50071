package checkpoint

import (
	"github.com/dtio/dtio/comm"
	"github.com/dtio/dtio/internal/blob"
)

// An Option changes how checkpoints are saved or loaded. A call ignores the
// options that do not concern it.
type Option func(*config)

type config struct {
	comm     comm.Comm
	compress bool
	keep     int
	onePass  bool
	minChunk int64
	network  blob.Network

	// A Series has rank 0 run these before the new file is begun, and after
	// it is durable.
	before, after func() error
}

func newConfig(opts []Option) config {
	nothing := func() error { return nil }
	c := config{comm: comm.Self(), keep: 2, minChunk: usualChunk, before: nothing, after: nothing}
	for _, opt := range opts {
		if opt != nil {
			opt(&c)
		}
	}
	return c
}

// WithComm makes a call collective over the ranks of c, which must all see the
// same file system.
func WithComm(c comm.Comm) Option { return func(config *config) { config.comm = c } }

// WithCompression saves as seekable zstd, which "zstd -d" turns into the plain
// file. A path that ends in .zst does the same. Loading needs no option.
func WithCompression() Option { return func(c *config) { c.compress = true } }

// WithKeep makes a [Series] keep its newest k checkpoints, and not two.
func WithKeep(k int) Option { return func(c *config) { c.keep = k } }

// WithOnePass makes [Series.Load] verify the newest checkpoint while it loads it,
// and not first, so that it reads the file once. If no checkpoint is sound, the
// items may then hold parts of a damaged one. A program that uses this option must
// therefore set its initial values after [ErrNoCheckpoint], and not before the call.
func WithOnePass() Option { return func(c *config) { c.onePass = true } }
