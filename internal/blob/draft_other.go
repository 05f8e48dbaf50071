//go:build !linux

package blob

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
