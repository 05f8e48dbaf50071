package web

const (
	// maxPeriod hops of unlike lengths may make up a pattern, as the images of a
	// detector, its errors and its flags do.
	maxPeriod = 4
	// maxDrift bytes may part two hops that count as alike: names differ in length.
	maxDrift = 64
	// maxGuesses are fetched at once, which bounds the waste at 2 MiB.
	maxGuesses = 32
)

// hops follows a reader that goes from header to header over the values between,
// as those of FITS and Fortran files must. Each header says where the next is,
// which would cost a round trip for each, but most files repeat one pattern.
type hops struct {
	end      int64   // of the last read
	landings []int64 // of the last hops, the latest last
	streak   int     // of hops that have fitted a pattern
}

// advance notes a read, and returns where later hops are likely to land.
func (h *hops) advance(lo, hi int64) (guesses []int64) {
	gap := lo - h.end
	h.end = hi
	if gap < -blockSize {
		h.landings, h.streak = nil, 0
	}
	if gap < blockSize {
		return nil
	}
	h.landings = append(h.landings[max(len(h.landings)-2*maxPeriod, 0):], lo)
	last := len(h.landings) - 1
	for period := 1; 2*period <= last; period++ {
		stride := lo - h.landings[last-period]
		drift := stride - (h.landings[last-period] - h.landings[last-2*period])
		if stride > 0 && -maxDrift <= drift && drift <= maxDrift {
			h.streak++
			for i := range min(4*h.streak, maxGuesses) {
				guesses = append(guesses, h.landings[last-period+1+i%period]+int64(1+i/period)*stride)
			}
			return guesses
		}
	}
	h.streak = 0
	return nil
}
