package mmapio

import "iter"

// prefetchUnit is the default read-ahead limit, past which Linux ignores the
// rest of a request.
const prefetchUnit = 128 << 10

// Prefetch asks the system to start reading the ranges (offset, length) from
// disk, all at once, where a [Sparse] window would wait for one page after
// another. If the byte at sample is already cached it takes the rest to be too,
// and does nothing. It is advice, so it reports no error.
func (f *File) Prefetch(sample int64, ranges iter.Seq2[int64, int64]) {
	_ = f.control(func(fd int) error {
		if cached(fd, sample) {
			return nil
		}
		for off, n := range ranges {
			for ; n > 0; off, n = off+prefetchUnit, n-prefetchUnit {
				if err := prefetch(fd, off, min(n, prefetchUnit)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
