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

func putScratch(scratch *[scratchSize]byte) {
	select {
	case spareScratch <- scratch:
	default:
	}
}
