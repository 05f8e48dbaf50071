package kernel

func tuned(int64, int) *Set { return nil }

func scanTuned([]byte, int, uint64) (scanned int, found bool) { return 0, false }
