package convert

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dtio/dtio/internal/blob/compressed"
)

// A PartFolder holds the parts of one table, which several processes may write at once.
type PartFolder struct {
	Path   string
	Format Format
	Part   Part
	// Force removes the surplus parts of an earlier table, which had more of them.
	Force bool
}

// Write makes the folder if it is absent, and calls write with the path of the part.
func (f PartFolder) Write(inputs []string, write func(path string) error) error {
	err := os.Mkdir(f.Path, 0o777)
	made := err == nil
	if !made && !errors.Is(err, fs.ErrExist) {
		return err
	}
	surplus, err := f.check(inputs)
	if err == nil {
		err = write(filepath.Join(f.Path, f.partName(f.Part.Index)))
	}
	if err != nil {
		if made {
			os.Remove(f.Path) // it stays if another process has put a part there
		}
		return err
	}
	for _, path := range surplus {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// check returns the paths of the surplus parts, which a reader would take for more rows.
func (f PartFolder) check(inputs []string) (surplus []string, err error) {
	folder, err := os.Stat(f.Path)
	if err != nil {
		return nil, err
	}
	if !folder.IsDir() {
		return nil, fmt.Errorf("%s is a file, but --part writes into a folder of that name: remove it, or choose another output", f.Path)
	}
	for _, name := range inputs {
		parent, err := os.Stat(filepath.Dir(name))
		if err == nil && os.SameFile(parent, folder) && f.indexOf(filepath.Base(name)) >= 0 {
			return nil, fmt.Errorf("%s: the input is a part of the output: choose another output", name)
		}
	}
	entries, err := os.ReadDir(f.Path)
	for _, entry := range entries {
		if f.indexOf(entry.Name()) >= f.Part.Count {
			surplus = append(surplus, filepath.Join(f.Path, entry.Name()))
		}
	}
	if len(surplus) > 0 && !f.Force {
		return nil, fmt.Errorf("%s: %w, but the table has only %d parts: give --force to remove it", surplus[0], fs.ErrExist, f.Part.Count)
	}
	return surplus, err
}

// partName ends in the folder's own extension, if that names the format.
func (f PartFolder) partName(index int) string {
	_, plain := compressed.ByExtension(f.Path)
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(plain), "."))
	if aliases[extension] != f.Format.Name {
		extension = f.Format.Name
	}
	suffix := map[compressed.Codec]string{compressed.Gzip: ".gz", compressed.Zstd: ".zst"}[f.Format.Codec]
	return fmt.Sprintf("part-%05d.%s%s", index, extension, suffix)
}

// indexOf returns -1 unless the name is that of a part.
func (f PartFolder) indexOf(name string) int {
	digits, _, _ := strings.Cut(strings.TrimPrefix(name, "part-"), ".")
	index, err := strconv.Atoi(digits)
	if err != nil || name != f.partName(index) {
		return -1
	}
	return index
}
