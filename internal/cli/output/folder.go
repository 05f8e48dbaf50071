package output

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dtio/dtio/internal/disk"
)

// CheckOutside fails if one of the inputs is the folder that an output would
// replace, or lies in it, under any name.
func CheckOutside(folder string, inputs []string) error {
	target := describe(folder, nil)
	if target == nil {
		return nil
	}
	for _, name := range inputs {
		path, err := filepath.EvalSymlinks(name)
		if err == nil {
			path, err = disk.Absolute(path)
		}
		// What is no local path lies in no folder.
		for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
			if os.SameFile(target, describe(path, nil)) {
				return fmt.Errorf("%s: the input would be replaced along with the output %s: choose another output", name, folder)
			}
		}
	}
	return nil
}
