//go:build !amd64 || purego

package kernel

// These kernels have assembly only for amd64.

func tunedUncached(int) GridFunc { return nil }

func tunedFetching(int64, int) GridFunc { return nil }

func tunedReplace(int, int, bool) replaceFunc { return nil }

func tunedShuffle(int, bool) shuffleFunc { return nil }

func permuteUnit() int { return 0 }

func tunedPermute(int, bool) permuteFunc { return nil }

func tunedRecord([maxMoves]uint8, bool) recordFunc { return nil }

func tunedTranspose(int64, int) transposer { return transposer{} }

func tunedScan([]byte, int, uint64) (scanned int, found bool) { return 0, false }
