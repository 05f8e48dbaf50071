package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Absolute is filepath.Abs for a clean path. A leading ".." leaves the real
// working directory, which $PWD may name through a link.
func Absolute(path string) (string, error) {
	if !strings.HasPrefix(path, "..") || runtime.GOOS == "windows" {
		return filepath.Abs(path)
	}
	wd, err := os.Getwd()
	if err == nil {
		wd, err = filepath.EvalSymlinks(wd)
	}
	return filepath.Join(wd, path), err
}
