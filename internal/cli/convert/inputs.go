package convert

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dtio/dtio/internal/blob"
)

// Expand returns the inputs that paths, URLs and patterns stand for, each once and
// with byName in name order. What exists is never taken for a pattern, nor is an HTTP URL.
func Expand(ctx context.Context, inputs []string, network blob.Network, byName bool) ([]string, error) {
	var names []string
	for _, in := range inputs {
		matches, err := match(ctx, in, network)
		if err != nil {
			return nil, err
		}
		names = append(names, matches...)
	}
	if byName {
		slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(sortKey(a), sortKey(b)) })
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		key := identity(name)
		repeated := seen[key]
		seen[key] = true
		return repeated
	}), nil
}

func match(ctx context.Context, in string, network blob.Network) ([]string, error) {
	if _, err := os.Lstat(in); err == nil || !strings.ContainsAny(in, "*?[") {
		return []string{in}, nil
	}
	if blob.IsURL(in) {
		return network.Glob(ctx, in)
	}
	if err := blob.CheckScheme(in); err != nil {
		return nil, err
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
	return matches, nil
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func sortKey(name string) string {
	if blob.IsURL(name) {
		return name
	}
	return filepath.Clean(name)
}

// identity returns what two names of one input have in common. A path with ".."
// is left as it is, since that may follow a link.
func identity(name string) string {
	if name == "-" || blob.IsURL(name) || strings.Contains(name, "..") {
		return name
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}
