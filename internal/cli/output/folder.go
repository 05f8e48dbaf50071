package output

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dtio/dtio/internal/disk"
)

// CheckFolder is [Target.CheckInputs] for an output that is a folder. It also fails
// if an input is that folder or lies in it, under any name.
func (t Target) CheckFolder() error {
	if err := t.CheckInputs(); err != nil {
		return err
	}
	target := describe(t.Name, nil)
	if target == nil {
		return nil
	}
	for _, name := range t.Inputs {
		path, err := filepath.EvalSymlinks(name)
		if err == nil {
			path, err = disk.Absolute(path)
		}
		// What is no local path lies in no folder.
		for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
			if os.SameFile(target, describe(path, nil)) {
				return fmt.Errorf("%s: the input would be replaced along with the output %s: choose another output", name, t.Name)
			}
		}
	}
	return nil
}
