package fileview

// scratchSize is the size of the buffer that a call stages or sieves bytes in.
// It fits a core's second-level cache.
const scratchSize = 512 << 10

// spareScratch keeps no more buffers than have been in use at once. A sync.Pool
// would keep one for each core that a caller has ever run on.
var spareScratch = make(chan *[scratchSize]byte, 32)

func getScratch() *[scratchSize]byte {
	select {
	case scratch := <-spareScratch:
		return scratch
	default:
		return new([scratchSize]byte)
	}
}

// takeBuffer returns a buffer of the view's size, or of n bytes if that is less.
// The caller passes pooled, which may be nil, to putScratch.
func (v *View) takeBuffer(n int64) (buffer []byte, pooled *[scratchSize]byte) {
	n = min(n, v.buffer)
	if n > scratchSize {
		return make([]byte, n), nil
	}
	pooled = getScratch()
	return pooled[:n], pooled
}

func putScratch(scratch *[scratchSize]byte) {
	if scratch == nil {
		return
	}
	select {
	case spareScratch <- scratch:
	default:
	}
}
