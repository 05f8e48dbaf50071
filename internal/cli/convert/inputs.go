package convert

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Expand returns the files that paths and patterns stand for, in name order
// and each once. A file that exists is never taken for a pattern.
func Expand(inputs []string) ([]string, error) {
	var paths []string
	for _, in := range inputs {
		if _, err := os.Lstat(in); err == nil || !strings.ContainsAny(in, "*?[") {
			paths = append(paths, in)
			continue
		}
		matches, err := filepath.Glob(in)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in, err)
		}
		// As in a shell, a wildcard passes over hidden files, such as the
		// "._" twins that macOS leaves.
		matches = slices.DeleteFunc(matches, func(path string) bool { return isHidden(path) && !isHidden(in) })
		if len(matches) == 0 {
			return nil, fmt.Errorf("%s: no file matches the pattern: %w", in, fs.ErrNotExist)
		}
		paths = append(paths, matches...)
	}
	slices.SortFunc(paths, func(a, b string) int { return strings.Compare(filepath.Clean(a), filepath.Clean(b)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		key := path
		if absolute, err := filepath.Abs(path); err == nil && path != "-" && !strings.Contains(path, "..") { // ".." may follow a link
			key = absolute
		}
		repeated := seen[key]
		seen[key] = true
		return repeated
	}), nil
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
