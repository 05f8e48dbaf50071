//go:build !amd64 || purego

package kernel

// Scale16 has no kernel here, and so does none of the values.
func Scale16([]byte, int, []byte, bool, float64, float64) int { return 0 }
