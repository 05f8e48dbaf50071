//go:build !(amd64 || arm64) || purego

package kernel

func tuned(int64, int) *Set { return nil }
