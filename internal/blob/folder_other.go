//go:build !linux

package blob

import "os"

// Only Linux can open a path beneath a folder in one system call.
type quickFolder struct{}

func (*quickFolder) open(*os.Root) {}

func (*quickFolder) close() error { return nil }

func (*quickFolder) get(string, []byte, int64) (data []byte, done bool, err error) {
	return nil, false, nil
}
