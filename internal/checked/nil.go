package checked

import (
	"errors"
	"fmt"
	"io"
	"reflect"
)

// NotNil returns an error that names an argument if it is nil, or an interface
// around a nil pointer.
func NotNil(name string, argument any) error {
	if v := reflect.ValueOf(argument); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("the " + name + " is nil")
	}
	return nil
}

// Input tests the reader and the size with which a caller opens the named file.
func Input(name string, r io.ReaderAt, size int64) error {
	if err := NotNil("reader", r); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if size < 0 {
		return fmt.Errorf("%s: the size %d is negative", name, size)
	}
	return nil
}
