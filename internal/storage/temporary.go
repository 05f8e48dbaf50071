package storage

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
)

// ErrSpoolFull reports that a temporary file would pass the dataset's limit.
var ErrSpoolFull = errors.New("temporary files would pass their limit")

// A Temporary is a file that counts against a dataset's limit until it is closed.
// It is safe for concurrent use.
type Temporary struct {
	file      *os.File
	resources *Resources
	size      atomic.Int64
	named     bool // the file has yet to be removed
}

// NewTemporary makes an empty temporary file.
func (r *Resources) NewTemporary() (*Temporary, error) {
	file, err := os.CreateTemp("", "dtio-spool-")
	if err != nil {
		return nil, temporaryError(err)
	}
	// Unix keeps an open file without a name, so that not even a kill leaves
	// it behind. Windows refuses, and leaves the removal to Close.
	return &Temporary{file: file, resources: r, named: os.Remove(file.Name()) != nil}, nil
}

func temporaryError(err error) error {
	return fmt.Errorf("cannot write a temporary file (TMPDIR sets the folder): %w", err)
}

// Append adds data to the file, and returns its offset.
func (t *Temporary) Append(data []byte) (int64, error) {
	n := int64(len(data))
	if !t.resources.reserveSpool(n) {
		return 0, ErrSpoolFull
	}
	offset := t.size.Add(n) - n
	if _, err := t.file.WriteAt(data, offset); err != nil {
		return 0, temporaryError(err)
	}
	return offset, nil
}

// ReadAt implements io.ReaderAt.
func (t *Temporary) ReadAt(p []byte, offset int64) (int, error) { return t.file.ReadAt(p, offset) }

// Size returns the bytes that have been added.
func (t *Temporary) Size() int64 { return t.size.Load() }

// Close removes the file.
func (t *Temporary) Close() error {
	t.resources.reserveSpool(-t.size.Swap(0))
	err := t.file.Close()
	if t.named && err == nil {
		err = os.Remove(t.file.Name())
	}
	return err
}
