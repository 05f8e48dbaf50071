package fileview

import "strconv"

// A Strategy is a way to move bytes between a file and memory.
type Strategy int

const (
	// Auto lets the planner choose for each call.
	Auto Strategy = iota
	// Mapped copies to or from the file's pages, mapped into memory.
	Mapped
	// Vectored makes one call (preadv or pwritev) for each block of the file.
	Vectored
	// Sieved reads ranges whole, holes included, and picks the data out. To
	// write, it reads a range, changes it and writes it back, under a lock.
	Sieved
	// TwoPhase sends the data of a collective call through aggregators.
	// Independent calls take it to mean Auto.
	TwoPhase
)

// String returns the strategy's name in lower case.
func (s Strategy) String() string {
	if s < Auto || s > TwoPhase {
		return "strategy " + strconv.Itoa(int(s))
	}
	return [...]string{"auto", "mapped", "vectored", "sieved", "two-phase"}[s]
}

// A Report says how one call on a view was carried out.
type Report struct {
	Strategy Strategy // Auto only if there was nothing to move
	Calls    int64    // reads, writes and mapped windows asked of the storage
	Bytes    int64    // bytes that they moved or spanned, holes included
}

func (r *Report) count(bytes int64) {
	r.Calls++
	r.Bytes += bytes
}

// An Option changes how a view reaches its storage.
type Option func(*config)

type config struct {
	strategy    Strategy
	report      func(Report)
	streaming   bool
	soleWriter  bool
	aggregators int
	stripe      int64
	stripeGiven bool
	stripeUnit  int64
	buffer      int64

	representation Representation
}

// WithStrategy overrules the planner. A call fails with [errors.ErrUnsupported]
// if the storage lacks what the strategy needs.
func WithStrategy(s Strategy) Option { return func(c *config) { c.strategy = s } }

// WithReport has report called at the end of each read and write, on the
// caller's goroutine.
func WithReport(report func(Report)) Option { return func(c *config) { c.report = report } }

// WithStreaming makes reads release mapped pages as they pass them, so that
// resident memory does not grow with the file. It suits data that is read once.
// To read the same pages through several views first, use [mmapio.File.Release].
func WithStreaming() Option { return func(c *config) { c.streaming = true } }

// WithSoleWriter promises that nobody else writes between the first and last
// byte of a write while it runs. The view may then rewrite its holes without a
// lock, and takes none for any write. A collective call of several ranks takes no notice of it.
func WithSoleWriter() Option { return func(c *config) { c.soleWriter = true } }

// WithAggregators sets how many ranks reach the file in a two-phase call. The
// default is all of them, up to 16. Rank 0's value counts.
func WithAggregators(n int) Option { return func(c *config) { c.aggregators = n } }

// WithStripeSize sets how many bytes of the file an aggregator holds at a time.
// The default is 1 MiB, rounded up to a multiple of the block size that the file
// system reports. Rank 0's value counts.
func WithStripeSize(bytes int64) Option {
	return func(c *config) { c.stripe, c.stripeGiven = bytes, true }
}

// WithStripeUnit gives the length of the file system's own stripes, for one that
// does not report it. The aggregators' stripes are rounded up to a multiple of it,
// so that no two aggregators write to the same one. Rank 0's value counts.
func WithStripeUnit(bytes int64) Option { return func(c *config) { c.stripeUnit = bytes } }

// WithBufferSize sets the length of the buffer through which an independent call
// sieves or converts, and so that of its longest read or write from there. The
// default is 512 KiB, and the least 4 KiB.
func WithBufferSize(bytes int64) Option { return func(c *config) { c.buffer = bytes } }

// WithRepresentation stores values in a form that the program defines. The view's
// [datatype.Rep] then says in which form r sees them. Each call holds all its
// values in the stored form, so it takes that much more memory.
func WithRepresentation(r Representation) Option { return func(c *config) { c.representation = r } }
