//go:build !linux

package disk

import "errors"

func local(int) bool { return false }

func reserve(int, int64, int64, bool) error { return errors.ErrUnsupported }

func cached(int, int64) bool { return true }

func prefetch(int, int64, int64) error { return errors.ErrUnsupported }
