//go:build !amd64 || purego

package planes

func joinVectors([]byte, [][]byte, int) int { return 0 }

func splitVectors([][]byte, []byte, int) int { return 0 }
