package writer

import (
	"context"
	"fmt"
	"io/fs"
	"os"

	"github.com/dtio/dtio/internal/blob"
	"github.com/dtio/dtio/internal/errkind"
	"github.com/dtio/dtio/internal/format/zarr"
)

// NewDraft starts a store that appears at a path once it is committed. With
// overwrite it may replace another store, but nothing else.
func NewDraft(ctx context.Context, path string, overwrite bool) (*blob.Draft, error) {
	return blob.NewDraft(path, func(target string) error {
		replaceable, err := isStore(ctx, target)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case !replaceable:
			return fmt.Errorf("%s: %w and is no Zarr folder, so it is never replaced: remove it, or choose another output", path, fs.ErrExist)
		case !overwrite:
			return errkind.WithHint(fmt.Errorf("%s: %w", path, fs.ErrExist), "force", "replaces it")
		}
		return nil
	})
}

func isStore(ctx context.Context, path string) (bool, error) {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return false, err
	}
	folder := blob.NewFolder(path)
	defer folder.Close()
	return zarr.IsStore(ctx, folder)
}
